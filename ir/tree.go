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

// Const is a literal, a named constant or a computed value.
type Const struct {
	typed
	Value fortran.Value
	Text  string // of a literal as written, or ""
	Var   *Var   // the named constant, or nil
}

// Ref is a scalar variable or an array element.
type Ref struct {
	typed
	Var        *Var
	Subscripts []Expr
	Index      []formula.Expr // the subscripts as formulas
	Loop       *Do            // the enclosing loop whose index this is, or nil
	Unsure     bool           // it steers control, and may not have been set
	// Passed is the place of an argument whose dummy was taken to stay within
	// the columns that it starts in. See [Overrun].
	Passed diag.Pos
}

// Incoming is the next value that a [Read] gets, or its status.
type Incoming struct {
	typed
	// Target keeps its value if the input has none for it. It is nil for the status.
	Target *Ref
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
	Substring  // a string, and the places of its first and last character
	Splice     // those, and what replaces the substring; only ever assigned to the string
	Edit       // a format and items, as an internal write joins them; only ever assigned
)

// Op applies an operator or an intrinsic.
type Op struct {
	typed
	Form      OpForm
	Name      string // the symbol, or the generic name
	Args      []Expr
	Kind      Expr // of a conversion's result, if written
	Var       *Var // that a Named one names
	Operation fortran.Operation

	flops  int64 // 1 if the user wrote it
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
	return fortran.Value{}, false
}

// MayFault reports whether the operation itself can divide an integer by zero, or overrun a string.
func (op *Op) MayFault() bool {
	if op.typ.Base == fortran.Character {
		return op.Form >= Substring || op.typ.Len == fortran.AnyLength && op.Name != "trim"
	}
	if op.typ.Base != fortran.Integer || !slices.Contains([]string{"/", "**", "mod", "modulo"}, op.Name) {
		return false
	}
	second, constant := ValueOf(op.Args[1])
	return !constant || second.Int() <= 0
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

// flopsOf counts the operators and intrinsic calls as written, outside subscripts.
func flopsOf(e Expr) (flops int64) {
	op, ok := e.(*Op)
	switch {
	case !ok || op.Form == Named:
		return 0
	case op.Form == Substring:
		return flopsOf(op.Args[0])
	}
	for _, arg := range op.Args {
		flops += flopsOf(arg)
	}
	return flops + op.flops
}

// mapped copies e, and lets change replace each part after the parts inside it.
func mapped(e Expr, change func(Expr) Expr) Expr {
	each := func(list []Expr) (changed []Expr) {
		for _, part := range list {
			changed = append(changed, mapped(part, change))
		}
		return changed
	}
	switch e := e.(type) {
	case nil:
		return nil
	case *Ref:
		twin := *e
		twin.Subscripts = each(e.Subscripts)
		return change(&twin)
	case *Op:
		twin := *e
		twin.Args = each(e.Args)
		return change(&twin)
	}
	return change(e)
}

// bare strips what does not change a value.
func bare(e Expr) Expr {
	for {
		op, ok := e.(*Op)
		if !ok || op.Form != Named && op.Form != Parentheses {
			return e
		}
		e = op.Args[0]
	}
}

// same reports whether two expressions are alike, part by part.
func same(a, b Expr) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	x, xKnown := ValueOf(a)
	y, yKnown := ValueOf(b)
	if xKnown || yKnown {
		return xKnown && yKnown && x == y
	}
	switch a := bare(a).(type) {
	case *Ref:
		b, ok := bare(b).(*Ref)
		return ok && a.Var == b.Var && a.Loop == b.Loop && slices.EqualFunc(a.Subscripts, b.Subscripts, same)
	case *Op:
		b, ok := bare(b).(*Op)
		return ok && a.Form == b.Form && a.Name == b.Name && a.typ == b.typ && slices.EqualFunc(a.Args, b.Args, same)
	}
	return false
}

// mentions reports whether some reference in e passes the test.
func mentions(e Expr, test func(*Ref) bool) (found bool) {
	EachRef(e, func(ref *Ref, _ int) { found = found || test(ref) })
	return found
}

func isElement(ref *Ref) bool { return ref.Var.Rank() > 0 }
