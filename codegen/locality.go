package codegen

import (
	"slices"

	"distsim/internal/formula"
	"distsim/ir"
)

// strided counts the elements of a statement that move through memory by more than a row in each iteration.
func strided(s ir.Stmt, innermost *ir.Do) (count int64) {
	for _, ref := range ir.Elements(s) {
		if ref.Var.Extent(0) > 1 && slices.ContainsFunc(ref.Index[1:], func(f formula.Expr) bool { return f.Mentions(innermost.Depth) }) {
			count++
		}
	}
	return count
}

// chained counts the operations between an assignment's result and its own use of that in the next iteration.
func chained(s ir.Stmt, innermost *ir.Do) int64 {
	a, ok := s.(*ir.Assign)
	if !ok || !innermost.Range.Step.Constant() {
		return 0
	}
	var depth func(e ir.Expr) int64 // or -1
	depth = func(e ir.Expr) int64 {
		switch e := e.(type) {
		case *ir.Ref:
			if e.Var == a.Target.Var && slices.EqualFunc(a.Target.Index, e.Index, func(written, read formula.Expr) bool {
				slope, linear := written.Slope(innermost.Depth)
				apart := written.Sub(read)
				return linear && apart.Constant() && apart.Const == slope*innermost.Range.Step.Const
			}) {
				return 0
			}
		case *ir.Op:
			longest := int64(-1)
			for _, arg := range e.Args {
				longest = max(longest, depth(arg))
			}
			if longest >= 0 && (e.Form == ir.Operator || e.Form == ir.Call) {
				longest++
			}
			return longest
		}
		return -1
	}
	return max(depth(a.Value), 0)
}
