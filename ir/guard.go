package ir

import (
	"slices"

	"distsim/internal/formula"
	"distsim/parser"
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

// InBounds lists the comparisons that keep ref inside its array, less those
// that always hold: each as an expression, and as a formula.
func (ref *Ref) InBounds() (conditions []Expr, tests []formula.Expr) {
	if ref.Var.Inferred {
		return nil, nil
	}
	for dim, subscript := range ref.Subscripts {
		index, allowed := ref.Index[dim], ref.Var.Dims[dim]
		if index.Bounds().Low < allowed.Low {
			conditions = append(conditions, operator(">=", ref.At, subscript, integerLiteral(allowed.Low, ref.At)))
			tests = append(tests, formula.AtLeast(index, formula.Const(allowed.Low)))
		}
		if index.Bounds().High > allowed.High {
			conditions = append(conditions, operator("<=", ref.At, subscript, integerLiteral(allowed.High, ref.At)))
			tests = append(tests, formula.AtLeast(formula.Const(allowed.High), index))
		}
	}
	return conditions, tests
}

func guardOf(ref *Ref, s Stmt) *If {
	conditions, tests := ref.InBounds()
	if conditions == nil {
		return nil
	}
	guard := &If{Node: parser.Node{At: s.Pos()}, Condition: conditions[0], Test: tests[0], Guards: ref, Static: true}
	for i := 1; i < len(tests); i++ {
		guard.Condition = operator(".and.", ref.At, guard.Condition, conditions[i])
		guard.Test = formula.Apply(formula.OpMin, guard.Test, tests[i])
	}
	EachRef(guard.Condition, func(ref *Ref, _ int) { guard.Static = guard.Static && ref.Loop != nil })
	return guard
}
