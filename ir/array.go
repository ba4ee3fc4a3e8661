package ir

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/parser"
)

// An array assignment becomes the loops over its target, in array element
// order. It must read old values only, so one that could read what it has
// already written is refused.

// triplet is one dimension of a section.
type triplet struct {
	dim               int
	first, last, step Expr
}

// axis is one loop of an array assignment.
type axis struct {
	triplet // of the target
	loop    *Do
	origin  Expr // the index of the first iteration
}

// sectionOf returns the array and the subscripts of a whole array or a section.
func (b *builder) sectionOf(e parser.Expr) (v *Var, subscripts []parser.Expr, ok bool) {
	s := b.scope[baseName(e)]
	if s == nil || s.Rank() == 0 || s.Inferred {
		return nil, nil, false
	}
	subscripts = slices.Repeat([]parser.Expr{&parser.Range{Node: parser.Node{At: e.Pos()}}}, s.Rank())
	if element, ok := e.(*parser.Apply); ok {
		subscripts = element.Args
	}
	b.requireSubscripts(b.use(s.Name, e.Pos()).Var, len(subscripts), e.Pos())
	return s.Var, subscripts, slices.ContainsFunc(subscripts, isRange)
}

func isRange(e parser.Expr) bool {
	_, ok := e.(*parser.Range)
	return ok
}

func (b *builder) triplet(v *Var, dim int, r *parser.Range) triplet {
	part := func(written parser.Expr, otherwise int64) Expr {
		if written == nil {
			return integerLiteral(otherwise, r.At)
		}
		return b.integer(written, "a subscript")
	}
	return triplet{dim, part(r.Low, v.Dims[dim].Low), part(r.High, v.Dims[dim].High), part(r.Step, 1)}
}

// triplets lowers the ranges of a section in an array assignment.
func (b *builder) triplets(v *Var, subscripts []parser.Expr) (triplets []triplet) {
	for dim, subscript := range subscripts {
		r, ok := subscript.(*parser.Range)
		if !ok {
			continue
		}
		t := b.triplet(v, dim, r)
		for _, part := range []Expr{t.first, t.last, t.step} {
			EachRef(part, func(ref *Ref, _ int) {
				if ref.Var.Rank() > 0 {
					diag.Raise(diag.Errorf(ref.At, "distsim reads no array element in the bounds of an array assignment").Hint("assign it to a scalar first"))
				}
			})
		}
		if step, constant := ValueOf(t.step); constant {
			requireStep(step.Int(), t.step.Pos())
		}
		triplets = append(triplets, t)
	}
	return triplets
}

func (t triplet) extent() (int64, bool) {
	first, firstKnown := ValueOf(t.first)
	last, lastKnown := ValueOf(t.last)
	step, stepKnown := ValueOf(t.step)
	if !firstKnown || !lastKnown || !stepKnown {
		return 0, false
	}
	return formula.Trips(first.Int(), last.Int(), step.Int()), true
}

func isConstant(e Expr, n int64) bool {
	value, constant := ValueOf(e)
	return constant && value.Int() == n
}

func grouped(e Expr) Expr {
	if op, ok := e.(*Op); ok && op.Form == Operator {
		return identity(Parentheses, "", e.Pos(), e)
	}
	return e
}

func (b *builder) arrayAssign(s *parser.Assign, v *Var, subscripts []parser.Expr) Stmt {
	if v.Parameter {
		diag.Raise(unchangeable(v, s.At))
	}
	v.Assigned = true
	var axes []axis
	for _, t := range b.triplets(v, subscripts) {
		a := axis{t, &Do{Node: s.Node, Index: b.temporary("i", fortran.DefaultInteger, s.At), First: t.first, Last: t.last}, t.first}
		if !isConstant(t.step, 1) {
			// The loop counts from 1, so that other strides stay linear in it.
			span := operator("+", s.At, operator("-", s.At, t.last, grouped(t.first)), grouped(t.step))
			a.origin = integerLiteral(1, s.At)
			a.loop.First, a.loop.Last = a.origin, operator("/", s.At, grouped(span), grouped(t.step))
		}
		axes = append(axes, a)
	}
	return b.nestOver(axes, func() Stmt {
		a := &Assign{Node: s.Node}
		b.within(context{axes: axes}, func() {
			a.Target = b.sectionElement(v, subscripts, s.At)
			a.Value, a.Flops = b.counted(s.Value)
		})
		a.Value = convert(a.Value, v.Type)
		b.requireUnset(reference(v, s.At, nil))
		requireOldValues(a, axes)
		return a
	})
}

func (b *builder) nestOver(axes []axis, body func() Stmt) Stmt {
	if len(axes) == 0 {
		return body()
	}
	loop := axes[len(axes)-1].loop
	b.inside(loop, func() { loop.Body = []Stmt{b.nestOver(axes[:len(axes)-1], body)} })
	return loop
}

// sectionElement is the element of a section that the current iteration means.
func (b *builder) sectionElement(v *Var, subscripts []parser.Expr, at diag.Pos) *Ref {
	axes, triplets, lowered := b.context.axes, b.triplets(v, subscripts), make([]Expr, len(subscripts))
	if len(triplets) != len(axes) {
		diag.Raise(diag.Errorf(at, "this has %s, and the target has %d", diag.Count(len(triplets), "dimension"), len(axes)).Hint("give both sides one shape"))
	}
	for k, t := range triplets {
		own, known := t.extent()
		if target, targetKnown := axes[k].extent(); known && targetKnown && own != target {
			diag.Raise(diag.Errorf(at, "this has %d elements along its dimension %d, and the target has %d", own, k+1, target).Hint("give both sides one shape"))
		}
		lowered[t.dim] = axes[k].subscript(t, at)
	}
	for dim, subscript := range subscripts {
		if lowered[dim] == nil {
			lowered[dim] = b.integer(subscript, "a subscript")
		}
	}
	return reference(v, at, lowered)
}

// subscript is first + (index - origin) * step.
func (a axis) subscript(t triplet, at diag.Pos) Expr {
	index := reference(a.loop.Index, at, nil)
	index.Loop, index.variable = a.loop, false
	if isConstant(t.step, 1) && Format(t.first) == Format(a.origin) {
		return index
	}
	distance := operator("-", at, index, grouped(a.origin))
	if !isConstant(t.step, 1) {
		distance = operator("*", at, grouped(distance), grouped(t.step))
	}
	return operator("+", at, distance, grouped(t.first))
}

// requireOldValues accepts a read of the target's array only in step with the target.
func requireOldValues(a *Assign, axes []axis) {
	EachRead(a, func(ref *Ref, _ int) {
		if ref.Var == a.Target.Var && slices.ContainsFunc(axes, func(x axis) bool {
			return Format(ref.Subscripts[x.dim]) != Format(a.Target.Subscripts[x.dim])
		}) {
			diag.Raise(diag.Errorf(ref.At, "distsim reads no array assignment that reads other elements of its own target").
				Hint("copy what it reads of %s to another variable first", ref.Var.Name))
		}
	})
}
