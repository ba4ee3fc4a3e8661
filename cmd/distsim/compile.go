package main

import (
	"io"
	"slices"
	"strings"

	"distsim/internal/dist"
	"distsim/internal/driver"
	"distsim/internal/report"
)

type compileCommand struct {
	programFlags
	layoutFlags
	Emit   driver.Language `enum:"pseudo,mpi,timed-mpi,goal" default:"pseudo" placeholder:"pseudo|mpi|timed-mpi|goal" help:"Pseudo-code (default), a Fortran MPI program, one that reports its time, or a schedule for LogGOPSim."`
	Output string          `short:"o" placeholder:"FILE" help:"Write to this file instead of standard output."`
}

// Help is called by kong.
func (*compileCommand) Help() string {
	return "Example:\n\n  distsim compile jacobi.f90 --comm vector --emit mpi -o node.f90"
}

// Run is called by kong.
func (cmd *compileCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs)
	if err != nil {
		return err
	}
	plan, err := program.Compile(c.ctx, setups[0])
	if err != nil {
		return err
	}
	write := func(out io.Writer) error {
		if cmd.Format == report.Table || cmd.Format == report.CSV {
			return plan.Emit(c.ctx, out, cmd.Emit)
		}
		var text strings.Builder
		if err := plan.Emit(c.ctx, &text, cmd.Emit); err != nil {
			return err
		}
		w := report.NewWriter(out, cmd.Format)
		w.Listing(plan, cmd.Emit, text.String())
		return w.Close()
	}
	c.tell("warning", plan.Warnings)
	if cmd.Explain {
		w := report.NewWriter(c.stderr, report.Table)
		w.Explains = true
		if w.Explain(plan); w.Close() != nil {
			return writeFailure("the explanation", w.Close())
		}
	}
	// An MPI program says for itself how many ranks it takes.
	fortran := cmd.Emit == driver.MPI || cmd.Emit == driver.TimedMPI
	c.tell("note", slices.DeleteFunc(slices.Clone(plan.Notes), func(note string) bool { return fortran && note == dist.DefaultNote }))
	if cmd.Output == "" || cmd.Output == "-" {
		return writeFailure("the result", write(c.stdout))
	}
	return c.writeWhole(cmd.Output, write)
}
