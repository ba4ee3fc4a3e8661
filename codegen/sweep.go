package codegen

import (
	"fmt"
	"maps"
	"slices"

	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/space"
	"distsim/ir"
)

// widestReach is how far from its point a stencil may read.
const widestReach = 64

const noBox = "it does not assign a box of elements, one at each point"

// Sweep is a nest that computes each point of a box on its own. A point has the
// subscripts of the first element that is assigned, without those that no loop of the box moves.
type Sweep struct {
	Nest *Loop
	// Loops are by axis, and a point's coordinate is its loop's index plus the shift.
	Loops  []*ir.Do
	Shifts []formula.Expr
	// Body is what one point runs, and Duties the same as a flat list.
	Body   []Node
	Duties []Duty
	// Doubtful are the branches that data decides. Both their sides are paid for.
	Doubtful map[*ir.If]bool

	accesses []access
	assigned map[*ir.Var]bool // arrays, scalars and indices
	// flaw completes "it is no stencil, since", or is "".
	flaw string
}

// Duty is a statement, and the loops and conditions around it within one point.
type Duty struct {
	*Action
	Nest space.Nest
}

// access is a reference, by where it lies from the point.
type access struct {
	*ir.Ref
	dims []reach
	// A certain access assigns its one element at every point.
	writes, certain bool
}

// reach is along an axis of the box, or else it has the subscript's own values.
type reach struct {
	axis    int // or -1
	offsets formula.Interval
	// fixed means that the subscript is the same throughout the sweep.
	fixed bool
}

func firstTarget(loop *ir.Do) (target *ir.Ref) {
	ir.Inspect(loop.Body, func(s ir.Stmt) {
		if a, ok := s.(*ir.Assign); ok && target == nil && a.Target.Var.Rank() > 0 {
			target = a.Target
		}
	})
	return target
}

// sweepOf returns nil unless the loop moves along an array that it assigns.
func (p *Program) sweepOf(nest *Loop) *Sweep {
	s, target := &Sweep{Nest: nest, Doubtful: map[*ir.If]bool{}, assigned: map[*ir.Var]bool{}}, firstTarget(nest.Do)
	byDim := map[int]*ir.Do{}
	for loop := nest; target != nil && loop != nil; {
		dim := axisOf(loop.Do, target, nest.Do.Depth)
		if dim < 0 {
			break
		}
		if byDim[dim], s.Body, loop = loop.Do, loop.Body, nil; len(s.Body) == 1 {
			loop, _ = s.Body[0].(*Loop)
		}
	}
	if len(byDim) == 0 {
		return nil
	}
	for _, dim := range slices.Sorted(maps.Keys(byDim)) {
		s.Loops, s.Shifts = append(s.Loops, byDim[dim]), append(s.Shifts, target.Index[dim].At(byDim[dim].Depth, formula.Expr{}))
	}
	ir.Inspect([]ir.Stmt{nest.Do}, func(stmt ir.Stmt) {
		if v := assignedBy(stmt); v != nil {
			s.assigned[v] = true
		}
	})
	e := &examiner{Program: p, Sweep: s}
	for axis, loop := range s.Loops {
		e.requireLoop(loop)
		e.require(e.steady(s.Shifts[axis]), "data decides which element it assigns")
	}
	e.block(s.Body, space.Nest{}, map[*ir.Var]bool{}, true)
	e.requireIndependent()
	return s
}

func inside(e formula.Expr, depth int) []int {
	return slices.DeleteFunc(slices.Clone(e.Depths()), func(d int) bool { return d < depth })
}

// axisOf finds the subscript that steps with a loop alone, whose bounds the nest from a depth on leaves as they are. It is -1 if there is none.
func axisOf(loop *ir.Do, target *ir.Ref, depth int) int {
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
	*Program
	*Sweep
}

func (e *examiner) require(holds bool, format string, args ...any) {
	if !holds && e.flaw == "" {
		e.flaw = fmt.Sprintf(format, args...)
	}
}

// steady reports whether a formula depends only on loop indices, and on scalars that the sweep leaves alone.
func (e *examiner) steady(f formula.Expr) bool {
	return !f.Contains(isOpaque) && !slices.ContainsFunc(e.Source.Inputs(f), func(v *ir.Var) bool { return e.assigned[v] })
}

func (e *examiner) requireLoop(loop *ir.Do) {
	if e.require(loop.Index != nil && !loop.Left, "a jump can leave it"); loop.Index != nil {
		e.require(ir.Elements(loop) == nil && !slices.ContainsFunc(loop.Range.Bounds(), func(f formula.Expr) bool { return !e.steady(f) }), "data decides the bounds on line %d", loop.At.Line())
		e.require(!loop.Outlives, "its index %s is read after its loop", loop.Index.Name)
	}
}

