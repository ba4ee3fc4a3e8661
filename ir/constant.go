package ir

import (
	"math"
	"strconv"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

func (b *builder) literal(e *parser.Literal) Expr {
	digits, suffix, hasKind := strings.Cut(e.Text, "_")
	c := &Const{typed: typed{Node: e.Node}, Text: e.Text}
	setType := func(t fortran.Type) {
		if c.typ = t; hasKind {
			c.typ = withKind(t.Base, b.kindSuffix(suffix, e.Node), e.At)
		}
	}
	var err error
	switch e.Kind {
	case parser.StringLiteral:
		diag.Raise(diag.Errorf(e.At, "distsim does not compute with strings").Hint("use them only as items of print"))
	case parser.LogicalLiteral:
		setType(fortran.DefaultLogical)
		c.Value = fortran.Bool(digits == ".true.")
	case parser.IntegerLiteral:
		setType(fortran.DefaultInteger)
		var n int64
		if n, err = strconv.ParseInt(digits, 10, 8*int(c.typ.Kind)); err != nil && b.context.constant && !hasKind {
			// The constant is converted to its own type later.
			c.typ = fortran.LongInteger
			n, err = strconv.ParseInt(digits, 10, 64)
		}
		c.Value = fortran.Value(n)
	case parser.RealLiteral:
		if setType(fortran.DefaultReal); strings.Contains(digits, "d") || b.context.widen {
			c.typ = fortran.Double
		}
		var x float64
		x, err = strconv.ParseFloat(strings.Replace(digits, "d", "e", 1), 8*int(c.typ.Kind))
		c.Value = fortran.Float(x)
	}
	if err != nil {
		diag.Raise(diag.Errorf(e.At, "this number is too large for the type %s", c.typ).Hint("give it kind 8, as in 3000000000_8"))
	}
	return c
}

func (b *builder) kindSuffix(suffix string, at parser.Node) int64 {
	if suffix != "" && 'a' <= suffix[0] && suffix[0] <= 'z' {
		return b.integerConstant(&parser.Name{Node: at, Text: suffix})
	}
	kind, _ := strconv.ParseInt(suffix, 10, 64) // a faulty kind is refused as 0
	return kind
}

func integerLiteral(n int64, at diag.Pos) *Const {
	t := fortran.DefaultInteger
	if !t.Holds(n) {
		t = fortran.LongInteger
	}
	return &Const{typed: typed{parser.Node{At: at}, t, false}, Value: fortran.Value(n)}
}

// fold evaluates an operation on constants. One that faults is left for the
// run, which may never reach it.
func (op *Op) fold() {
	values := make([]fortran.Value, len(op.Args))
	for i, arg := range op.Args {
		var constant bool
		if values[i], constant = ValueOf(arg); !constant {
			return
		}
	}
	op.folded = fortran.Attempt(func() { op.value = op.Operation.Apply(values) }) == ""
	if !op.folded || op.typ.Base != fortran.Integer || !op.overflows(values) {
		return
	}
	// With a variable in it, gfortran accepts it, and it wraps at run time.
	if op.folded = false; !op.variable {
		diag.Raise(diag.Errorf(op.At, "the value of %s does not fit the type %s", diag.Clip(Format(op), 60), op.typ).
			Hint("use smaller values, or integer(8)"))
	}
}

func (op *Op) overflows(values []fortran.Value) bool {
	if op.Form == Conversion && op.Args[0].Type().Base == fortran.Integer {
		return values[0] != op.value
	}
	if op.Form != Operator || op.Name == "/" || len(values) != 2 || op.Name == "**" && values[1] < 0 {
		return false
	}
	// The same operation on reals cannot wrap, and is near enough to show it.
	estimate, _ := fortran.Operator(op.Name, []fortran.Type{fortran.Double, fortran.Double})
	exact := estimate.Binary(fortran.Float(float64(values[0])), fortran.Float(float64(values[1]))).Float()
	return math.Abs(exact-float64(op.value)) > float64(op.typ.Huge())
}

func notConstant(at diag.Pos, what string) *diag.Error {
	return diag.Errorf(at, "%s is not a constant, and one is needed here", what).Hint("use a parameter, or a variable that the program never changes")
}

func (b *builder) constant(e parser.Expr, lower func() Expr) (value fortran.Value) {
	inner := b.context
	inner.constant = true
	b.within(inner, func() {
		var constant bool
		if value, constant = ValueOf(lower()); !constant {
			diag.Raise(diag.Errorf(e.Pos(), "this constant has no value").Hint("check it for a division by zero or an overflow"))
		}
	})
	return value
}

func (b *builder) constantOf(t fortran.Type, e parser.Expr) fortran.Value {
	return b.constant(e, func() Expr { return convert(b.expr(e), t) })
}

func (b *builder) integerConstant(e parser.Expr) int64 {
	return b.constant(e, func() Expr { return b.integer(e, "a size or a kind") }).Int()
}

func constantElement(ref *Ref) Expr {
	if offset, inside := constantOffset(ref); inside {
		if value, given := ref.Var.InitialValue(offset); given && !ref.Var.Assigned {
			return &Const{typed: ref.typed, Value: value}
		}
	}
	diag.Raise(notConstant(ref.At, Format(ref)))
	return nil
}
