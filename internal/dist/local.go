package dist

import (
	"slices"

	"distsim/internal/capped"
	"distsim/internal/formula"
	"distsim/internal/space"
	"distsim/internal/tree"
)

// Local is an element's index in its holder's part of the array, from 1, and the extents of that part.
// A part that is no product of index sets, as under a diagonal layout, is one vector in array element order.
func (m *Mapping) Local(array *tree.Var, index []int64) (local, extents []int64) {
	owner := formula.Const(int64(m.OwnerAt(index)))
	// count is the number of the holder's elements in a box. With lined, each must also lie on its lines through the element.
	count := func(sides []formula.Interval, lined bool) int64 {
		box, indices := space.Box(sides)
		box = box.Where(formula.Equal(m.Owner.Substitute(indices), owner))
		for dim := 0; lined && dim < len(index); dim++ {
			line := make([]formula.Expr, len(index))
			for d, at := range index {
				line[d] = formula.Const(at)
			}
			line[dim] = indices[dim]
			box = box.Where(formula.Equal(m.Owner.Substitute(line), owner))
		}
		return space.NewCounter(box, formula.Expr{}).Points(&formula.Env{Slots: make([]int64, len(index))})
	}
	point := make([]formula.Interval, len(index))
	for dim, at := range index {
		point[dim] = formula.Interval{Low: at, High: at}
	}
	product, position := int64(1), int64(1)
	for dim, bounds := range array.Dims {
		line := slices.Clone(point)
		line[dim] = bounds
		extents = append(extents, count(line, false))
		product = capped.Multiply(product, extents[dim])
		if local = append(local, 1); index[dim] > bounds.Low {
			line[dim].High = index[dim] - 1
			local[dim] += count(line, false)
			position += count(slices.Concat(array.Dims[:dim], line[dim:]), false)
		}
	}
	if held := count(array.Dims, false); held != product || held != count(array.Dims, true) {
		return []int64{position}, []int64{held}
	}
	return local, extents
}
