package distribute

import (
	"slices"

	"distsim/internal/formula"
	"distsim/ir"
	"distsim/parser"
)

// NewOpen lays a program out for any number of processors, or returns nil if
// the directives depend on that number or settle it.
func NewOpen(program *ir.Program, directives []parser.Directive) *Layout {
	b, err := bind(&Layout{Processors: MaxProcessors, Open: true}, program, directives, nil)
	if err != nil || b.fixed {
		return nil
	}
	return b.Layout
}

// openGrid stands for all the processors, on so many axes.
func openGrid(axes int) Grid { return slices.Repeat(Grid{2}, axes) }

// OpenAxis tells which axis of a grid of how many is meant by [Axis.Open], or
// by the id of the parameter that is its extent. Both count from 1.
func OpenAxis(id int) (place, axes int) { return id % 8, id / 8 }

// axis returns one axis of a grid, and its extent as a formula.
func (b *binder) axis(grid Grid, place int) (Axis, formula.Expr) {
	if !b.Open {
		return Axis{Stride: grid[:place].Count(), Extent: grid[place]}, formula.Const(int64(grid[place]))
	}
	// Strides that no sum of coordinates can confuse, so that owners are equal
	// only if they are so on every count.
	id := 8*len(grid) + place + 1
	return Axis{Stride: 1<<31 + id<<24 + id*id, Extent: 2, Open: id}, formula.Parameter(id, MaxProcessors)
}
