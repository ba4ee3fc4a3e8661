package ir

import (
	"slices"

	"distsim/internal/formula"
)

// guardBlock makes --skip-out-of-bounds part of the program: a statement that
// may leave an array goes inside a free condition, so no later pass needs to
// know. The test of a do while is exempt, since skipping it would never end.
func guardBlock(body []Stmt, exempt *If) {
	for i, s := range body {
		var test *If
		if loop, ok := s.(*Do); ok {
			test = loop.While
		}
		for _, block := range Blocks(s) {
			guardBlock(*block, test)
		}
		if exempt != nil && s == Stmt(exempt) {
			continue
		}
		for _, ref := range slices.Backward(Elements(s)) {
			if guard := guardOf(ref, s); guard != nil {
				guard.Then, body[i] = []Stmt{body[i]}, guard
			}
		}
	}
}

// limit is one end of a dimension that a subscript may pass.
type limit struct {
	dim    int
	symbol string
	bound  int64
	test   formula.Expr
}

func (ref *Ref) limits() (limits []limit) {
	for dim, index := range ref.Index {
		allowed := ref.Var.Dims[dim]
		if index.Bounds().Low < allowed.Low {
			limits = append(limits, limit{dim, ">=", allowed.Low, formula.AtLeast(index, formula.Const(allowed.Low))})
		}
		if index.Bounds().High > allowed.High {
			limits = append(limits, limit{dim, "<=", allowed.High, formula.AtLeast(formula.Const(allowed.High), index)})
		}
	}
	return limits
}

// InBounds lists the tests that keep ref inside its array, less those that always hold.
func (ref *Ref) InBounds() (tests []formula.Expr) {
	for _, l := range ref.limits() {
		tests = append(tests, l.test)
	}
	return tests
}

func guardOf(ref *Ref, s Stmt) *If {
	limits := ref.limits()
	if limits == nil || ref.Var.Inferred {
		return nil
	}
	guard := &If{Common: placed(s.Pos()), Guards: ref, Static: true}
	guard.Untimed = true
	for _, l := range limits {
		condition, test := operator(l.symbol, ref.At, ref.Subscripts[l.dim], integerLiteral(l.bound, ref.At)), l.test
		if guard.Condition != nil {
			condition, test = operator(".and.", ref.At, guard.Condition, condition), formula.Apply(formula.OpMin, guard.Test, test)
		}
		guard.Condition, guard.Test = condition, test
	}
	EachRef(guard.Condition, func(ref *Ref, _ int) { guard.Static = guard.Static && ref.Loop != nil })
	return guard
}
