package ir

import (
	"slices"

	"distsim/internal/formula"
	"distsim/internal/tree"
)

// guardBlock makes --skip-out-of-bounds part of the program: a statement that
// may leave an array goes inside a free condition, so no later pass needs to
// know. The test of a do while is exempt, since skipping it would never end.
func guardBlock(body []tree.Stmt, exempt *tree.If) {
	for i, s := range body {
		var test *tree.If
		if loop, ok := s.(*tree.Do); ok {
			test = loop.While
		}
		for _, block := range tree.Blocks(s) {
			guardBlock(*block, test)
		}
		if exempt != nil && s == tree.Stmt(exempt) {
			continue
		}
		for _, ref := range slices.Backward(tree.Elements(s)) {
			if guard := guardOf(ref, s); guard != nil {
				guard.Then, body[i] = []tree.Stmt{body[i]}, guard
			}
		}
	}
}

func guardOf(ref *tree.Ref, s tree.Stmt) *tree.If {
	limits := ref.Ends()
	if limits == nil || ref.Var.Inferred {
		return nil
	}
	guard := &tree.If{Common: tree.Placed(s.Pos()), Guards: ref, Static: true}
	guard.Untimed = true
	for _, l := range limits {
		condition, test := operator(l.Symbol, ref.At, ref.Subscripts[l.Dim], tree.IntegerLiteral(l.Bound, ref.At)), l.Test
		if guard.Condition != nil {
			condition, test = operator(".and.", ref.At, guard.Condition, condition), formula.Apply(formula.OpMin, guard.Test, test)
		}
		guard.Condition, guard.Test = condition, test
	}
	tree.EachRef(guard.Condition, func(ref *tree.Ref, _ int) { guard.Static = guard.Static && ref.Loop != nil })
	return guard
}
