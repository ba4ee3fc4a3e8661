package codegen

import (
	"cmp"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/spmd"
	"distsim/internal/tree"
)

// gathering is a reduction while those who take part are being settled.
type gathering struct {
	*spmd.Reduction
	anchor  spmd.Holders
	anchors int // how many accumulations it has
	crew    crew
}

// indexMentions numbers the statements that mention each variable.
func (l *lowerer) indexMentions() {
	tree.Inspect(l.Source.Body, func(s tree.Stmt) {
		note := func(v *tree.Var) {
			if list := l.mentions[v]; len(list) == 0 || list[len(list)-1] != s {
				l.mentions[v] = append(list, s)
			}
		}
		if loop, ok := s.(*tree.Do); ok {
			note(loop.Index)
		}
		for _, e := range s.Exprs() {
			tree.EachRef(e, func(ref *tree.Ref, _ int) { note(ref.Var) })
			tree.EachName(e, note)
		}
	})
}

func (l *lowerer) mentioning(v *tree.Var, start, end int) []tree.Stmt {
	place := func(number int) int {
		i, _ := slices.BinarySearchFunc(l.mentions[v], number, func(s tree.Stmt, n int) int { return l.Site(s).Start - n })
		return i
	}
	return l.mentions[v][place(start):place(end)]
}

func (l *lowerer) mentionsIn(v *tree.Var, start, end int) int {
	return len(l.mentioning(v, start, end))
}

// widest is the outermost loop around a statement in which only such statements mention some variables, or nil.
func (l *lowerer) widest(s tree.Stmt, vars []*tree.Var, allowed func(tree.Stmt) bool) (widest *tree.Do) {
	for loop := l.Site(s).Loop; loop != nil && !jumpsBeyond(loop); loop = loop.Outer {
		for _, v := range vars {
			if slices.ContainsFunc(l.mentioning(v, l.Site(loop).Start, l.Site(loop).End), func(other tree.Stmt) bool { return !allowed(other) }) {
				return widest
			}
		}
		widest = loop
	}
	return widest
}

func jumpsBeyond(loop *tree.Do) (found bool) {
	if loop.Left {
		tree.Inspect(loop.Body, func(s tree.Stmt) {
			jump, ok := s.(*tree.Jump)
			found = found || ok && jump.Beyond(loop)
		})
	}
	return found
}

// gridSize tells whether a grid has all the processors.
type gridSize bool

const (
	fullGrid  gridSize = true
	smallGrid gridSize = false
)

// anchorIn picks the element of a statement, on a grid of that size, whose holders had best carry it out, or returns nil.
func (l *lowerer) anchorIn(s tree.Stmt, size gridSize) (anchor *tree.Ref) {
	var reach int
	tree.EachRead(s, func(ref *tree.Ref, _ int) {
		if ref.Var.Rank() == 0 {
			return
		}
		h := l.holders(ref)
		if claims := l.claimsOf(h); claims != nil && len(claims) == len(axesOf(h.Mapping.Cuts))+len(l.gridOf(h)) &&
			gridSize(h.Mapping.Span == l.Layout.Processors) == size && (anchor == nil || len(depthsOf(ref)) > reach) {
			anchor, reach = ref, len(depthsOf(ref))
		}
	})
	return anchor
}

func depthsOf(ref *tree.Ref) (depths []int) {
	for _, index := range ref.Index {
		depths = append(depths, index.Depths()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(depths)))
}

// anchorNear also looks at the rest of the innermost loop, for an accumulation of a temporary.
func (l *lowerer) anchorNear(s tree.Stmt, size gridSize) (anchor *tree.Ref) {
	if anchor = l.anchorIn(s, size); anchor != nil {
		return anchor
	}
	loop := l.Site(s).Loop
	tree.Inspect(loop.Body, func(other tree.Stmt) {
		found := l.anchorIn(other, size)
		if a, ok := other.(*tree.Assign); ok && a.Target.Var.Rank() > 0 && found == nil {
			found = l.anchorIn(&tree.Put{Value: a.Target}, size)
		}
		if found == nil || anchor != nil || l.Site(other).Loop != loop {
			return
		}
		if team := l.claimsOf(l.holders(found)); !slices.ContainsFunc(team, func(c claim) bool {
			return !c.sure || c.dependsOn(func(ref *tree.Ref) bool { return ref.Loop == nil })
		}) {
			anchor = l.homeOf(team).Ref
		}
	})
	return anchor
}

// findReductions looks for accumulations into scalars. Arrays have been split beforehand.
func (l *lowerer) findReductions(body []tree.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *tree.Assign:
			l.findAccumulation(s)
		case *tree.If:
			if !l.findExtreme(s) {
				l.findReductions(slices.Concat(s.Then, s.Else))
			}
		case *tree.Do:
			l.findReductions(s.Body)
		}
	}
}

func (l *lowerer) findAccumulation(a *tree.Assign) {
	v, how := a.Target.Var, tree.AccumulationOf(a)
	if v.Rank() > 0 || how == "" || l.reducing[a] != nil {
		return
	}
	loop := l.widest(a, []*tree.Var{v}, func(s tree.Stmt) bool {
		other, ok := s.(*tree.Assign)
		return ok && other.Target.Var == v && tree.AccumulationOf(other) == how && other.Timed() == a.Timed()
	})
	if loop != nil {
		l.reduce(&spmd.Reduction{At: a.At, How: how, Vars: []*tree.Var{v}, Untimed: !a.Timed()}, loop, l.mentioning(v, l.Site(loop).Start, l.Site(loop).End))
	}
}

