// Package distribute turns layout directives into mappings of arrays onto
// processors.
//
// Every kind of directive reduces to one form: a formula that gives an
// element's owner from its indices, and the grid axes along which it is
// replicated. Nothing here visits the elements or the cells of a mask one by
// one, unless the formula has no pattern.
package distribute

import (
	"distsim/internal/diag"
	"distsim/ir"
	"distsim/parser"
)

const (
	// MaxProcessors bounds the processor count.
	MaxProcessors = 1 << 22
	// DefaultProcessors is the count where nothing gives one.
	DefaultProcessors = 4
	// DefaultNote says that the default count was taken.
	DefaultNote = "4 processors, by default; --procs gives another count"
)

// Layout places every array of a program.
type Layout struct {
	Processors int
	// Everywhere is the mapping of scalars and of arrays that have no other.
	Everywhere *Mapping
	// Notes say what was assumed.
	Notes []string

	program  *ir.Program
	mappings map[*ir.Var]*Mapping
}

// Of returns a variable's mapping.
func (l *Layout) Of(v *ir.Var) *Mapping {
	if m := l.mappings[v]; m != nil {
		return m
	}
	return l.Everywhere
}

// Maps reports whether any array has a mapping of its own.
func (l *Layout) Maps() bool { return len(l.mappings) > 0 }

// binder gives directives their meaning.
type binder struct {
	*Layout
	grid   Grid
	claims map[*ir.Var]diag.Pos
	masks  []*mask
}

// New lays a program out by the directives.
func New(program *ir.Program, directives []parser.Directive, grid Grid) (*Layout, error) {
	b := &binder{
		Layout: &Layout{Processors: grid.Count(), program: program, mappings: map[*ir.Var]*Mapping{}},
		grid:   grid, claims: map[*ir.Var]diag.Pos{},
	}
	if err := grid.Check(); err != nil {
		return nil, err
	}
	if err := diag.Catch(func() { b.bindMasks(directives) }); err != nil {
		return nil, err
	}
	b.Everywhere = &Mapping{Copies: []Axis{{1, b.Processors}}, Span: b.Processors, Text: "replicated"}
	return b.Layout, nil
}

// claim finds the array that a directive maps.
func (b *binder) claim(name *parser.Name) *ir.Var {
	v := b.program.Lookup(name.Text)
	if v == nil || v.Rank() == 0 || v.Parameter {
		var names []string
		for _, array := range b.program.Arrays() {
			names = append(names, array.Name)
		}
		hint := "declare it with its bounds"
		if names != nil {
			hint = "its arrays are " + diag.Series(names)
		}
		diag.Raise(diag.Errorf(name.At, "the program has no array variable called %s", name.Text).Hint("%s", diag.Suggest(name.Text, names, hint)))
	}
	if earlier, claimed := b.claims[v]; claimed {
		diag.Raise(diag.Errorf(name.At, "%s already has a mapping, at %s", v.Name, earlier).Hint("keep one of the two"))
	}
	b.claims[v] = name.At
	return v
}

// need makes room for a grid of count processors.
func (b *binder) need(count int, at diag.Pos) {
	switch {
	case count > MaxProcessors:
		diag.Raise(diag.Errorf(at, "this needs more than %d processors", MaxProcessors).Hint("use fewer"))
	case b.grid != nil && count > b.Processors:
		diag.Raise(diag.Errorf(at, "this needs %d processors, and --procs gives %d", count, b.Processors).
			Hint("give --procs %d or more, or leave it out", count))
	}
	b.Processors = max(b.Processors, count)
}
