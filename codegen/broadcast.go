package codegen

import (
	"fmt"
	"math/bits"
	"slices"

	"distsim/distribute"
	"distsim/internal/depend"
	"distsim/internal/formula"
	"distsim/internal/space"
)

// FewestForTree is the number of receivers from which one section goes by binomial tree.
const FewestForTree = 8

// Audience describes readers who differ only along some axes of their grid, and
// so all get the same section from a sender.
type Audience struct {
	Axes []distribute.Axis
	// Offset is a reader's distance along the cut ones among the axes, in the iterations of the scopes.
	Offset formula.Expr
	Scopes []*depend.Scope

	identity string
}

// Base is the same for all readers of one audience.
func (a *Audience) Base(reader int) int {
	base := reader
	for _, axis := range a.Axes {
		base -= axis.Of(reader) * axis.Stride
	}
	return base
}

// Tree tells in which round, and from which place, a section comes to the nth
// of its receivers. They count from 1 in ascending order, and place 0 is the sender.
func Tree(n, receivers int) (round, from int) {
	if receivers < FewestForTree {
		return 0, 0
	}
	round = bits.Len(uint(n)) - 1
	return round, n - 1<<round
}

// audienceOf returns nil unless a need can send one section to enough readers.
func audienceOf(need *Need, layout *distribute.Layout) *Audience {
	readers := need.Readers.Mapping
	if layout.Open || layout.Processors < FewestForTree || len(need.Operand.Mapping.Copies) > 0 || readers.Partial() {
		return nil
	}
	selecting := selectingLoops(need)
	moves := func(f formula.Expr, selects bool) bool {
		return slices.ContainsFunc(f.Depths(), func(depth int) bool { return depth > need.Depth && selecting[depth] == selects })
	}
	a, size := &Audience{}, readers.Replicas()
	for _, c := range readers.Copies {
		a.Axes = append(a.Axes, c.Axis)
	}
	for _, test := range need.Readers.Tests() {
		if !moves(test.Coordinate, false) {
			continue
		}
		if moves(test.Coordinate, true) || test.MayFault() || test.Coordinate.Contains(isOpaque) {
			return nil
		}
		a.Axes, a.Offset, size = append(a.Axes, test.Axis), a.Offset.Add(test.Coordinate.Scale(int64(test.Stride))), size*test.Extent
	}
	a.identity = fmt.Sprint(a.Axes, a.Offset.Key())
	tested := 0
	for _, scope := range need.Scopes {
		switch {
		case scope.Loop != nil && !selecting[scope.Loop.Depth]:
			for _, bound := range scope.Loop.Range.Bounds() {
				a.identity += fmt.Sprint(";", scope.Loop.Depth, bound.Key())
			}
		case scope.Branch != nil && moves(scope.Branch.Test, false):
			a.identity, tested = a.identity+fmt.Sprint(";", scope.Holds, scope.Branch.Test.Key()), tested+1
		default:
			continue
		}
		a.Scopes = append(a.Scopes, scope)
	}
	for _, condition := range need.Nest.Conditions {
		if moves(condition, false) {
			tested--
		}
	}
	if size < FewestForTree || tested != 0 {
		return nil
	}
	return a
}

func isOpaque(a *formula.Atom) bool { return a.Op == formula.OpOpaque }

// selectingLoops tells, by depth, which loops of a need have a say in what is read.
func selectingLoops(need *Need) map[int]bool {
	deepest := need.Depth
	for _, loop := range need.Nest.Loops {
		deepest = max(deepest, loop.Depth)
	}
	// Place 0 stands for the operand.
	linked := space.NewPartition(deepest + 1)
	link := func(with []int, formulas ...formula.Expr) {
		for _, f := range formulas {
			with = append(with, slices.DeleteFunc(slices.Clone(f.Depths()), func(depth int) bool { return depth <= need.Depth })...)
		}
		linked.Join(with...)
	}
	link([]int{0}, need.Operand.Ref.Index...)
	for _, loop := range need.Nest.Loops {
		link([]int{loop.Depth}, loop.Bounds()...)
	}
	for _, condition := range need.Nest.Conditions {
		link(nil, condition)
	}
	selecting := map[int]bool{}
	for depth := range deepest + 1 {
		selecting[depth] = linked.Group(depth) == linked.Group(0)
	}
	return selecting
}
