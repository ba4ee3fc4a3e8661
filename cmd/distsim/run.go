package main

import "distsim/internal/report"

type runCommand struct {
	programFlags
	layoutFlags
}

// Help is called by kong.
func (*runCommand) Help() string {
	return "Example:\n\n  distsim run table1.f90 --layout 'a(1,8)=j b(1,8)=j'"
}

// Run is called by kong.
func (cmd *runCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs)
	if err != nil {
		return err
	}
	result, err := program.Run(c.ctx, setups[0])
	if err != nil {
		return err
	}
	return cmd.report(c, result.Context, func(w *report.Writer) {
		w.Explains = cmd.Explain
		w.Run(result)
	})
}
