package distsim

import (
	"context"
	"net"

	"distsim/internal/machine"
	"distsim/internal/web"
	"distsim/internal/workbench"
)

// Workbench is the server of a page on which layouts are tried.
type Workbench struct{ server *workbench.Server }

// NewWorkbench starts from a setup, and reads the source from disk again whenever that changes. With no files,
// it offers the examples. The machines are paths that it offers beside the presets and the setup's own, which must come from [LoadMachine].
func NewWorkbench(source Source, setup Setup, machines ...string) (*Workbench, error) {
	choices := web.Choices{Layout: setup.Layout, Procs: setup.Procs.String(), Machine: machine.PaperName, Comm: string(setup.Comm)}
	if setup.Machine != nil {
		choices.Machine = setup.Machine.Name()
	}
	server, err := workbench.New(workbench.Start{Source: source.inner(), Setup: setup.inner(), Machines: machines, Choices: choices})
	if err != nil {
		return nil, exported(err)
	}
	return &Workbench{server}, nil
}

// Serve answers until the context ends. Listen on the loopback only: the page has no password.
func (w *Workbench) Serve(ctx context.Context, listener net.Listener) error {
	return w.server.Serve(ctx, listener)
}
