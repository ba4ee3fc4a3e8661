package sample

import "distsim/internal/formula"

// Formula draws a formula of the variables that never faults.
func (d *Dice) Formula(depth int, variables ...formula.Expr) formula.Expr {
	if depth == 0 || d.OneIn(5) {
		return Pick(d, variables[0], Pick(d, variables...)).Scale(Pick[int64](d, 1, 1, 1, -1, 2, 3, 0)).Plus(int64(d.Between(-9, 9)))
	}
	x := d.Formula(depth-1, variables...)
	switch d.Between(1, 8) {
	case 1, 2:
		return x.Add(d.Formula(depth-1, variables...))
	case 3:
		return formula.Apply(Pick(d, formula.OpMul, formula.OpMin, formula.OpMax), x, d.Formula(depth-1, variables...))
	case 4:
		return formula.Apply(Pick(d, formula.OpAbs, formula.OpNonNegative, formula.OpZero), x, formula.Expr{})
	case 5:
		return formula.Bucket(x, []int64{-7, 0, 0, 3, 20})
	}
	divisor := formula.Const(Pick(d, 2, 3, 4, 25, -3, int64(d.Between(1, 12))))
	return formula.Apply(Pick(d, formula.OpQuotient, formula.OpRemainder, formula.OpFloorDiv, formula.OpModulo), x, divisor)
}
