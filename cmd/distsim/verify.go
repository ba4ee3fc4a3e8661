package main

import (
	"errors"
	"time"

	"distsim"
	"distsim/internal/report"
)

type verifyCommand struct {
	programFlags
	layoutFlags
	MPI       bool           `name:"mpi" help:"Build the sequential and the MPI program, and run both for real."`
	MPIFC     string         `name:"mpifc" placeholder:"COMMAND" help:"The MPI Fortran compiler; by default MPIFC from the environment, else mpif90."`
	FFlags    string         `name:"fflags" placeholder:"FLAGS" help:"Its flags, as in --fflags=-O2; by default FFLAGS from the environment."`
	MPIExec   string         `name:"mpiexec" placeholder:"COMMAND" help:"The launcher; by default MPIEXEC from the environment, else mpiexec."`
	TimeLimit *time.Duration `placeholder:"2m" help:"How long building and running may take."`
}

// Help is called by kong.
func (*verifyCommand) Help() string {
	return "Example:\n\n  distsim verify jacobi.f90 --set n=32"
}

// Validate is called by kong.
func (cmd *verifyCommand) Validate() error {
	switch {
	case cmd.TimeLimit != nil && *cmd.TimeLimit <= 0:
		return errors.New("--time-limit must be more than 0")
	case !cmd.MPI && cmd.tools() != distsim.Toolchain{}:
		return errors.New("--mpifc, --fflags, --mpiexec and --time-limit need --mpi")
	}
	return cmd.layoutFlags.Validate()
}

func (cmd *verifyCommand) tools() distsim.Toolchain {
	tools := distsim.Toolchain{Compiler: cmd.MPIFC, Flags: cmd.FFlags, Launcher: cmd.MPIExec}
	if cmd.TimeLimit != nil {
		tools.TimeLimit = *cmd.TimeLimit
	}
	return tools
}

// Run is called by kong.
func (cmd *verifyCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs)
	if err != nil {
		return err
	}
	var verdict *distsim.Verdict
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
