package main

import (
	"errors"
	"io"
	"time"

	"distsim/internal/dist"
	"distsim/internal/driver"
	"distsim/internal/machine"
	"distsim/internal/report"
)

type calibrateCommand struct {
	Files    []string      `arg:"" optional:"" name:"file" help:"A Fortran program whose own nests are timed too."`
	Output   string        `short:"o" placeholder:"FILE" help:"Write the machine to this file instead of standard output."`
	From     string        `placeholder:"FILE" help:"Fit messages to a CSV of sizes and one-way times, or to the output of osu_latency, and run no benchmark."`
	Machine  string        `placeholder:"NAME|FILE" help:"Start from this machine. With a program, keep its costs and only time the nests."`
	Procs    int           `default:"2" placeholder:"N" help:"The ranks to run the benchmarks on (default 2); on a cluster, two nodes' worth."`
	Duration time.Duration `default:"50s" placeholder:"50s" help:"How long to measure the machine; a program gets a third of that."`
	toolFlags
	sourceFlags
	formatFlag
}

// Help is called by kong.
func (*calibrateCommand) Help() string {
	return "Example:\n\n  distsim calibrate -o mine.toml\n  distsim calibrate solver.f90 --set n=1000 --machine mine.toml -o solver.toml"
}

// Validate is called by kong.
func (cmd *calibrateCommand) Validate() error {
	if cmd.Duration <= 0 {
		return errors.New("--duration must be more than 0")
	}
	return cmd.validate()
}

// Run is called by kong.
func (cmd *calibrateCommand) Run(c *console) error {
	if cmd.Output == "" || cmd.Output == "-" {
		fitted, err := cmd.calibrate(c)
		if err != nil {
			return err
		}
		if cmd.Format == report.JSON { // which holds the file
			return cmd.show(c, fitted)
		}
		aside := *c
		aside.stdout = c.stderr
		if err := cmd.show(&aside, fitted); err != nil {
			return err
		}
		_, err = io.WriteString(c.stdout, fitted.File())
		return writeFailure("the machine", err)
	}
	// The file is opened first, so that a wrong path does not cost the user a minute.
	var fitted *driver.Calibration
	for _, input := range append([]string{cmd.Machine, cmd.From}, cmd.Files...) {
		c.files.Watch(input)
	}
	err := c.writeWhole(cmd.Output, func(out io.Writer) (err error) {
		if fitted, err = cmd.calibrate(c); err == nil {
			_, err = io.WriteString(out, fitted.File())
		}
		return err
	})
	if err != nil {
		return err
	}
	return cmd.show(c, fitted)
}

func (cmd *calibrateCommand) show(c *console, fitted *driver.Calibration) error {
	return cmd.report(c, driver.Context{Notes: fitted.Notes}, func(w *report.Writer) { w.Calibration(fitted) })
}

func (cmd *calibrateCommand) calibrate(c *console) (fitted *driver.Calibration, err error) {
	var base *machine.Machine
	if cmd.Machine != "" {
		if base, err = driver.LoadMachine(cmd.Machine); err != nil {
			return nil, err
		}
	}
	if fitted, err = driver.NewCalibration(base); err != nil {
		return nil, err
	}
	var program *driver.Program
	if cmd.Files != nil {
		if program, err = driver.Load(c.ctx, cmd.source(c, cmd.Files, dist.Grid{1})); err != nil {
			return nil, err
		}
	}
	if cmd.From != "" {
		err = fitted.Read(cmd.From)
	} else if base == nil || program == nil {
		err = fitted.Measure(c.ctx, cmd.tools(), cmd.Procs, cmd.Duration)
	}
	if err == nil && program != nil {
		err = fitted.TimeNests(c.ctx, program, cmd.tools(), cmd.Procs, cmd.Duration/3)
	}
	return fitted, err
}
