package main

import "distsim/internal/report"

type optimalCommand struct {
	programFlags
	procsFlag
}

// Help is called by kong.
func (*optimalCommand) Help() string {
	return "Example:\n\n  distsim optimal table2.f90 --procs 8"
}

// Run is called by kong.
func (cmd *optimalCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, nil, cmd.Procs)
	if err != nil {
		return err
	}
	advice, err := program.Optimal(c.ctx, setups[0])
	if err != nil {
		return err
	}
	return cmd.report(c, advice.Context, func(w *report.Writer) { w.Optimal(advice) })
}
