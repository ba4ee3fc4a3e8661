package ir

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/internal/tree"
)

// The subscripts that distsim composes are tidied, so that they read as a
// person would write them, and equal ones are seen to be equal. None costs a flop.

type term struct {
	factor int64
	of     tree.Expr
}

// linear is a constant plus multiples of expressions.
type linear struct {
	constant int64
	terms    []term
}

func linearOf(e tree.Expr) linear {
	if n, known := tree.ValueOf(e); known {
		return linear{constant: n.Int()}
	}
	e = tree.Bare(e)
	op, ok := e.(*tree.Op)
	if ok && op.Form == tree.Operator && (op.Name == "+" || op.Name == "-") {
		var left linear
		if len(op.Args) == 2 {
			left = linearOf(op.Args[0])
		}
		return left.plus(linearOf(op.Args[len(op.Args)-1]), map[bool]int64{true: 1, false: -1}[op.Name == "+"])
	}
	if ok && op.Form == tree.Operator && op.Name == "*" {
		for side, arg := range op.Args {
			if n, known := tree.ValueOf(arg); known {
				return linear{}.plus(linearOf(op.Args[1-side]), n.Int())
			}
		}
	}
	return linear{terms: []term{{1, e}}}
}

func (l linear) plus(other linear, times int64) linear {
	sum := linear{l.constant + times*other.constant, slices.Clone(l.terms)}
	for _, t := range other.terms {
		if twin := slices.IndexFunc(sum.terms, func(u term) bool { return tree.Same(u.of, t.of) }); twin >= 0 {
			sum.terms[twin].factor += times * t.factor
		} else {
			sum.terms = append(sum.terms, term{times * t.factor, t.of})
		}
	}
	sum.terms = slices.DeleteFunc(sum.terms, func(t term) bool { return t.factor == 0 })
	return sum
}

func (l linear) expr(at diag.Pos) (sum tree.Expr) {
	attach := func(factor int64, part tree.Expr) {
		switch {
		case sum == nil && factor > 0:
			sum = part
		case sum == nil:
			sum = operator("-", at, part)
		case factor > 0:
			sum = operator("+", at, sum, part)
		default:
			sum = operator("-", at, sum, part)
		}
	}
	if len(l.terms) == 0 || l.terms[0].factor < 0 && l.constant > 0 {
		sum, l.constant = tree.IntegerLiteral(l.constant, at), 0
	}
	for _, t := range l.terms {
		part := t.of
		if t.factor != 1 && t.factor != -1 {
			part = operator("*", at, tree.IntegerLiteral(max(t.factor, -t.factor), at), grouped(part))
		}
		attach(t.factor, part)
	}
	if l.constant != 0 {
		attach(l.constant, tree.IntegerLiteral(max(l.constant, -l.constant), at))
	}
	return sum
}

func added(a, b tree.Expr) tree.Expr {
	if tree.IsConstant(b, 0) {
		return a
	}
	return linearOf(a).plus(linearOf(b), 1).expr(a.Pos())
}

func subtracted(a, b tree.Expr) tree.Expr {
	if tree.IsConstant(b, 0) {
		return a
	}
	return linearOf(a).plus(linearOf(b), -1).expr(a.Pos())
}

func shifted(e tree.Expr, by int64) tree.Expr { return added(e, tree.IntegerLiteral(by, e.Pos())) }

func multiplied(a, b tree.Expr) tree.Expr {
	return linearOf(operator("*", a.Pos(), grouped(a), grouped(b))).expr(a.Pos())
}

func divided(a, b tree.Expr) tree.Expr {
	if tree.IsConstant(b, 1) {
		return a
	}
	return tidy(operator("/", a.Pos(), grouped(a), grouped(b)))
}

// tidy writes a known integer as a number.
func tidy(e tree.Expr) tree.Expr {
	if n, known := tree.ValueOf(e); known {
		return tree.IntegerLiteral(n.Int(), e.Pos())
	}
	return e
}

func greater(a, b tree.Expr) tree.Expr { return tidy(intrinsicCall("max", a.Pos(), alike(a, b)...)) }
func lesser(a, b tree.Expr) tree.Expr  { return tidy(intrinsicCall("min", a.Pos(), alike(a, b)...)) }

// alike gives two integers one kind, as the arguments of an intrinsic must have.
func alike(a, b tree.Expr) []tree.Expr {
	t := fortran.Type{Base: fortran.Integer, Kind: max(a.Type().Kind, b.Type().Kind)}
	return []tree.Expr{exactly(a, t), exactly(b, t)}
}

// tripsOf counts first, first+step and so on up to last. It is negative for some empty ranges.
func tripsOf(first, last, step tree.Expr) tree.Expr {
	trips := divided(added(subtracted(last, first), step), step)
	if n, known := tree.ValueOf(trips); known && n.Int() < 0 {
		return tree.IntegerLiteral(0, first.Pos())
	}
	return trips
}

// nonNegative makes a count of what tripsOf gave.
func nonNegative(e tree.Expr) tree.Expr { return greater(e, tree.IntegerLiteral(0, e.Pos())) }

// grouped puts parentheses around what could come apart as an operand.
func grouped(e tree.Expr) tree.Expr {
	op, ok := e.(*tree.Op)
	if ok && op.Form == tree.Conversion {
		op, ok = op.Args[0].(*tree.Op)
	}
	if ok && op.Form == tree.Operator {
		return identity(tree.Parentheses, e.Pos(), e)
	}
	return e
}
