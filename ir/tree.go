package ir

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/parser"
)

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