func (l *lowerer) findExtreme(branch *tree.If) bool {
	x := cmp.Or(tree.ExtremeOf(branch), tree.LastOf(branch))
	if x == nil {
		return false
	}
	r := &spmd.Reduction{At: branch.At, How: x.How, Vars: append([]*tree.Var{x.Best}, x.Companions...), Latest: x.Latest, Untimed: !branch.Timed()}
	loop := l.widest(branch, r.Vars, func(s tree.Stmt) bool { return s == tree.Stmt(branch) || slices.Contains(branch.Then, s) })
	if loop == nil {
		return false
	}
	for inner := l.Site(branch).Loop; (x.Companions != nil || x.How == tree.Last) && inner != loop.Outer; inner = inner.Outer {
		if inner.Index == nil || !inner.Range.Step.Constant() || inner.Index.Type.Kind > 4 {
			return false
		}
		r.Order = slices.Insert(r.Order, 0, inner)
	}
	if l.reduce(r, loop, []tree.Stmt{branch}); l.reducing[branch] == nil {
		return false
	}
	for _, s := range branch.Then {
		l.reducing[s], l.anchors[s] = r, l.anchors[branch]
	}
	if !l.sealed(branch) {
		for _, s := range append([]tree.Stmt{branch}, branch.Then...) {
			delete(l.reducing, s)
			delete(l.anchors, s)
		}
		l.reductions[loop] = l.reductions[loop][:len(l.reductions[loop])-1]
	}
	return l.reducing[branch] != nil
}

// reduce enters a reduction, if its accumulations are all on one grid.
func (l *lowerer) reduce(r *spmd.Reduction, loop *tree.Do, accumulations []tree.Stmt) {
	anchors := make([]spmd.Holders, len(accumulations))
	for i, s := range accumulations {
		anchor := cmp.Or(l.anchorNear(s, fullGrid), l.anchorNear(s, smallGrid))
		if anchor == nil {
			return
		}
		anchors[i] = l.holders(anchor)
		own, first := anchors[i].Mapping, anchors[0].Mapping
		if axes := axesOf(own.Cuts); own.Span != first.Span || !slices.Equal(axes, axesOf(first.Cuts)) || axes != nil && l.KeepOrder && r.How.Rounds(r.Vars[0].Type) {
			return
		}
	}
	for i, s := range accumulations {
		l.reducing[s], l.anchors[s] = r, anchors[i]
	}
	l.reductions[loop] = append(l.reductions[loop], &gathering{Reduction: r, anchor: anchors[0], anchors: len(anchors)})
}

// reductionsOf settles who takes part in a loop's reductions: only those who use the result, if the operands lie with them.
func (s *sharer) reductionsOf(loop *tree.Do, after demands) []*gathering {
	for _, r := range s.reductions[loop] {
		r.crew = nil
		if r.anchors == 1 && r.Vars[0].Rank() == 0 {
			r.crew = s.claimsOf(r.anchor).without(func(c claim) bool {
				return !c.sure || c.dependsOn(func(ref *tree.Ref) bool { return s.AssignedIn(ref.Var, loop) }) ||
					slices.ContainsFunc(r.Vars, func(v *tree.Var) bool { users, live := after[v]; return live && !users.has(c.Own) })
			})
		}
		for _, v := range r.Vars {
			delete(after, v)
		}
	}
	return s.reductions[loop]
}

// around puts a loop's reductions and last values around it.
func (l *lowerer) around(loop *spmd.Loop) []spmd.Node {
	nodes := []spmd.Node{loop}
	var spreads []spmd.Node
	for _, r := range l.reductions[loop.Do] {
		if r.Group = l.noteTemplate(l.homeOf(r.crew)); r.Vars[0].Rank() == 0 {
			if grid := l.gridOf(r.anchor); grid != nil && len(r.crew) == 0 { // so those outside the grid need the result too
				r.Group = l.noteTemplate(l.homeOf(grid))
				for _, v := range r.Vars {
					spreads = append(spreads, &spmd.Spread{At: r.At, Var: v, From: r.Group, Untimed: r.Untimed})
				}
			}
			r.Axes = slices.DeleteFunc(axesOf(r.anchor.Mapping.Cuts), func(axis dist.Axis) bool {
				return slices.ContainsFunc(r.crew, func(c claim) bool { return c.Axis == axis })
			})
		}
		if len(r.crew) > 0 {
			for _, v := range r.Vars {
				l.Private[v] = true
			}
		}
		if !r.Parted() {
			continue
		}
		if nodes = slices.Concat([]spmd.Node{&spmd.Begin{Reduction: r.Reduction}}, nodes, []spmd.Node{&spmd.Combine{Reduction: r.Reduction}}); r.How.Rounds(r.Vars[0].Type) {
			reassociate(l.Program, r.At, r.Vars[0])
		}
	}
	for _, last := range l.lastValues[loop.Do] {
		if spread := l.lastOf(last); spread != nil {
			nodes = append(nodes, spread)
		}
	}
	return append(nodes, spreads...)
}

func reassociate(p *spmd.Program, at diag.Pos, v *tree.Var) {
	if !slices.Contains(p.Reassociated, at) {
		p.Reassociated = append(p.Reassociated, at)
	}
	if p.Coarsest == 0 || v.Type.Kind < p.Coarsest {
		p.Coarsest = v.Type.Kind
	}
}
