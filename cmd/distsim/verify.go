package main

import (
	"cmp"
	"errors"

	"distsim/internal/driver"
	"distsim/internal/report"
)

type verifyCommand struct {
	programFlags
	layoutFlags
	MPI bool `name:"mpi" help:"Build the sequential and the MPI program, and run both for real."`
	toolFlags
}

// Help is called by kong.
func (*verifyCommand) Help() string {
	return "Example:\n\n  distsim verify jacobi.f90 --set n=32"
}

// Validate is called by kong.
func (cmd *verifyCommand) Validate() error {
	if !cmd.MPI && cmd.toolFlags != (toolFlags{}) {
		return errors.New("--mpifc, --fflags, --mpiexec and --time-limit need --mpi")
	}
	return cmp.Or(cmd.validate(), cmd.layoutFlags.Validate())
}

// Run is called by kong.
func (cmd *verifyCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs)
	if err != nil {
		return err
	}
	var verdict *driver.Verdict
	if cmd.MPI {
		verdict, err = program.VerifyMPI(c.ctx, setups[0], cmd.tools())
	} else {
		verdict, err = program.Verify(c.ctx, setups[0])
	}
	if err != nil {
		return err
	}
	return cmd.report(c, verdict.Context, func(w *report.Writer) {
		w.Explains = cmd.Explain
		w.Verify(verdict)
	})
}
