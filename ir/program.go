// Package ir is the checked program in a single address space, built once for
// all layouts.
//
// [Build] is a partial evaluator. It starts at the entry, inlines each call,
// follows the values that it can (facts.go), and turns array statements into
// loops, so that only scalar assignments, loops, branches, jumps and transfers
// remain. It then finds the slice of the program that steers control
// (slice.go), and gives every subscript, loop bound and condition a formula,
// which is all that timing looks at.
package ir

import (
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/parser"
)

// Program is a whole program. Once its bounds are known it is not changed,
// and goroutines may share it.
type Program struct {
	Name       string
	Vars       []*Var // by ID
	Body       []Stmt
	Directives []parser.Directive
	Dummies    []Dummy
	Files      []*File
	Opaque     []Expr // what each opaque atom of a formula stands for
	Notes      []string
	Ticks      *Var // counts the looks at a timer; nil if there are none
	// CountsProcessors means that a statement asks for number_of_processors().
	CountsProcessors bool

	// Remaps means that the source has directives that may change a mapping, and Remapped that the program has the copies for that.
	Remaps, Remapped bool

	added namer             // names the variables that are made after the others
	names map[string][]*Var // several if an array is made in several shapes
}

// Dummy is a unit's own name for an array, as a dummy argument or in common, in a directive. Its shape is no variable of the program.
type Dummy struct {
	Shape, Actual *Var
	// Inherits aligns the shape with the actual, if the unit itself does not map it.
	Inherits parser.Directive
}

// Lookup finds a variable or named constant by its label or its name, or returns nil.
func (p *Program) Lookup(name string) *Var {
	if vars := p.names[name]; vars != nil {
		return vars[0]
	}
	return nil
}

// Arrays lists the arrays that a layout can map, in order of declaration.
func (p *Program) Arrays() []*Var {
	var arrays []*Var
	for _, v := range p.Vars {
		if v.Mappable() {
			arrays = append(arrays, v)
		}
	}
	return arrays
}

// Mappable reports whether v is an array of the user's that a layout can map.
func (v *Var) Mappable() bool {
	return v.Rank() > 0 && !v.Parameter && !v.Hidden() && v.Type.Base != fortran.Character
}

// Inputs lists the variables that a formula reads, other than loop indices.
func (p *Program) Inputs(e formula.Expr) (inputs []*Var) {
	e.Contains(func(a *formula.Atom) bool {
		if a.Op == formula.OpVariable && a.Depth() == 0 {
			inputs = append(inputs, p.Vars[a.Slot])
		} else if a.Op == formula.OpOpaque {
			EachRef(p.Opaque[a.Slot], func(ref *Ref, _ int) {
				if ref.Loop == nil {
					inputs = append(inputs, ref.Var)
				}
			})
		}
		return false
	})
	return inputs
}
