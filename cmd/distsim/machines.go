package main

import (
	"distsim/internal/dist"
	"distsim/internal/driver"
	"distsim/internal/machine"
	"distsim/internal/report"
)

type machinesCommand struct {
	Name string `arg:"" optional:"" name:"name" help:"A preset to print as a file, or a machine file to check."`
	procsFlag
	formatFlag
}

// Help is called by kong.
func (*machinesCommand) Help() string {
	return "Example:\n\n  distsim machines torus --procs 64 > mine.toml"
}

// Run is called by kong.
func (cmd *machinesCommand) Run(c *console) error {
	if err := dist.Grid(cmd.Procs).Check(); err != nil {
		return err
	}
	var all []report.Described
	for _, preset := range machine.Presets() {
		if cmd.Name == "" || cmd.Name == preset.Name {
			all = append(all, report.Described{Preset: preset})
		}
	}
	if all == nil {
		text, err := driver.MachineText(cmd.Name)
		if err != nil {
			return err
		}
		all = []report.Described{{Preset: machine.Preset{Name: cmd.Name, Text: text}}}
	}
	for i := range all {
		if err := cmd.describe(&all[i]); err != nil && cmd.Name != "" {
			return err
		}
	}
	return cmd.report(c, driver.Context{}, func(w *report.Writer) {
		if cmd.Name == "" {
			w.Machines(all)
		} else {
			w.Machine(all[0])
		}
	})
}

func (cmd *machinesCommand) describe(d *report.Described) (err error) {
	if d.Machine, err = machine.Parse(d.File()); err == nil && cmd.Procs != nil {
		d.Processors = dist.Grid(cmd.Procs).Count()
		d.Wiring, err = d.Machine.Wire(d.Processors)
	}
	return err
}
