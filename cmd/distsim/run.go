package main

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"

	"distsim/internal/driver"
	"distsim/internal/report"
	"distsim/internal/trace"
	"distsim/internal/view"
)

type runCommand struct {
	programFlags
	layoutFlags
	Map   bool     `help:"Draw who owns what."`
	Lines bool     `help:"Give the time, messages and bytes of each source line and reference."`
	Owner []string `sep:"none" placeholder:"'a(3,5)'" help:"Say who holds this element, and at which local index."`
	reportFlag
	Trace       string `placeholder:"FILE.json" help:"Also write a timeline for Perfetto."`
	TraceWindow string `placeholder:"FROM:TO" help:"Trace only between these times, such as 0:500 or 1ms:2ms."`
	TraceProcs  string `placeholder:"1-4,9" help:"Trace only these processors."`
}

// Help is called by kong.
func (*runCommand) Help() string {
	return "Example:\n\n  distsim run table1.f90 --layout 'a(1,8)=j b(1,8)=j' --map --lines"
}

// Validate is called by kong.
func (cmd *runCommand) Validate() error {
	switch owners := cmd.Owner != nil; {
	case cmd.Trace == "" && cmd.TraceWindow+cmd.TraceProcs != "":
		return errors.New("--trace-window and --trace-procs need --trace")
	case cmd.Trace != "" && absolute(cmd.Trace) == absolute(cmd.Report):
		return errors.New("--trace and --report name the same file")
	case cmd.Format == report.CSV && (cmd.Map && cmd.Lines || owners && (cmd.Map || cmd.Lines)):
		return errors.New("CSV has room for only one of --map, --lines and --owner")
	}
	return cmd.layoutFlags.Validate()
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // with no current folder, writing fails anyway
	return whole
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
	details, err := cmd.details(c, result)
	if err != nil {
		return err
	}
	filesErr := cmp.Or(cmd.writeReport(c, cmd.Files, func() (*view.Page, error) { return view.OfRun(c.ctx, result) }), cmd.writeTrace(c, result))
	if cmd.Lines && details.Profile.Path == nil {
		result.Notes = append(result.Notes, view.Unfollowed(view.MostFollowed))
	}
	return cmp.Or(filesErr, cmd.report(c, result.Context, func(w *report.Writer) {
		w.Explains, w.Details = cmd.Explain, details
		w.Run(result)
	}))
}

func (cmd *runCommand) details(c *console, result *driver.Result) (details report.Details, err error) {
	for _, element := range cmd.Owner {
		locations, err := result.Locate(element)
		if err != nil {
			return details, err
		}
		details.Owners = append(details.Owners, locations...)
	}
	if details.Map = cmd.Map; cmd.Lines {
		details.Profile, err = view.Profile(c.ctx, result)
	}
	return details, err
}

func (cmd *runCommand) writeTrace(c *console, result *driver.Result) error {
	if cmd.Trace == "" {
		return nil
	}
	return c.writeWhole(cmd.Trace, func(out io.Writer) error {
		return trace.Write(c.ctx, out, result, trace.Choice{Window: cmd.TraceWindow, Processors: cmd.TraceProcs})
	})
}
