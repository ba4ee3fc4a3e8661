// Package ir is the checked program in a single address space, built once for
// all layouts.
//
// [Build] binds names, checks types and folds constants. It then finds the
// slice of the program that steers control (see slice.go), and gives every
// subscript, loop bound and condition a formula, which is all that timing
// looks at.
package ir

import (
	"distsim/internal/formula"
	"distsim/parser"
)

// Program is a whole program. Once its bounds are known it is not changed,
// and goroutines may share it.
type Program struct {
	Name       string
	Vars       []*Var // by ID
	Body       []Stmt
	Directives []parser.Directive
	Opaque     []Expr // what each opaque atom of a formula stands for
	// CountsProcessors means that a statement asks for number_of_processors().
	CountsProcessors bool

	scope map[string]*symbol
}

// Lookup finds a variable or named constant, or returns nil.
func (p *Program) Lookup(name string) *Var {
	if s := p.scope[name]; s != nil {
		return s.Var
	}
	return nil
}

// Arrays lists the array variables in order of declaration.
func (p *Program) Arrays() []*Var {
	var arrays []*Var
	for _, v := range p.Vars {
		if v.Rank() > 0 && !v.Parameter {
			arrays = append(arrays, v)
		}
	}
	return arrays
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
