package calibrate

import (
	"context"
	_ "embed" // for the benchmarks
	"fmt"
	"strings"
	"time"

	"distsim/internal/diag"
	"distsim/internal/progress"
	"distsim/internal/toolchain"
)

//go:embed programs/benchmarks.f90
var benchmarks string

// The limits of the benchmarks.
const (
	sampleTime     = 8 * time.Millisecond
	largestWork    = 1 << 27
	largestMessage = 1 << 23
)

// Measurements are what the benchmarks found.
type Measurements struct {
	// Together is how many of the Ranks shared the first one's host.
	Together, Ranks int
	Inside, Between Messages
	Work            Work
	Rounds          int
}

// Measure builds the benchmarks, and runs them again and again for about that
// long. Short rounds spread each point's samples over the machine's moods.
func Measure(ctx context.Context, shop *toolchain.Workshop, ranks int, duration time.Duration) (*Measurements, error) {
	progress.From(ctx).Stage("building the benchmarks", 0, 0)
	if _, err := shop.Build(ctx, "benchmark", benchmarks); err != nil {
		return nil, err
	}
	m := &Measurements{Inside: Messages{}, Between: Messages{}, Work: Work{}}
	for start := time.Now(); m.Rounds == 0 || time.Since(start) < duration; m.Rounds++ {
		progress.From(ctx).Stage("measuring messages and computing", int64(time.Since(start)), int64(duration))
		outcome, err := shop.Run(ctx, "benchmark", ranks, fmt.Sprint(sampleTime.Seconds()), fmt.Sprint(largestWork), fmt.Sprint(largestMessage))
		if err != nil {
			return nil, err
		}
		if outcome.Failure != nil || !m.read(outcome.Stdout) {
			return nil, outcome.Fault("benchmark")
		}
		if m.Ranks != ranks {
			return nil, diag.Errorf(diag.Pos{}, "the benchmark was launched on %d ranks, and saw %d", ranks, m.Ranks).
				Hint("check that the launcher belongs to the compiler's MPI")
		}
	}
	return m, nil
}

// read adds one round, and reports whether it is whole. A launcher may print lines of its own.
func (m *Measurements) read(output string) bool {
	for line := range strings.Lines(output) {
		var where, waits string
		var bytes int64
		var kernel int
		var seconds, send, receive float64
		if _, err := fmt.Sscanf(line, "work %d %d %g", &kernel, &bytes, &seconds); err == nil && kernel >= 1 && kernel <= len(kernels) && seconds > 0 {
			if m.Work[bytes] == nil {
				m.Work[bytes] = new([len(kernels)]Samples)
			}
			m.Work[bytes][kernel-1] = append(m.Work[bytes][kernel-1], seconds)
		}
		if _, err := fmt.Sscanf(line, "message %s %d %g %g %g %s", &where, &bytes, &seconds, &send, &receive, &waits); err == nil && seconds > 0 {
			point := m.Inside
			if where == "between" {
				point = m.Between
			}
			point.of(bytes).add(seconds, send, receive, waits == "T")
		}
		_, _ = fmt.Sscanf(line, "nodes %d %d", &m.Together, &m.Ranks) // any other line leaves them alone
	}
	for _, samples := range m.Work {
		for _, s := range samples {
			if len(s) == 0 {
				return false
			}
		}
	}
	return len(m.Work) > 0 && (m.Ranks == 1 || len(m.Inside)+len(m.Between) > 0)
}

func (m *message) add(oneWay, send, receive float64, waits bool) {
	m.oneWay, m.send, m.receive, m.waits = append(m.oneWay, oneWay), append(m.send, send), append(m.receive, receive), append(m.waits, 0)
	if waits {
		m.waits[len(m.waits)-1] = 1
	}
}
