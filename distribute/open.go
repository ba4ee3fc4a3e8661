package distribute

import (
	"slices"

	"distsim/internal/dist"
	"distsim/internal/formula"
	"distsim/internal/syntax"
	"distsim/internal/tree"
)

// NewOpen lays a program out for any number of processors, or returns nil if
// the directives depend on that number or settle it.
func NewOpen(program *tree.Program, directives []syntax.Directive) *dist.Layout {
	b, err := bind(&dist.Layout{Processors: dist.MaxProcessors, Open: true}, program, directives, nil)
	if err != nil || b.fixed {
		return nil
	}
	return b.Layout
}

// openGrid stands for all the processors, on so many axes.
func openGrid(axes int) dist.Grid { return slices.Repeat(dist.Grid{2}, axes) }

// axis returns one axis of a grid, and its extent as a formula.
func (b *binder) axis(grid dist.Grid, place int) (dist.Axis, formula.Expr) {
	if !b.Open {
		return dist.Axis{Stride: grid[:place].Count(), Extent: grid[place]}, formula.Const(int64(grid[place]))
	}
	// Strides that no sum of coordinates can confuse, so that owners are equal
	// only if they are so on every count.
	id := 8*len(grid) + place + 1
	return dist.Axis{Stride: 1<<31 + id<<24 + id*id, Extent: 2, Open: id}, formula.Parameter(id, dist.MaxProcessors)
}
