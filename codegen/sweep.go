package codegen

import (
	"fmt"
	"maps"
	"slices"

	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/space"
	"distsim/internal/spmd"
	"distsim/internal/tree"
)

// widestReach is how far from its point a stencil may read.
const widestReach = 64

const noBox = "it does not assign a box of elements, one at each point"

func firstTarget(loop *tree.Do) (target *tree.Ref) {
	tree.Inspect(loop.Body, func(s tree.Stmt) {
		if a, ok := s.(*tree.Assign); ok && target == nil && a.Target.Var.Rank() > 0 {
			target = a.Target
		}
	})
	return target
}

// sweepOf returns nil unless the loop moves along an array that it assigns.
func sweepOf(p *spmd.Program, nest *spmd.Loop) *spmd.Sweep {
	s, target := &spmd.Sweep{Nest: nest, Doubtful: map[*tree.If]bool{}, Assigned: map[*tree.Var]bool{}}, firstTarget(nest.Do)
	byDim := map[int]*tree.Do{}
	for loop := nest; target != nil && loop != nil; {
		dim := axisOf(loop.Do, target, nest.Do.Depth)
		if dim < 0 {
			break
		}
		if byDim[dim], s.Body, loop = loop.Do, loop.Body, nil; len(s.Body) == 1 {
			loop, _ = s.Body[0].(*spmd.Loop)
		}
	}
	if len(byDim) == 0 {
		return nil
	}
	for _, dim := range slices.Sorted(maps.Keys(byDim)) {
		s.Loops, s.Shifts = append(s.Loops, byDim[dim]), append(s.Shifts, target.Index[dim].At(byDim[dim].Depth, formula.Expr{}))
	}
	tree.Inspect([]tree.Stmt{nest.Do}, func(stmt tree.Stmt) {
		if v := assignedBy(stmt); v != nil {
			s.Assigned[v] = true
		}
	})
	e := &examiner{Program: p, Sweep: s}
	for axis, loop := range s.Loops {
		e.requireLoop(loop)
		e.require(e.steady(s.Shifts[axis]), "data decides which element it assigns")
	}
	e.block(s.Body, space.Nest{}, map[*tree.Var]bool{}, true)
	e.requireIndependent()
	return s
}

func inside(e formula.Expr, depth int) []int {
	return slices.DeleteFunc(slices.Clone(e.Depths()), func(d int) bool { return d < depth })
}

// axisOf finds the subscript that steps with a loop alone, whose bounds the nest from a depth on leaves as they are. It is -1 if there is none.
func axisOf(loop *tree.Do, target *tree.Ref, depth int) int {
	if step := loop.Range.Step; loop.Index == nil || !step.Constant() || step.Const*step.Const != 1 || len(inside(loop.Range.First, depth))+len(inside(loop.Range.Last, depth)) > 0 {
		return -1
	}
	return slices.IndexFunc(target.Index, func(subscript formula.Expr) bool {
		slope, linear := subscript.Slope(loop.Depth)
		return linear && slope == 1 && len(inside(subscript, depth)) == 1
	})
}

// examiner goes through what a point runs, and keeps the first flaw.
type examiner struct {
	*spmd.Program
	*spmd.Sweep
}

func (e *examiner) require(holds bool, format string, args ...any) {
	if !holds && e.Flaw == "" {
		e.Flaw = fmt.Sprintf(format, args...)
	}
}

// steady reports whether a formula depends only on loop indices, and on scalars that the sweep leaves alone.
func (e *examiner) steady(f formula.Expr) bool {
	return !f.Contains(isOpaque) && !slices.ContainsFunc(e.Source.Inputs(f), func(v *tree.Var) bool { return e.Assigned[v] })
}

func (e *examiner) requireLoop(loop *tree.Do) {
	if e.require(loop.Index != nil && !loop.Left, "a jump can leave it"); loop.Index != nil {
		e.require(tree.Elements(loop) == nil && !slices.ContainsFunc(loop.Range.Bounds(), func(f formula.Expr) bool { return !e.steady(f) }), "data decides the bounds on line %d", loop.At.Line())
		e.require(!loop.Outlives, "its index %s is read after its loop", loop.Index.Name)
	}
}

// block adds to set the scalars that it certainly assigns.
func (e *examiner) block(body []spmd.Node, nest space.Nest, set map[*tree.Var]bool, certain bool) {
	for _, n := range body {
		switch n := n.(type) {
		case *spmd.Compute:
			e.statement(&n.Action, nest, set)
			if set[n.Assign.Target.Var] = true; n.Assign.Target.Var.Rank() > 0 {
				e.add(spmd.Access{Ref: n.Assign.Target, Writes: true, Certain: certain}, nest)
			}
		case *spmd.Branch:
			e.branch(n, nest, set)
		case *spmd.Loop:
			if e.requireLoop(n.Do); n.Do.Index != nil {
				e.statement(&n.Action, nest, set)
				e.block(n.Body, nest.Around(n.Do.Range), maps.Clone(set), false)
			}
		case *spmd.Jump:
			e.require(false, "a jump can leave it")
		default:
			e.require(false, "it has input or output")
		}
	}
}

