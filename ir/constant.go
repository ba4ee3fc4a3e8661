package ir

import (
	"strconv"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/parser"
)

func constant(t fortran.Type, known fortran.Value, at diag.Pos) *Const {
	if t.Base == fortran.Character {
		t = fortran.String(len(known.Text()))
	}
	return &Const{typed: typed{parser.Node{At: at}, t, false}, Value: known}
}

func integerLiteral(n int64, at diag.Pos) *Const {
	t := fortran.DefaultInteger
	if !t.Holds(n) {
		t = fortran.LongInteger
	}
	return constant(t, fortran.Int(n), at)
}

func logicalLiteral(holds bool, at diag.Pos) *Const {
	return constant(fortran.DefaultLogical, fortran.Bool(holds), at)
}

func stringLiteral(text string, at diag.Pos) *Const {
	return constant(fortran.String(0), fortran.Text(text), at)
}

func (b *builder) literal(e *parser.Literal) *Const {
	switch e.Kind {
	case parser.StringLiteral:
		quote := e.Text[len(e.Text)-1:]
		_, text, _ := strings.Cut(e.Text[:len(e.Text)-1], quote)
		return stringLiteral(strings.ReplaceAll(text, quote+quote, quote), e.At)
	case parser.BitsLiteral:
		n, err := strconv.ParseUint(strings.Trim(e.Text[1:], `'"`), map[byte]int{'b': 2, 'o': 8, 'z': 16}[e.Text[0]|0x20], 64)
		if err != nil {
			diag.Raise(diag.Errorf(e.At, "this constant has a faulty digit, or more than 64 bits").Hint("write it like this: z'ff'"))
		}
		return integerLiteral(int64(n), e.At)
	case parser.IntegerLiteral, parser.RealLiteral, parser.LogicalLiteral:
	}
	return b.number(e)
}

func (b *builder) number(e *parser.Literal) *Const {
	digits, suffix, hasKind := strings.Cut(e.Text, "_")
	c := &Const{typed: typed{Node: e.Node}, Text: digits}
	setType := func(t fortran.Type) {
		if c.typ = t; hasKind {
			c.typ = withKind(t.Base, b.kindSuffix(suffix, e.Node), e.At)
			c.Text += "_" + strconv.Itoa(int(c.typ.Kind))
		}
	}
	var err error
	switch e.Kind {
	case parser.LogicalLiteral:
		setType(fortran.DefaultLogical)
		c.Value = fortran.Bool(digits == ".true.")
	case parser.IntegerLiteral:
		setType(fortran.DefaultInteger)
		var n int64
		if n, err = strconv.ParseInt(digits, 10, 8*int(c.typ.Kind)); err != nil && b.folding && !hasKind {
			// The constant is converted to its own type later.
			c.typ, c.Text = fortran.LongInteger, ""
			n, err = strconv.ParseInt(digits, 10, 64)
		}
		c.Value = fortran.Int(n)
	default:
		if setType(fortran.DefaultReal); strings.Contains(digits, "d") || b.widen {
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

func (b *builder) complexLiteral(e *parser.Group) Expr {
	re, im := b.expr(e.Items[0]), b.expr(e.Items[1])
	t := fortran.DefaultComplex
	if re.Type() == fortran.Double || im.Type() == fortran.Double {
		t = fortran.DoubleComplex
	}
	return constant(t, b.demand(kindCall("cmplx", t.Kind, e.At, re, im), "a complex constant", "use cmplx(x, y)"), e.At)
}

func (b *builder) integerConstant(e parser.Expr) int64 {
	return b.demand(b.size(e), "this size or kind", "use a parameter, or a variable that the program never changes").Int()
}

// constantRange evaluates the control of an implied loop.
func (b *builder) constantRange(control *parser.LoopControl) (first, step, trips int64) {
	if first, step = b.integerConstant(control.First), 1; control.Step != nil {
		if step = b.integerConstant(control.Step); step == 0 {
			diag.Raise(ZeroStep(control.Step.Pos()))
		}
	}
	return first, step, formula.Trips(first, b.integerConstant(control.Last), step)
}
