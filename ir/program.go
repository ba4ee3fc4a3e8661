// Package ir is the checked program in a single address space, built once for
// all layouts.
//
// [Build] binds names, checks types and folds constants. It then finds the
// slice of the program that steers control (see slice.go), and gives every
// subscript, loop bound and condition a formula, which is all that timing
// looks at.
package ir

import (
	"fmt"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/space"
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

// Var is a variable or a named constant.
type Var struct {
	ID        int
	Name      string
	Pos       diag.Pos
	Type      fortran.Type
	Dims      []formula.Interval
	Parameter bool
	Inferred  bool // its bounds are those that the loops touch
	Assigned  bool

	// Init is empty, one value for all elements, or a value for each.
	Init []fortran.Value
	// Written is the constructor that gave Init, if the source has one.
	Written parser.Expr
	// Patches override Init at some offsets.
	Patches map[int64]fortran.Value

	ReadUnset bool // a scalar that may be read before any assignment
	Steers    bool // its value can reach a bound, a condition or a subscript
	Kept      bool // a simulation tracks its value
}

// Rank is 0 for a scalar.
func (v *Var) Rank() int { return len(v.Dims) }

// Extent is the number of indices of a dimension.
func (v *Var) Extent(dim int) int64 { return formula.Trips(v.Dims[dim].Low, v.Dims[dim].High, 1) }

// Size is the number of elements.
func (v *Var) Size() int64 {
	size := int64(1)
	for dim := range v.Dims {
		size = space.Multiply(size, v.Extent(dim))
	}
	return size
}

// Offset is an element's place in array element order, if it is in bounds.
func (v *Var) Offset(index []int64) (offset int64, inside bool) {
	for dim := len(v.Dims) - 1; dim >= 0; dim-- {
		bounds := v.Dims[dim]
		if index[dim] < bounds.Low || index[dim] > bounds.High {
			return 0, false
		}
		offset = offset*(bounds.High-bounds.Low+1) + index[dim] - bounds.Low
	}
	return offset, true
}

// IndexAt is the inverse of Offset.
func (v *Var) IndexAt(offset int64) []int64 {
	index := make([]int64, v.Rank())
	for dim := range index {
		index[dim] = v.Dims[dim].Low + offset%v.Extent(dim)
		offset /= v.Extent(dim)
	}
	return index
}

// Element writes an element, such as a(3,5).
func (v *Var) Element(index []int64) string {
	if len(index) == 0 {
		return v.Name
	}
	return fmt.Sprintf("%s(%s)", v.Name, diag.Numbers(index, ","))
}

// Declared writes the name with its bounds, such as a(8,0:7).
func (v *Var) Declared() string {
	text, separator := v.Name, "("
	for _, dim := range v.Dims {
		text += separator
		if dim.Low != 1 {
			text += fmt.Sprint(dim.Low, ":")
		}
		text, separator = text+fmt.Sprint(dim.High), ","
	}
	if v.Rank() > 0 {
		text += ")"
	}
	return text
}

// Expr is a typed scalar expression.
type Expr interface {
	Pos() diag.Pos
	Type() fortran.Type
	varies() bool
}

type typed struct {
	parser.Node
	typ fortran.Type
	// variable means that it is written with a variable other than a loop
	// index, although its value may be known.
	variable bool
}

func (t typed) varies() bool { return t.variable }

func (t typed) Type() fortran.Type { return t.typ }

// Const is a literal, a named constant, or a variable whose value is known.
type Const struct {
	typed
	Value fortran.Value
	Text  string // as written, or "" if it was computed
}

// Ref is a scalar variable or an array element.
type Ref struct {
	typed
	Var        *Var
	Subscripts []Expr
	Index      []formula.Expr // the subscripts as formulas
	Loop       *Do            // the enclosing loop whose index this is, or nil
	Unsure     bool           // it steers control, and may not have been set
}

// OpForm is how an operation is written.
type OpForm uint8

// The forms.
const (
	Operator OpForm = iota
	Call
	Parentheses
	Conversion // implied by the types, and not written
	Named      // a variable, which here stands for the one argument
)

// Op applies an operator or an intrinsic.
type Op struct {
	typed
	Form      OpForm
	Name      string // the symbol, or the generic name
	Args      []Expr
	Kind      Expr // of a conversion's result, if written
	Operation fortran.Operation

	folded bool
	value  fortran.Value
}

// ValueOf returns the value of a constant expression.
func ValueOf(e Expr) (fortran.Value, bool) {
	switch e := e.(type) {
	case *Const:
		return e.Value, true
	case *Op:
		return e.value, e.folded
	}
	return 0, false
}

// MayFault reports whether the operation itself can divide an integer by zero.
func (op *Op) MayFault() bool {
	if op.typ.Base != fortran.Integer || !slices.Contains([]string{"/", "**", "mod", "modulo"}, op.Name) {
		return false
	}
	second, constant := ValueOf(op.Args[1])
	return !constant || second <= 0
}

// MayFault reports whether evaluating e can fail.
func MayFault(e Expr) bool {
	switch e := e.(type) {
	case *Ref:
		return e.Unsure || e.Var.Rank() > 0
	case *Op:
		return !e.folded && (e.MayFault() || slices.ContainsFunc(e.Args, MayFault))
	}
	return false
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
