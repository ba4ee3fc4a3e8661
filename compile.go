package distsim

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"distsim/internal/dist"
	"distsim/internal/driver"
	"distsim/internal/report"
)

// Plan is the node program of a layout.
type Plan struct {
	Conditions

	inner *driver.Plan
}

// Compile lays the program out, and lowers it to the node program.
func (p *Program) Compile(ctx context.Context, setup Setup) (*Plan, error) {
	plan, err := p.inner.Compile(ctx, setup.inner())
	if err != nil {
		return nil, exported(err)
	}
	return &Plan{conditionsOf(plan.Context), plan}, nil
}

// Language is a form in which a node program can be written.
type Language string

// The languages.
const (
	// Pseudo is pseudo-code in global indices.
	Pseudo Language = Language(driver.Pseudo)
	// MPI is one self-contained Fortran file.
	MPI Language = Language(driver.MPI)
	// TimedMPI is the same with a stopwatch. At its end it writes to standard error how long it took.
	TimedMPI Language = Language(driver.TimedMPI)
	// GOAL is the schedule language of LogGOPSim.
	GOAL Language = Language(driver.GOAL)
)

// Emit writes the node program, by default as Pseudo. JSON and Markdown wrap it, and the other formats leave it as it is.
func (p *Plan) Emit(ctx context.Context, out io.Writer, language Language, output Output) error {
	language = cmp.Or(language, Pseudo)
	if err := cmp.Or(ctx.Err(), output.Check(), p.tell(ctx, language, output)); err != nil {
		return err
	}
	if output.Format != JSON && output.Format != Markdown {
		return exported(p.inner.Emit(ctx, out, driver.Language(language)))
	}
	var text strings.Builder
	if err := p.inner.Emit(ctx, &text, driver.Language(language)); err != nil {
		return exported(err)
	}
	return output.write(ctx, out, driver.Context{}, func(w *report.Writer) { w.Listing(p.inner, driver.Language(language), text.String()) })
}

func (p *Plan) tell(ctx context.Context, language Language, output Output) error {
	output.tell("warning", slices.Concat(p.inner.Warnings, p.inner.EmitWarnings(driver.Language(language))))
	err := output.explainAside(ctx, p.inner)
	// An MPI program says for itself how many ranks it takes.
	fortran := language == MPI || language == TimedMPI
	output.tell("note", slices.DeleteFunc(slices.Clone(p.inner.Notes), func(note string) bool { return fortran && note == dist.DefaultNote }))
	return err
}
