package main

import "distsim/internal/report"

type verifyCommand struct {
	programFlags
	layoutFlags
}

// Help is called by kong.
func (*verifyCommand) Help() string {
	return "Example:\n\n  distsim verify jacobi.f90 --set n=32"
}

// Run is called by kong.
func (cmd *verifyCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs)
	if err != nil {
		return err
	}
	verdict, err := program.Verify(c.ctx, setups[0])
	if err != nil {
		return err
	}
	return cmd.report(c, verdict.Warnings, func(w *report.Writer) { w.Verify(verdict) })
}
