package space_test

import (
	"maps"
	"testing"

	"distsim/internal/formula"
	"distsim/internal/sample"
	"distsim/internal/space"
)

const side = 60

// triangle draws a nest of two or three loops whose bounds follow the loop around.
func triangle(dice *sample.Dice) (nest space.Nest, indices []formula.Expr) {
	for level := range dice.Between(2, 3) {
		first, last, step := formula.Const(int64(dice.Between(1, 3))), formula.Const(int64(dice.Between(12, side/2/max(1, level)))), int64(1)
		if level > 0 {
			around := sample.Pick(dice, indices[level-1], indices[level-1], indices[0], indices[level-1].Scale(-1).Plus(side/2+1))
			first, last = sample.Pick(dice, first, around, around.Plus(1)), sample.Pick(dice, last, last, around.Plus(int64(dice.Between(0, 3))))
		}
		if dice.OneIn(5) {
			first, last, step = last, first, -1
		}
		nest = nest.Around(space.Loop{Slot: level, Depth: level + 1, First: first, Last: last, Step: formula.Const(step)})
		indices = append(indices, formula.Index(level, level+1, formula.Everything))
	}
	return nest, indices
}

// fold draws a coordinate from 0 to 3.
func fold(dice *sample.Dice, x formula.Expr) formula.Expr {
	return sample.Pick(dice, formula.Expr{}, formula.Bucket(x, []int64{7, 15, 22}), formula.Modulo(x, 3), formula.Modulo(formula.FloorDiv(x, 3), 2))
}

func TestTrianglesEqualEnumeration(t *testing.T) {
	type flow struct{ owner, reader int }
	dims := []formula.Interval{{Low: -side, High: side}, {Low: -side, High: side}}
	_, element := space.Box(dims)
	for dice := range sample.Seeds(1500) {
		nest, indices := triangle(dice)
		pick := func() formula.Expr { return sample.Pick(dice, append(indices, formula.Const(5))...) }
		owner := fold(dice, element[0]).Add(fold(dice, element[1]).Scale(4))
		reading := space.Reading{Nest: nest, Index: []formula.Expr{pick(), pick()}, Reader: fold(dice, pick()).Add(fold(dice, pick()).Scale(4)), Copies: []int64{0}}
		env := &formula.Env{Slots: make([]int64, len(indices))}
		wantPoints, wantFlows, seen := map[int64]int64{}, map[flow]int64{}, map[[3]int64]bool{}
		enumerate(env, nest, func() {
			read := [3]int64{env.Value(reading.Index[0]), env.Value(reading.Index[1]), env.Value(reading.Reader)}
			if wantPoints[read[2]]++; !seen[read] {
				seen[read] = true
				wantFlows[flow{owner: int((&formula.Env{Slots: read[:]}).Value(owner)), reader: int(read[2])}]++
			}
		})
		points, flows := map[int64]int64{}, map[flow]int64{}
		space.NewCounter(nest, reading.Reader).Count(env, func(t space.Tally) { points[t.Value] += t.Points })
		traffic := space.NewTraffic(dims, owner, []space.Reading{reading})
		traffic.Classify(env)
		traffic.Flows(space.NewBuffer(16), func(o, r int, n int64) { flows[flow{owner: o, reader: r}] += n }, nil)
		if !maps.Equal(points, wantPoints) || !maps.Equal(flows, wantFlows) {
			t.Fatalf("%s: points %v, want %v\nflows %v, want %v", dice, points, wantPoints, flows, wantFlows)
		}
	}
}
