package ir

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/tree"
)

// An array assignment reads old values only. Where its loops could read what
// they have already written, they read a snapshot instead. That lies with its
// array and takes no time, so the statement still costs one instance per element.

// simultaneous writes the loops around one assignment, which lower returns.
func (b *builder) simultaneous(at diag.Pos, lower func() *tree.Assign) {
	var made *tree.Assign
	nest := b.nested(func() { made = lower() })
	if made != nil {
		b.protect(nest, made, at)
	}
	*b.out = append(*b.out, nest...)
}

// hazards tells which reads of an array may see the writes of a nest.
type hazards struct {
	target *tree.Ref
	moving map[*tree.Var]bool // what the nest assigns
}

func (b *builder) protect(nest []tree.Stmt, made *tree.Assign, at diag.Pos) {
	target := made.Target
	h := hazards{target, map[*tree.Var]bool{}}
	tree.Inspect(nest, func(s tree.Stmt) {
		switch s := s.(type) {
		case *tree.Assign:
			h.moving[s.Target.Var] = true
		case *tree.Do:
			h.moving[s.Index] = true
		}
	})
	var fixed []tree.Expr // the subscripts that all such reads share
	tree.Inspect(nest, func(s tree.Stmt) {
		tree.EachRead(s, func(ref *tree.Ref, _ int) {
			if !h.threatens(ref) {
				return
			}
			if fixed == nil {
				fixed = slices.Clone(ref.Subscripts)
			}
			for dim, subscript := range ref.Subscripts {
				if h.moves(subscript) || tree.Mentions(subscript, tree.IsElement) || !tree.Same(subscript, fixed[dim]) {
					fixed[dim] = nil
				}
			}
		})
	})
	if fixed == nil {
		return
	}
	old := b.snapshot(target.Var, fixed, at)
	tree.Inspect(nest, func(s tree.Stmt) {
		rewrite(s, func(e tree.Expr) tree.Expr {
			if ref, ok := e.(*tree.Ref); ok && h.threatens(ref) {
				ref.Var = old
			}
			return e
		})
	})
	made.Target.Var = target.Var
}

func (h hazards) moves(e tree.Expr) bool {
	return tree.Mentions(e, func(ref *tree.Ref) bool { return h.moving[ref.Var] })
}

func (h hazards) threatens(read *tree.Ref) bool {
	if read.Var != h.target.Var || !tree.IsElement(read) {
		return false
	}
	inStep := true
	for dim, written := range h.target.Subscripts {
		if h.apart(written, read.Subscripts[dim]) {
			return false
		}
		inStep = inStep && (!h.moves(written) || tree.Same(written, read.Subscripts[dim]))
	}
	return !inStep
}

// apart reports whether a subscript that stays put is never the one that is written.
func (h hazards) apart(written, read tree.Expr) bool {
	if h.moves(read) {
		return false
	}
	above := func(a, b tree.Expr) bool {
		gap, known := tree.ValueOf(subtracted(a, b))
		return known && gap.Int() > 0
	}
	lowest, highest := written, written
	if index, ok := written.(*tree.Ref); ok && index.Loop != nil && h.moving[index.Var] && index.Loop.Step == nil {
		lowest, highest = index.Loop.First, index.Loop.Last
	}
	return above(lowest, read) || above(read, highest)
}

// snapshot copies an array. Along a dimension with a fixed subscript, that one is enough.
func (b *builder) snapshot(v *tree.Var, fixed []tree.Expr, at diag.Pos) *tree.Var {
	old := b.temporary(v.Name+"_old", v.Type, at)
	old.Like, old.Dims = v, v.Dims
	index := make([]tree.Expr, v.Rank())
	var over func(dim int)
	over = func(dim int) {
		if dim < 0 {
			b.set(tree.Reference(old, at, slices.Clone(index)), tree.Reference(v, at, slices.Clone(index)))
			return
		}
		var first, last tree.Expr = tree.IntegerLiteral(v.Dims[dim].Low, at), tree.IntegerLiteral(v.Dims[dim].High, at)
		if fixed != nil && fixed[dim] != nil {
			first, last = greater(fixed[dim], first), lesser(fixed[dim], last)
		}
		b.count(at, first, last, func(i tree.Expr) {
			index[dim] = i
			over(dim - 1)
		})
	}
	b.silently(func() { over(v.Rank() - 1) })
	return old
}

// rewrite puts each expression of a statement itself through [mapped].
func rewrite(s tree.Stmt, change func(tree.Expr) tree.Expr) {
	for _, operand := range s.Operands() {
		*operand = tree.Mapped(*operand, change)
	}
	a, ok := s.(*tree.Assign)
	if !ok {
		return
	}
	a.Target, _ = tree.Mapped(a.Target, change).(*tree.Ref)
	if incoming, ok := a.Value.(*tree.Incoming); ok && incoming.Target != nil {
		incoming.Target = a.Target
	}
}
