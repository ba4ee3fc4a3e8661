package ir

import (
	"slices"

	"distsim/internal/diag"
)

// An array assignment reads old values only. Where its loops could read what
// they have already written, they read a snapshot instead. That lies with its
// array and takes no time, so the statement still costs one instance per element.

// simultaneous writes the loops around one assignment, which lower returns.
func (b *builder) simultaneous(at diag.Pos, lower func() *Assign) {
	var made *Assign
	nest := b.nested(func() { made = lower() })
	if made != nil {
		b.protect(nest, made, at)
	}
	*b.out = append(*b.out, nest...)
}

// hazards tells which reads of an array may see the writes of a nest.
type hazards struct {
	target *Ref
	moving map[*Var]bool // what the nest assigns
}

func (b *builder) protect(nest []Stmt, made *Assign, at diag.Pos) {
	target := made.Target
	h := hazards{target, map[*Var]bool{}}
	Inspect(nest, func(s Stmt) {
		switch s := s.(type) {
		case *Assign:
			h.moving[s.Target.Var] = true
		case *Do:
			h.moving[s.Index] = true
		}
	})
	var fixed []Expr // the subscripts that all such reads share
	Inspect(nest, func(s Stmt) {
		EachRead(s, func(ref *Ref, _ int) {
			if !h.threatens(ref) {
				return
			}
			if fixed == nil {
				fixed = slices.Clone(ref.Subscripts)
			}
			for dim, subscript := range ref.Subscripts {
				if h.moves(subscript) || mentions(subscript, isElement) || !same(subscript, fixed[dim]) {
					fixed[dim] = nil
				}
			}
		})
	})
	if fixed == nil {
		return
	}
	old := b.snapshot(target.Var, fixed, at)
	Inspect(nest, func(s Stmt) {
		rewrite(s, func(e Expr) Expr {
			if ref, ok := e.(*Ref); ok && h.threatens(ref) {
				ref.Var = old
			}
			return e
		})
	})
	made.Target.Var = target.Var
}

func (h hazards) moves(e Expr) bool {
	return mentions(e, func(ref *Ref) bool { return h.moving[ref.Var] })
}

func (h hazards) threatens(read *Ref) bool {
	if read.Var != h.target.Var || !isElement(read) {
		return false
	}
	inStep := true
	for dim, written := range h.target.Subscripts {
		if h.apart(written, read.Subscripts[dim]) {
			return false
		}
		inStep = inStep && (!h.moves(written) || same(written, read.Subscripts[dim]))
	}
	return !inStep
}

// apart reports whether a subscript that stays put is never the one that is written.
func (h hazards) apart(written, read Expr) bool {
	if h.moves(read) {
		return false
	}
	above := func(a, b Expr) bool {
		gap, known := ValueOf(subtracted(a, b))
		return known && gap.Int() > 0
	}
	lowest, highest := written, written
	if index, ok := written.(*Ref); ok && index.Loop != nil && h.moving[index.Var] && index.Loop.Step == nil {
		lowest, highest = index.Loop.First, index.Loop.Last
	}
	return above(lowest, read) || above(read, highest)
}

// snapshot copies an array. Along a dimension with a fixed subscript, that one is enough.
func (b *builder) snapshot(v *Var, fixed []Expr, at diag.Pos) *Var {
	old := b.temporary(v.Name+"_old", v.Type, at)
	old.Like, old.Dims = v, v.Dims
	index := make([]Expr, v.Rank())
	var over func(dim int)
	over = func(dim int) {
		if dim < 0 {
			b.set(reference(old, at, slices.Clone(index)), reference(v, at, slices.Clone(index)))
			return
		}
		var first, last Expr = integerLiteral(v.Dims[dim].Low, at), integerLiteral(v.Dims[dim].High, at)
		if fixed != nil && fixed[dim] != nil {
			first, last = greater(fixed[dim], first), lesser(fixed[dim], last)
		}
		b.count(at, first, last, func(i Expr) {
			index[dim] = i
			over(dim - 1)
		})
	}
	b.silently(func() { over(v.Rank() - 1) })
	return old
}

// rewrite puts each expression of a statement itself through [mapped].
func rewrite(s Stmt, change func(Expr) Expr) {
	for _, operand := range s.operands() {
		*operand = mapped(*operand, change)
	}
	a, ok := s.(*Assign)
	if !ok {
		return
	}
	a.Target, _ = mapped(a.Target, change).(*Ref)
	if incoming, ok := a.Value.(*Incoming); ok && incoming.Target != nil {
		incoming.Target = a.Target
	}
}
