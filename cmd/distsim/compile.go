package main

import (
	"bytes"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/report"
)

type compileCommand struct {
	programFlags
	layoutFlags
	Emit   string `enum:"pseudo,mpi,goal" default:"pseudo" placeholder:"pseudo" help:"The form of the node program."`
	Output string `short:"o" placeholder:"FILE" help:"Write to this file instead of standard output."`
}

// Help is called by kong.
func (*compileCommand) Help() string {
	return "Example:\n\n  distsim compile section2.f90"
}

// Run is called by kong.
func (cmd *compileCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs)
	if err != nil {
		return err
	}
	plan, err := program.Compile(setups[0])
	if err != nil {
		return err
	}
	if cmd.Emit != "pseudo" {
		return diag.Errorf(diag.Pos{}, "distsim does not emit %s", cmd.Emit).Hint("use --emit pseudo")
	}
	write := func(w *report.Writer) { w.Listing(plan, cmd.Emit, plan.Node.Pseudo()) }
	if cmd.Output == "" || cmd.Output == "-" {
		return cmd.report(c, plan.Warnings, write)
	}
	var text bytes.Buffer
	if err := cmd.report(&console{stdout: &text, stderr: c.stderr}, plan.Warnings, write); err != nil {
		return err
	}
	inputs := append([]string{cmd.Machine, strings.TrimPrefix(setups[0].Layout, "@")}, cmd.Files...)
	return writeWhole(cmd.Output, text.Bytes(), inputs)
}
