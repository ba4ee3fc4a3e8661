package depend

import (
	"slices"

	"distsim/internal/formula"
	"distsim/internal/tree"
)

// Scratch reports whether each iteration of a loop assigns every element of an
// array that it reads, before it reads it. No value then passes between iterations.
func (a *Analysis) Scratch(v *tree.Var, loop *tree.Do) bool {
	if loop.Promise != nil && slices.Contains(loop.Promise.New, v) {
		return true
	}
	c := coverage{Analysis: a, array: v, loop: loop}
	_, covered := c.block(loop.Body, nil)
	return covered && a.AssignedIn(v, loop)
}

// box is some elements: in each dimension, those from one formula to another.
type box [][2]formula.Expr

type coverage struct {
	*Analysis
	array *tree.Var
	loop  *tree.Do
}

// block returns the boxes that are certainly written after it, and whether its reads were.
func (c coverage) block(body []tree.Stmt, written []box) (_ []box, covered bool) {
	covered = true
	for _, s := range body {
		tree.EachRead(s, func(ref *tree.Ref, _ int) {
			covered = covered && (ref.Var != c.array || c.holds(written, pointOf(ref), c.sites[s].Loop))
		})
		switch s := s.(type) {
		case *tree.Assign:
			if s.Target.Var == c.array && c.steady(s.Target.Index...) {
				written = append(slices.Clip(written), pointOf(s.Target))
			}
		case *tree.Do:
			after, inside := c.inner(s, written)
			written, covered = after, covered && inside
		default:
			for _, block := range tree.Blocks(s) {
				_, inside := c.block(*block, written)
				covered = covered && inside
			}
		}
	}
	return written, covered
}

func (c coverage) steady(formulas ...formula.Expr) bool {
	return !slices.ContainsFunc(formulas, func(f formula.Expr) bool {
		return slices.ContainsFunc(c.program.Inputs(f), func(v *tree.Var) bool { return c.AssignedIn(v, c.loop) })
	})
}

func pointOf(ref *tree.Ref) (point box) {
	for _, index := range ref.Index {
		point = append(point, [2]formula.Expr{index, index})
	}
	return point
}

// inner lets each iteration of a loop count on what the earlier ones have written.
func (c coverage) inner(loop *tree.Do, written []box) (_ []box, covered bool) {
	r, inside := loop.Range, written
	if loop.Index != nil && !loop.Left && r.Step.Constant() && r.Step.Const*r.Step.Const == 1 && c.steady(r.First, r.Last) {
		each, _ := c.block(loop.Body, nil)
		previous := formula.Index(r.Slot, r.Depth, formula.Everything).Sub(r.Step)
		for _, b := range each {
			if all, exact := b.swept(loop, r.First, r.Last); exact {
				sofar, _ := b.swept(loop, r.First, previous)
				written, inside = append(slices.Clip(written), all), append(slices.Clip(inside), sofar)
			}
		}
	}
	_, covered = c.block(loop.Body, inside)
	return written, covered
}

// swept is a box as the index goes from one value to another. It is exact if that moves one dimension, a step at a time.
func (b box) swept(loop *tree.Do, first, last formula.Expr) (all box, exact bool) {
	if loop.Range.Step.Bounds().High < 0 {
		first, last = last, first
	}
	moved := 0
	exact = true
	for _, ends := range b {
		for end := range ends {
			slope, linear := ends[end].Slope(loop.Depth)
			ends[end] = ends[end].At(loop.Depth, map[bool]formula.Expr{true: first, false: last}[(slope > 0) == (end == 0)])
			if exact = exact && linear && slope*slope <= 1; slope != 0 {
				moved++
			} else if !linear {
				return nil, false
			}
		}
		all = append(all, ends)
	}
	return all, exact && moved == 2 && slices.ContainsFunc(b, func(ends [2]formula.Expr) bool {
		return ends[0].Mentions(loop.Depth) && ends[0].Key() == ends[1].Key()
	})
}

// holds reports whether the written boxes cover one that is read, in every iteration of the loops around it.
func (c coverage) holds(written []box, read box, around *tree.Do) bool {
	if slices.ContainsFunc(read, func(ends [2]formula.Expr) bool { return !c.steady(ends[:]...) }) {
		return false
	}
	atMost := func(x, y formula.Expr) bool { return c.least(y.Sub(x), around) >= 0 }
	for along := range read {
		// Boxes that follow each other along one dimension add up.
		var reach []formula.Expr
		for _, b := range written {
			spans := true
			for dim, ends := range b {
				spans = spans && (dim == along || atMost(ends[0], read[dim][0]) && atMost(read[dim][1], ends[1]))
			}
			if spans {
				reach = append(reach, b[along][:]...)
			}
		}
		if joinedSpan(reach, read[along], atMost) {
			return true
		}
	}
	return false
}

// joinedSpan reports whether one range, or two that touch, hold the wanted one. The ranges come as low and high in turn.
func joinedSpan(ranges []formula.Expr, wanted [2]formula.Expr, atMost func(x, y formula.Expr) bool) bool {
	for low := range slices.Chunk(ranges, 2) {
		for high := range slices.Chunk(ranges, 2) {
			if atMost(low[0], wanted[0]) && atMost(wanted[1], high[1]) && (&low[0] == &high[0] || atMost(high[0], low[1].Plus(1))) {
				return true
			}
		}
	}
	return false
}

// least is a lower bound of a formula, within some loops.
func (c coverage) least(f formula.Expr, around *tree.Do) int64 {
	for loop := around; loop != nil && loop != c.loop; loop = loop.Outer {
		if loop.Index == nil || !c.steady(loop.Range.Bounds()...) {
			continue
		}
		slope, linear := f.Slope(loop.Depth)
		if step := loop.Range.Step.Bounds(); linear && slope != 0 && (step.Low > 0 || step.High < 0) {
			f = f.At(loop.Depth, map[bool]formula.Expr{true: loop.Range.First, false: loop.Range.Last}[(slope > 0) == (step.Low > 0)])
		}
	}
	return f.Bounds().Low
}
