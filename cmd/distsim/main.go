// Distsim tells what a data layout will cost a Fortran program, before the MPI
// is written. Run distsim --help for its commands.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"distsim/examples"
	"distsim/internal/disk"
	"distsim/internal/driver"
	"distsim/internal/progress"
)

const (
	exitRefused     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

const cleanUpTime = time.Second

type commands struct {
	Run        runCommand        `cmd:"" help:"Simulate one layout: each processor's time and communication share."`
	Compare    compareCommand    `cmd:"" help:"Simulate several layouts, one row each."`
	Optimal    optimalCommand    `cmd:"" help:"Find the fastest layout, and one that is communication-free."`
	Compile    compileCommand    `cmd:"" help:"Print the node program."`
	Verify     verifyCommand     `cmd:"" help:"Run the node program with real values, against the sequential program."`
	Explore    exploreCommand    `cmd:"" help:"Try layouts in a browser."`
	Calibrate  calibrateCommand  `cmd:"" help:"Measure your machine, and write it as a machine file."`
	Machines   machinesCommand   `cmd:"" help:"List the preset machines, or print one as a file to edit."`
	Completion completionCommand `cmd:"" help:"Print the line that has a shell complete distsim's commands and flags."`
	Complete   completeCommand   `cmd:"" hidden:""`

	Version   kong.VersionFlag `help:"Print the version."`
	MaxValues size             `placeholder:"1GiB" help:"The most memory for array elements whose values are needed."`
	MaxSteps  uint64           `placeholder:"2000000" help:"The most iterations of a loop whose end is unknown."`
}

// console is what a command works with.
type console struct {
	ctx            context.Context //nolint:containedctx // a console lives for one command
	stdin          io.Reader
	stdout, stderr io.Writer
	endProgress    func()
	args           []string
	colour         bool
	// files are those that the command has read, and so may not replace.
	files *disk.Files
}

// tell ends the display of progress, so call it before any result.
func (c *console) tell(kind string, messages []string) {
	c.endProgress()
	for _, message := range messages {
		fmt.Fprintf(c.stderr, "%s: %s\n", kind, message)
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop() // a second interrupt kills
		// Not every phase looks at the context, but a real run must end its ranks first.
		if !slices.Contains(os.Args, "--mpi") && !slices.Contains(os.Args, "calibrate") {
			time.Sleep(cleanUpTime)
			os.Exit(exitInterrupted)
		}
	})
	c := &console{ctx: ctx, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, endProgress: func() {}, files: &disk.Files{Spare: examples.Files}}
	c.colour = term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == ""
	lineStart := "" // wipes out the progress, if that is shown
	// A program that is being typed in must not be drawn over.
	typing := slices.Contains(os.Args, "-") && term.IsTerminal(int(os.Stdin.Fd()))
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" && !typing {
		var meter *progress.Meter
		c.ctx, meter = progress.With(ctx)
		c.endProgress, lineStart = showProgress(os.Stderr, meter), "\r\x1b[K"
	}
	c.ctx = progress.WithAdvice(c.ctx, func(advice string) { fmt.Fprintf(os.Stderr, "%snote: %s\n", lineStart, advice) })
	os.Exit(execute(c, os.Args[1:]))
}

// version is what the Go command recorded: a tag, or else a commit.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(devel)"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" && info.Main.Version == "(devel)" {
			return setting.Value
		}
	}
	return cmp.Or(info.Main.Version, "(devel)")
}

func execute(c *console, args []string) (status int) {
	if c.args = args; len(args) == 0 {
		args, status = []string{"--help"}, exitUsage
	}
	var given commands
	parser := kong.Must(&given, kong.Name("distsim"), kong.Vars{"version": "distsim " + version()}, kong.Writers(c.stdout, c.stderr),
		kong.Description("Tells what a data layout will cost a Fortran program, before you write the MPI."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Exit(func(int) { os.Exit(status) }))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(c.stderr, "distsim: error: %v\n  see distsim --help, or distsim COMMAND --help\n", err)
		return exitUsage
	}
	c.ctx = driver.WithLimits(c.ctx, driver.Limits{Values: int64(given.MaxValues), Steps: int64(min(given.MaxSteps, math.MaxInt64))})
	err = command.Run(c)
	switch c.endProgress(); {
	case err == nil:
		return 0
	case c.ctx.Err() != nil:
		return exitInterrupted
	default:
		fmt.Fprintln(c.stderr, err)
		return exitRefused
	}
}
