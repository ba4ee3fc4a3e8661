package distsim

import (
	"cmp"
	"context"
	"time"

	"distsim/internal/calibrate"
	"distsim/internal/diag"
	"distsim/internal/mpi"
	"distsim/internal/progress"
	"distsim/internal/toolchain"
)

// DefaultTimeLimit bounds real runs, with their compilation.
const DefaultTimeLimit = 2 * time.Minute

// Toolchain is how real programs are built and run. An empty command comes
// from the environment (MPIFC, FFLAGS, MPIEXEC), or is mpif90 or mpiexec.
// A program that is timed has the flag -O3, unless others are given.
type Toolchain struct {
	Compiler, Flags, Launcher string
	TimeLimit                 time.Duration
}

// work does a job in a temporary folder, within the time limit and some more.
func (t Toolchain) work(ctx context.Context, timed bool, more time.Duration, job func(context.Context, *toolchain.Workshop) error) error {
	shop, err := toolchain.Open(toolchain.Tools{Compiler: t.Compiler, Flags: t.Flags, Launcher: t.Launcher, Timed: timed})
	if err != nil {
		return err
	}
	limit := cmp.Or(t.TimeLimit, DefaultTimeLimit+more)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, diag.Errorf(diag.Pos{}, "the real run did not end within %v", limit).
		Hint("raise --time-limit, or use a smaller problem"))
	defer cancel()
	if err := job(ctx, shop); err != nil {
		_ = shop.Close() // the job's failure says more
		return err
	}
	return shop.Close()
}

// mostRuns is how often a program is timed, at most.
const mostRuns = 25

// timeRuns runs a program with a stopwatch for about that long, and at least once. It gives the seconds of each account.
func timeRuns(ctx context.Context, shop *toolchain.Workshop, name string, ranks int, duration time.Duration) (accounts []calibrate.Samples, err error) {
	for start := time.Now(); accounts == nil || time.Since(start) < duration && len(accounts[0]) < mostRuns; {
		progress.From(ctx).Stage("timing the program", int64(time.Since(start)), int64(duration))
		outcome, err := shop.Run(ctx, name, ranks)
		if err != nil {
			return nil, err
		}
		seconds := mpi.Measured(outcome.Stderr)
		if accounts == nil {
			accounts = make([]calibrate.Samples, len(seconds))
		}
		if seconds == nil || len(seconds) != len(accounts) {
			return nil, outcome.Fault(name)
		}
		for i, s := range seconds {
			accounts[i] = append(accounts[i], s)
		}
	}
	return accounts, nil
}
