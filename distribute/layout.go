// Package distribute turns layout directives into mappings of arrays onto
// processors.
//
// Masks and HPF reduce to one form: a formula that gives an element's
// coordinate on each axis of a processor grid, and the axes along which it is
// replicated. Nothing here visits the elements or the cells of a mask one by
// one, unless the formula has no pattern.
package distribute

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/ir"
	"distsim/parser"
)

const (
	// MaxProcessors bounds the processor count.
	MaxProcessors = 1 << 22
	// DefaultProcessors is the count where nothing gives one.
	DefaultProcessors = 4
	// DefaultNote says that the default count was taken.
	DefaultNote = "the number of processors is 4, by default; --procs gives another"
)

// Layout places every array of a program.
type Layout struct {
	Processors int
	// Everywhere is the mapping of scalars and of arrays that have no other.
	Everywhere *Mapping
	// Open means that the processor count is left to the start of an emitted
	// program. Such a layout cannot be simulated.
	Open bool
	// Master means that processor 0 is one, and that Everywhere is there alone.
	Master bool
	// Notes say what was assumed.
	Notes []string

	program                 *ir.Program
	mappings, dummyMappings map[*ir.Var]*Mapping
}

// Of returns a variable's mapping.
func (l *Layout) Of(v *ir.Var) *Mapping {
	return cmp.Or(l.mappings[v], l.mappings[v.Like], l.Everywhere)
}

// Copy returns a layout that can be added to.
func (l *Layout) Copy() *Layout {
	twin := *l
	twin.mappings = maps.Clone(l.mappings)
	return &twin
}

// Place gives a variable a mapping.
func (l *Layout) Place(v *ir.Var, m *Mapping) { l.mappings[v] = m }

// Maps reports whether any array has a mapping of its own.
func (l *Layout) Maps() bool { return len(l.mappings) > 0 }

// binder gives directives their meaning.
type binder struct {
	*Layout
	grid   Grid
	claims map[*ir.Var]diag.Pos
	masks  []*mask

	templates    map[string]*ir.Var
	arrangements map[string]Grid
	objects      map[*ir.Var]*object
	order        []*object
	fixed        bool     // something depends on the processor count, or settles it
	shapeUsed    bool     // a distribution took the shape of --procs
	misfit       diag.Pos // the first that had several axes, if --procs has too
}

// New lays a program out by the directives.
func New(program *ir.Program, directives []parser.Directive, grid Grid) (*Layout, error) {
	if err := grid.Check(); err != nil {
		return nil, err
	}
	b, err := bind(&Layout{Processors: grid.Count()}, program, directives, grid)
	if err != nil {
		return nil, err
	}
	return b.Layout, nil
}

func bind(layout *Layout, program *ir.Program, directives []parser.Directive, grid Grid) (*binder, error) {
	layout.program, layout.mappings, layout.dummyMappings = program, map[*ir.Var]*Mapping{}, map[*ir.Var]*Mapping{}
	b := &binder{
		Layout: layout,
		grid:   grid, claims: map[*ir.Var]diag.Pos{},
		templates: map[string]*ir.Var{}, arrangements: map[string]Grid{}, objects: map[*ir.Var]*object{},
	}
	err := diag.Catch(func() {
		if program.CountsProcessors {
			b.need(b.numberOfProcessors(), diag.Pos{})
		}
		directives = program.Expand(directives)
		b.bindMasks(directives)
		b.bindHPF(directives)
		for _, dummy := range program.Dummies {
			b.dummyMappings[dummy.Shape] = b.mappings[dummy.Shape]
			delete(b.mappings, dummy.Shape)
		}
	})
	if err != nil {
		return nil, err
	}
	b.Everywhere = &Mapping{Copies: []Copy{{Axis: Axis{Stride: 1, Extent: b.Processors}}}, Span: b.Processors, Text: "replicated"}
	return b, nil
}

func (b *binder) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(b.Notes, text) {
		b.Notes = append(b.Notes, text)
	}
}

func (b *binder) bindings() ir.Bindings {
	return ir.Bindings{Names: map[string]formula.Expr{}, Processors: b.numberOfProcessors}
}

func (b *binder) numberOfProcessors() int {
	b.fixed = true
	return b.defaultCount()
}

func (b *binder) defaultCount() int {
	if b.grid == nil {
		b.note(DefaultNote)
	}
	return b.grid.CountOrDefault()
}

func (b *binder) isArray(name string) bool {
	v := b.program.Lookup(name)
	return v != nil && v.Rank() > 0 && !v.Hidden()
}

func (b *binder) findArray(name *parser.Name) *ir.Var {
	if v := b.program.Lookup(name.Text); v != nil && v.Mappable() {
		return v
	}
	for _, dummy := range b.program.Dummies {
		if dummy.Shape.Name == name.Text {
			return dummy.Shape
		}
	}
	var names []string
	for _, array := range b.program.Arrays() {
		names = append(names, array.Name)
	}
	hint := "declare it with its bounds"
	if names != nil {
		hint = "its arrays are " + diag.Series(names)
	}
	diag.Raise(diag.Errorf(name.At, "the program has no array variable called %s", name.Text).Hint("%s", diag.Suggest(name.Text, names, hint)))
	return nil
}

// claim finds the array that a directive maps.
func (b *binder) claim(name *parser.Name) *ir.Var {
	array := b.findArray(name)
	b.reserve(array, name.At)
	return array
}

func (b *binder) reserve(v *ir.Var, at diag.Pos) {
	if earlier, claimed := b.claims[v]; claimed {
		diag.Raise(diag.Errorf(at, "%s already has a mapping, at %s", v.Name, earlier).Hint("keep one of the two"))
	}
	b.claims[v] = at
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
