// Distsim tells what a data layout will cost a Fortran program, before the MPI
// is written. Run distsim --help for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

const (
	exitRefused     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

type commands struct {
	Run     runCommand     `cmd:"" help:"Simulate one layout: each processor's time and communication share."`
	Compare compareCommand `cmd:"" help:"Simulate several layouts, one row each."`
	Optimal optimalCommand `cmd:"" help:"Solve for communication-free layouts, and rank layouts by time."`
	Compile compileCommand `cmd:"" help:"Print the node program."`
	Verify  verifyCommand  `cmd:"" help:"Run the node program with real values, against the sequential program."`
}

// console is what a command works with.
type console struct {
	ctx            context.Context //nolint:containedctx // a console lives for one command
	stdin          io.Reader
	stdout, stderr io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second interrupt kills
	os.Exit(execute(&console{ctx, os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]))
}

func execute(c *console, args []string) (status int) {
	if len(args) == 0 {
		args, status = []string{"--help"}, exitUsage
	}
	parser := kong.Must(&commands{}, kong.Name("distsim"), kong.Writers(c.stdout, c.stderr),
		kong.Description("Tells what a data layout will cost a Fortran program, before you write the MPI."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Exit(func(int) { os.Exit(status) }))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(c.stderr, "distsim: error: %v\n  see distsim --help, or distsim COMMAND --help\n", err)
		return exitUsage
	}
	switch err := command.Run(c); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	default:
		fmt.Fprintln(c.stderr, err)
		return exitRefused
	}
}
