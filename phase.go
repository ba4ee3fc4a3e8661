package distsim

import (
	"context"

	"distsim/distribute"
	"distsim/ir"
	"distsim/parser"
)

// phasesOf splits layout text into what holds at the start, and the remappings.
func phasesOf(directives []parser.Directive) (first []parser.Directive, marks []ir.Mark) {
	for _, d := range directives {
		switch phase, starts := d.(*parser.Phase); {
		case starts:
			marks = append(marks, ir.Mark{At: phase.At, Line: ir.Lines{File: phase.File, From: phase.Line, To: phase.Line}})
		case marks == nil:
			first = append(first, d)
		default:
			marks[len(marks)-1].Directives = append(marks[len(marks)-1].Directives, d)
		}
	}
	return first, marks
}

// remapped builds the program again, with a variable for each mapping of an
// array. With no marks, the source's own directives say where they change.
func (p *Program) remapped(ctx context.Context, first []parser.Directive, marks []ir.Mark, procs distribute.Grid) (*Program, *distribute.Layout, error) {
	var phased *distribute.Phased
	options := p.options
	options.Marks = marks
	options.Phases = func(program *ir.Program) ir.Phases {
		for _, v := range program.Vars {
			if v.Inferred {
				v.Dims, v.Inferred = p.course.Program.Lookup(v.Name).Dims, false
			}
		}
		if marks == nil {
			first = program.Directives
		}
		phased = distribute.NewPhased(program, first, procs)
		return phased
	}
	rebuilt, err := build(ctx, p.syntax, options)
	if err != nil {
		return nil, nil, err
	}
	return rebuilt, phased.Layout, nil
}
