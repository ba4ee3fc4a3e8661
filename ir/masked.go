package ir

import (
	"slices"

	"distsim/internal/fortran"
	"distsim/parser"
)

// Each assignment of a where or a forall gets loops of its own, with the masks
// tested inside. A mask is paid for once, and sees the arrays as they were
// when its construct began.

// layer is a where or a forall around an assignment.
type layer struct {
	at        parser.Node
	controls  []parser.LoopControl
	mask      parser.Expr // may be nil for a forall
	holds     bool
	paid      *bool
	snapshots map[*parser.Name]*value
}

func (b *builder) masked(body []parser.Stmt, layers []layer) {
	for _, s := range body {
		switch s := s.(type) {
		case *parser.Assign:
			b.maskedAssign(s, layers)
		case *parser.Where:
			l := b.newLayer(s.Node, s.Condition, slices.Concat(s.Then, s.Else))
			b.masked(s.Then, append(slices.Clip(layers), l))
			l.holds = false
			b.masked(s.Else, append(slices.Clip(layers), l))
		case *parser.Forall:
			l := b.newLayer(s.Node, s.Mask, s.Body)
			l.controls = s.Controls
			b.masked(s.Body, append(slices.Clip(layers), l))
		default:
			refuseUnread(&parser.Unread{Node: parser.Node{At: s.Pos()}, What: "this statement inside a where or a forall", Remedy: "move it out"})
		}
	}
}

func (b *builder) newLayer(at parser.Node, mask parser.Expr, body []parser.Stmt) layer {
	l := layer{at: at, mask: mask, holds: true, paid: new(bool), snapshots: map[*parser.Name]*value{}}
	var assigned []string
	eachAssigned(body, func(name string) { assigned = append(assigned, name) })
	// Nothing tests the mask after the last assignment.
	assigned = assigned[:max(len(assigned)-1, 0)]
	eachName(func(name string) {
		if !slices.Contains(assigned, name) {
			return
		}
		assigned = slices.DeleteFunc(assigned, func(other string) bool { return other == name })
		written := &parser.Name{Node: at, Text: name}
		if current := b.name(written); current.base != nil && current.rank() > 0 {
			old := b.snapshot(current.base, nil, at.At)
			l.snapshots[written] = current.changed(func(e Expr) Expr {
				return mapped(e, func(part Expr) Expr {
					if ref, ok := part.(*Ref); ok && ref.Var == current.base {
						ref.Var = old
					}
					return part
				})
			})
		}
	}, mask)
	return l
}

// testing lowers a part of a layer's test.
func (b *builder) testing(l layer, lower func()) {
	b.within(func(c *context) { c.scope, c.silent = b.innerScope(nil), c.silent || *l.paid }, func() {
		for name, old := range l.snapshots {
			b.scope.bind(name, old)
		}
		lower()
	})
}

// guarded writes a layer's test around some statements.
func (b *builder) guarded(l layer, condition func() Expr, body func()) {
	outer := b.context
	inner := func() { b.within(func(c *context) { c.scope, c.silent = outer.scope, outer.silent }, body) }
	b.testing(l, func() {
		if l.holds {
			b.choose(l.at.At, condition(), inner, func() {})
		} else {
			b.choose(l.at.At, condition(), func() {}, inner)
		}
	})
}

func (b *builder) maskedAssign(s *parser.Assign, layers []layer) {
	b.simultaneous(s.At, func() (made *Assign) {
		b.foralls(layers, func(wheres []layer) { made = b.whereAssign(s, wheres) })
		return made
	})
	for _, l := range layers {
		*l.paid = true
	}
}

// foralls writes the loops of the outer layers, and passes on the wheres inside them.
func (b *builder) foralls(layers []layer, body func(wheres []layer)) {
	if len(layers) == 0 || layers[0].controls == nil {
		body(layers)
		return
	}
	l := layers[0]
	var over func(controls []parser.LoopControl)
	over = func(controls []parser.LoopControl) {
		inner := func() { b.foralls(layers[1:], body) }
		switch last := len(controls) - 1; {
		case last >= 0:
			control := &controls[last]
			loop := &Do{Common: placed(l.at.At), Index: b.temporary(control.Index.Text, fortran.DefaultInteger, control.Index.At)}
			loop.First, loop.Last, loop.Step = b.limits(control)
			b.plainLoop(loop, func(index Expr) {
				b.within(func(c *context) { c.scope, c.forall = b.innerScope(nil), c.forall+1 }, func() {
					b.scope.bind(control.Index, scalar(index))
					over(controls[:last])
				})
			})
		case l.mask != nil:
			b.guarded(l, func() Expr { return b.expr(l.mask) }, inner)
		default:
			inner()
		}
	}
	over(l.controls)
}

func (b *builder) whereAssign(s *parser.Assign, wheres []layer) *Assign {
	target := b.target(s.Target)
	masks := make([]*value, len(wheres))
	for i, l := range wheres {
		b.testing(l, func() { masks[i] = b.value(l.mask) })
		conform(masks[i], target, "the target", startOf(l.mask))
	}
	var source *value
	b.within(func(c *context) {
		if target.rank() == 0 {
			c.home, _ = target.at(nil).(*Ref)
		}
	}, func() { source = b.value(s.Value) })
	conform(source, target, "the target", startOf(s.Value))
	var guard func(depth int, position []Expr, assign func())
	guard = func(depth int, position []Expr, assign func()) {
		if depth == len(wheres) {
			assign()
			return
		}
		b.guarded(wheres[depth], func() Expr { return b.nth(masks[depth], position) }, func() { guard(depth+1, position, assign) })
	}
	return b.elements(target, source, s.At, func(position []Expr, assign func()) { guard(0, position, assign) })
}
