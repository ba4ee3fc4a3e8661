package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/driver"
	"distsim/internal/machine"
	"distsim/internal/report"
	"distsim/internal/spmd"
	"distsim/internal/view"
	"distsim/optimal"
)

type optimalCommand struct {
	programFlags
	Procs     []grid       `placeholder:"N,N" help:"The processor count, or a grid; with several, the best layout for each."`
	Layout    []string     `sep:"none" placeholder:"TEXT|@FILE" help:"The layout to improve on, instead of the source's directives."`
	Keep      []string     `placeholder:"ARRAY" help:"Leave this array's mapping as it is given."`
	Replicate bool         `help:"Let arrays have copies."`
	Memory    size         `placeholder:"2GiB" help:"The most that a processor may hold; by default the machine's memory."`
	Minimize  optimal.Goal `enum:"time,energy" default:"time" placeholder:"time|energy" help:"What to rank layouts by; by default the time."`
	Budget    *int         `placeholder:"N" help:"Simulate at most N layouts; by default, some seconds' worth."`
	Output    string       `short:"o" placeholder:"FILE" help:"Also write the best layout to this file, for --layout @FILE."`
	reportFlag
}

type size int64

// UnmarshalText reads 4096 or 2GiB.
func (s *size) UnmarshalText(text []byte) error {
	bytes, ok := machine.ParseBytes(string(text))
	if *s = size(bytes); !ok || bytes < 1 {
		return fmt.Errorf("%q is not a size such as 500MB or 2GiB", text)
	}
	return nil
}

// Help is called by kong.
func (*optimalCommand) Help() string {
	return "Example:\n\n  distsim optimal solver.f90 --procs 64 --machine cluster"
}

// Validate is called by kong.
func (cmd *optimalCommand) Validate() error {
	if cmd.Comm == string(spmd.Tiles) && cmd.Output != "" {
		return errors.New("--comm tiles has no layout for -o to write")
	}
	if cmd.Budget != nil && *cmd.Budget < 1 {
		return errors.New("--budget must be 1 or more")
	}
	return (&layoutFlags{Layout: cmd.Layout}).Validate()
}

// Run is called by kong.
func (cmd *optimalCommand) Run(c *console) error {
	program, setups, err := cmd.load(c, cmd.Layout, cmd.Procs...)
	if err != nil {
		return err
	}
	all, err := cmd.search(c, program, setups)
	if err != nil {
		return err
	}
	chosen := driver.Enough(all)
	if err := cmd.report(c, chosen.Context, func(w *report.Writer) { w.Optimal(all) }); err != nil {
		return err
	}
	if cmd.Output != "" {
		err = c.writeWhole(cmd.Output, func(out io.Writer) error {
			_, err := fmt.Fprintf(out, "! For --procs %s\n%s\n", cmp.Or(chosen.Procs.String(), fmt.Sprint(chosen.Best().Processors)), strings.ReplaceAll(chosen.Best().Layout, "; ", "\n"))
			return err
		})
	}
	return cmp.Or(err, cmd.writeReport(c, cmd.Files, func() (*view.Page, error) { return view.OfAdvice(c.ctx, program, setups[0], all) }), c.ctx.Err())
}

// search returns what it has, if it is interrupted or some counts are refused.
func (cmd *optimalCommand) search(c *console, program *driver.Program, setups []driver.Setup) (all []*driver.Advice, err error) {
	options := optimal.Options{Memory: int64(cmd.Memory), Keep: cmd.Keep, Replicate: cmd.Replicate, Minimize: cmd.Minimize}
	if cmd.Budget != nil {
		options.Budget = *cmd.Budget
	}
	var failure error
	var skipped []string
	for _, setup := range setups {
		advice, err := program.Optimal(c.ctx, setup, options)
		switch refusal, refused := errors.AsType[*diag.Error](err); {
		case err == nil:
			all = append(all, advice)
		case c.ctx.Err() != nil && all != nil:
			all[len(all)-1].Ending = optimal.Interrupted
		case refused:
			failure, skipped = cmp.Or(failure, err), append(skipped, fmt.Sprintf("--procs %s is left out: %s", setup.Procs, refusal.Message))
		default:
			return nil, err
		}
	}
	if all == nil {
		return nil, failure
	}
	chosen := driver.Enough(all)
	chosen.Warnings = append(chosen.Warnings, skipped...)
	return all, nil
}
