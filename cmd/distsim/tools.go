package main

import (
	"errors"
	"time"

	"distsim"
)

// toolFlags say how real programs are built and run.
type toolFlags struct {
	MPIFC     string         `name:"mpifc" placeholder:"COMMAND" help:"The MPI Fortran compiler; by default MPIFC from the environment, else mpif90."`
	FFlags    string         `name:"fflags" placeholder:"FLAGS" help:"Its flags, as in --fflags=-O2; by default FFLAGS from the environment, else -O3 if it is timed."`
	MPIExec   string         `name:"mpiexec" placeholder:"COMMAND" help:"The launcher; by default MPIEXEC from the environment, else mpiexec."`
	TimeLimit *time.Duration `placeholder:"2m" help:"How long building and running may take."`
}

func (f *toolFlags) validate() error {
	if f.TimeLimit != nil && *f.TimeLimit <= 0 {
		return errors.New("--time-limit must be more than 0")
	}
	return nil
}

func (f *toolFlags) tools() distsim.Toolchain {
	tools := distsim.Toolchain{Compiler: f.MPIFC, Flags: f.FFlags, Launcher: f.MPIExec}
	if f.TimeLimit != nil {
		tools.TimeLimit = *f.TimeLimit
	}
	return tools
}