// block adds to set the scalars that it certainly assigns.
func (e *examiner) block(body []Node, nest space.Nest, set map[*ir.Var]bool, certain bool) {
	for _, n := range body {
		switch n := n.(type) {
		case *Compute:
			e.statement(&n.Action, nest, set)
			if set[n.Assign.Target.Var] = true; n.Assign.Target.Var.Rank() > 0 {
				e.add(access{Ref: n.Assign.Target, writes: true, certain: certain}, nest)
			}
		case *Branch:
			e.branch(n, nest, set)
		case *Loop:
			if e.requireLoop(n.Do); n.Do.Index != nil {
				e.statement(&n.Action, nest, set)
				e.block(n.Body, nest.Around(n.Do.Range), maps.Clone(set), false)
			}
		case *Jump:
			e.require(false, "a jump can leave it")
		default:
			e.require(false, "it has input or output")
		}
	}
}

func (e *examiner) branch(n *Branch, nest space.Nest, set map[*ir.Var]bool) {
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

func (e *examiner) statement(a *Action, nest space.Nest, set map[*ir.Var]bool) {
	e.Duties = append(e.Duties, Duty{a, nest})
	ir.EachRead(a.Statement, func(ref *ir.Ref, _ int) {
		if ref.Var.Rank() == 0 {
			e.require(ref.Loop != nil || set[ref.Var] || !e.assigned[ref.Var], "it carries %s from one point to the next", ref.Var.Name)
		} else if !ref.Var.Parameter {
			e.add(access{Ref: ref}, nest)
		}
	})
}

func (e *examiner) add(a access, nest space.Nest) {
	for _, subscript := range a.Index {
		e.require(e.steady(subscript), "data decides where %s is", ir.AsWritten(a.Ref))
		r := reach{axis: -1, offsets: subscript.Bounds(), fixed: len(inside(subscript, e.Nest.Do.Depth)) == 0}
		for axis, loop := range e.Loops {
			if e.flaw == "" && follows(subscript, loop.Depth, nest) {
				point := formula.Index(loop.Range.Slot, loop.Depth, formula.Everything).Add(e.Shifts[axis])
				offsets := e.extremes(subscript.Sub(point), nest)
				near := r.axis < 0 && offsets.Low >= -widestReach && offsets.High <= widestReach
				e.require(near || !a.writes, noBox)
				e.require(near, "%s is not near the element that it assigns", ir.AsWritten(a.Ref))
				r = reach{axis: axis, offsets: offsets}
			}
		}
		a.dims, a.certain = append(a.dims, r), a.certain && r.axis >= 0
	}
	e.accesses = append(e.accesses, a)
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
	for _, loop := range slices.SortedFunc(slices.Values(e.Loops), func(a, b *ir.Do) int { return a.Depth - b.Depth }) {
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
		env, points := &formula.Env{Slots: make([]int64, len(e.Source.Vars)), Lenient: true}, false
		space.NewCounter(nest, formula.Expr{}).Count(env, func(t space.Tally) { points = points || t.Points > 0 })
		if points {
			bounds, _ = space.Extremes(env, nest, offset)
		}
	})
	return bounds
}

// requireIndependent lets a point touch an array that is assigned only at the point itself.
func (e *examiner) requireIndependent() {
	for _, a := range e.accesses {
		axes := map[int]bool{}
		for _, r := range a.dims {
			if r.axis >= 0 && r.offsets == (formula.Interval{}) {
				axes[r.axis] = true
			}
		}
		if own := len(axes) == len(e.Loops) && !a.strays(); a.writes {
			e.require(own, noBox)
		} else {
			e.require(own || !slices.ContainsFunc(e.accesses, a.meets), "%s may read what another point assigns", ir.AsWritten(a.Ref))
		}
		e.require(!e.assigned[a.Var] || !slices.ContainsFunc(e.accesses, a.crosses), "it goes through %s in two ways", a.Var.Name)
	}
}

// meets reports whether the other assigns the same array, and no subscript that stays put keeps the two apart.
func (a access) meets(other access) bool {
	if !other.writes || other.Var != a.Var {
		return false
	}
	for dim, r := range a.dims {
		if apart := a.Index[dim].Sub(other.Index[dim]); r.fixed && apart.Constant() && apart.Const != 0 {
			return false
		}
	}
	return true
}

// strays reports whether it is ever away from the point.
func (a access) strays() bool {
	return slices.ContainsFunc(a.dims, func(r reach) bool { return r.axis >= 0 && r.offsets != formula.Interval{} })
}

// crosses reports whether two accesses to one array have different axes in some dimension.
func (a access) crosses(other access) bool {
	return a.Var == other.Var && !slices.EqualFunc(a.dims, other.dims, func(x, y reach) bool { return x.axis == y.axis })
}

// isStencil means that it reads a neighbour, and takes time.
func (s *Sweep) isStencil() bool {
	return slices.ContainsFunc(s.accesses, access.strays) && slices.ContainsFunc(s.Duties, func(d Duty) bool { return !d.Untimed })
}