func (e *examiner) branch(n *spmd.Branch, nest space.Nest, set map[*tree.Var]bool) {
	e.statement(&n.Action, nest, set)
	then, otherwise, thenSet, elseSet := nest, nest, maps.Clone(set), maps.Clone(set)
	if n.If.Taped || !e.steady(n.If.Test) {
		e.Doubtful[n.If] = true
	} else {
		then, otherwise = nest.Where(n.If.Test), nest.Where(formula.Not(n.If.Test))
	}
	e.block(n.Then, then, thenSet, false)
	e.block(n.Else, otherwise, elseSet, false)
	for v := range thenSet {
		if elseSet[v] {
			set[v] = true
		}
	}
}

func (e *examiner) statement(a *spmd.Action, nest space.Nest, set map[*tree.Var]bool) {
	e.Duties = append(e.Duties, spmd.Duty{Action: a, Nest: nest})
	tree.EachRead(a.Statement, func(ref *tree.Ref, _ int) {
		if ref.Var.Rank() == 0 {
			e.require(ref.Loop != nil || set[ref.Var] || !e.Assigned[ref.Var], "it carries %s from one point to the next", ref.Var.Name)
		} else if !ref.Var.Parameter {
			e.add(spmd.Access{Ref: ref}, nest)
		}
	})
}

func (e *examiner) add(a spmd.Access, nest space.Nest) {
	for _, subscript := range a.Index {
		e.require(e.steady(subscript), "data decides where %s is", tree.AsWritten(a.Ref))
		r := spmd.Reach{Axis: -1, Offsets: subscript.Bounds(), Fixed: len(inside(subscript, e.Nest.Do.Depth)) == 0}
		for axis, loop := range e.Loops {
			if e.Flaw == "" && follows(subscript, loop.Depth, nest) {
				point := formula.Index(loop.Range.Slot, loop.Depth, formula.Everything).Add(e.Shifts[axis])
				offsets := e.extremes(subscript.Sub(point), nest)
				near := r.Axis < 0 && offsets.Low >= -widestReach && offsets.High <= widestReach
				e.require(near || !a.Writes, noBox)
				e.require(near, "%s is not near the element that it assigns", tree.AsWritten(a.Ref))
				r = spmd.Reach{Axis: axis, Offsets: offsets}
			}
		}
		a.Dims, a.Certain = append(a.Dims, r), a.Certain && r.Axis >= 0
	}
	e.Accesses = append(e.Accesses, a)
}

// follows reports whether a subscript moves with a loop, itself or through the bounds of loops inside.
func follows(subscript formula.Expr, depth int, nest space.Nest) bool {
	return subscript.Mentions(depth) || slices.ContainsFunc(nest.Loops, func(loop space.Loop) bool {
		return subscript.Mentions(loop.Depth) && slices.ContainsFunc(loop.Bounds(), func(bound formula.Expr) bool { return follows(bound, depth, nest) })
	})
}

// extremes are exact where all the bounds are known, which tells how far a subscript with min or max strays.
func (e *examiner) extremes(offset formula.Expr, inner space.Nest) formula.Interval {
	var nest space.Nest
	for _, loop := range slices.SortedFunc(slices.Values(e.Loops), func(a, b *tree.Do) int { return a.Depth - b.Depth }) {
		nest = nest.Around(loop.Range)
	}
	nest.Loops = append(nest.Loops, inner.Loops...)
	if offset.Constant() || slices.ContainsFunc(append(nest.Formulas(), offset), func(f formula.Expr) bool {
		return f.Contains(func(a *formula.Atom) bool { return a.Op == formula.OpVariable && a.Depth() < e.Nest.Do.Depth })
	}) {
		return offset.Bounds()
	}
	bounds := offset.Bounds()
	fortran.Attempt(func() {
		env := &formula.Env{Slots: make([]int64, len(e.Source.Vars)), Lenient: true}
		if space.NewCounter(nest, formula.Expr{}).Points(env) > 0 {
			bounds, _ = space.Extremes(env, nest, offset)
		}
	})
	return bounds
}

// requireIndependent lets a point touch an array that is assigned only at the point itself.
func (e *examiner) requireIndependent() {
	for _, a := range e.Accesses {
		axes := map[int]bool{}
		for _, r := range a.Dims {
			if r.Axis >= 0 && r.Offsets == (formula.Interval{}) {
				axes[r.Axis] = true
			}
		}
		if own := len(axes) == len(e.Loops) && !a.Strays(); a.Writes {
			e.require(own, noBox)
		} else {
			e.require(own || !slices.ContainsFunc(e.Accesses, a.Meets), "%s may read what another point assigns", tree.AsWritten(a.Ref))
		}
		e.require(!e.Assigned[a.Var] || !slices.ContainsFunc(e.Accesses, a.Crosses), "it goes through %s in two ways", a.Var.Name)
	}
}
