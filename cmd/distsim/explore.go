package main

import (
	"errors"
	"fmt"
	"net"
	"reflect"

	"distsim"
	"distsim/internal/diag"
)

// usualPort lets an address outlive a restart.
const usualPort = 8377

type exploreCommand struct {
	Files  []string `arg:"" optional:"" name:"file" help:"Fortran source; without any, the built-in examples."`
	Layout string   `placeholder:"TEXT|@FILE" help:"The layout to start with, instead of the source's directives."`
	Port   *uint16  `placeholder:"N" help:"The port on this computer; by default 8377, or any free one."`
	procsFlag
	setupFlags
	sourceFlags
}

// Help is called by kong.
func (*exploreCommand) Help() string {
	return "Example:\n\n  distsim explore examples/loops/jacobi.f90 --procs 16 --machine cluster"
}

// Validate is called by kong.
func (cmd *exploreCommand) Validate() error {
	choices := cmd.sourceFlags
	if choices.MaxValues, choices.MaxSteps = 0, 0; cmd.Files == nil && !reflect.ValueOf(choices).IsZero() {
		return errors.New("--set, --region and the other flags that choose what runs need a file")
	}
	return nil
}

// Run is called by kong.
func (cmd *exploreCommand) Run(c *console) error {
	setup := cmd.setup()
	m, err := distsim.LoadMachine(cmd.Machine[len(cmd.Machine)-1])
	if err != nil {
		return err
	}
	setup.Layout, setup.Procs, setup.Machine = cmd.Layout, cmd.Procs, m
	server, err := distsim.NewWorkbench(cmd.source(c, cmd.Files, nil), setup, cmd.Machine...)
	if err != nil {
		return err
	}
	listener, err := cmd.listen(c)
	if err != nil {
		return diag.Errorf(diag.Pos{}, "cannot serve the workbench: %v", err).Hint("give another --port, or 0 for any free one")
	}
	if _, err := fmt.Fprintf(c.stdout, "Open http://%s/ in a browser. Ctrl-C ends the workbench.\n", listener.Addr()); err != nil {
		return err
	}
	return server.Serve(c.ctx, listener)
}

func (cmd *exploreCommand) listen(c *console) (net.Listener, error) {
	on := func(port uint16) (net.Listener, error) {
		return new(net.ListenConfig).Listen(c.ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
	}
	if cmd.Port != nil {
		return on(*cmd.Port)
	}
	if listener, err := on(usualPort); err == nil {
		return listener, nil
	}
	return on(0)
}
