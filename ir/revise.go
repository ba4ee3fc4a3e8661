package ir

import (
	"fmt"
	"slices"

	"distsim/internal/formula"
	"distsim/internal/fortran"
)

// Revision is a copy of a program that is being restructured for one layout.
// It shares the variables, and takes its taped decisions in the same order.
type Revision struct {
	*Program
	twins map[Stmt]Stmt
}

// Revise starts a revision. Its methods take the original's statements.
func (p *Program) Revise() *Revision {
	r := &Revision{Program: new(*p), twins: map[Stmt]Stmt{}}
	r.Vars, r.Body, r.added = slices.Clone(p.Vars), copied(p.Body, r.twins), namer{}
	noteLocality(p.Body, nil, r.twins)
	return r
}

// Finish returns the revised program.
func (r *Revision) Finish() *Program {
	tie(r.Body, nil)
	r.Opaque = nil
	r.addFormulas(false)
	return r.Program
}

// copied copies statements, and notes the twin of each.
func copied(body []Stmt, twins map[Stmt]Stmt) (copies []Stmt) {
	twinOf := func(loop *Do) *Do {
		if twin, ok := twins[loop].(*Do); ok {
			return twin
		}
		return loop
	}
	for _, s := range body {
		twin := shallowCopy(s)
		twins[s] = twin
		rewrite(twin, func(e Expr) Expr {
			switch e := e.(type) {
			case *Ref:
				e.Loop = twinOf(e.Loop)
			case *Incoming:
				return new(*e)
			}
			return e
		})
		for _, block := range Blocks(twin) {
			*block = copied(*block, twins)
		}
		switch twin := twin.(type) {
		case *Do:
			twin.While, _ = twins[twin.While].(*If)
		case *Jump:
			twin.Loop = twinOf(twin.Loop)
		}
		copies = append(copies, twin)
	}
	return copies
}

func shallowCopy(s Stmt) Stmt {
	switch s := s.(type) {
	case *Assign:
		return new(*s)
	case *Do:
		return new(*s)
	case *If:
		return new(*s)
	case *Jump:
		return new(*s)
	case *Put:
		return new(*s)
	case *Read:
		return new(*s)
	case *Print:
		twin := *s
		twin.Specs = slices.Clone(s.Specs)
		return &twin
	case *Refusal:
		twin := *s
		twin.Bounds = slices.Clone(s.Bounds)
		return &twin
	}
	return s
}

func replace(body *[]Stmt, old Stmt, with ...Stmt) {
	if place := slices.Index(*body, old); place >= 0 {
		*body = slices.Concat((*body)[:place], with, (*body)[place+1:])
		return
	}
	for _, s := range *body {
		for _, block := range Blocks(s) {
			replace(block, old, with...)
		}
	}
}

// addVar makes a hidden variable in a program that already has its names.
func (p *Program) addVar(stem string, model *Var, t fortran.Type) *Var {
	if p.added.taken == nil {
		p.added = namer{map[string]bool{}, map[string]int{}}
		for _, v := range p.Vars {
			p.added.taken[v.Name] = true
		}
	}
	v := &Var{ID: len(p.Vars), Name: p.added.fresh(stem), Pos: model.Pos, Type: t, Assigned: true, standing: hidden}
	p.Vars = append(p.Vars, v)
	return v
}

// nestOver writes loops over all of an array, around the statement that body makes.
func (p *Program) nestOver(v *Var, common Common, body func(index []Expr) Stmt) Stmt {
	loops, index := make([]*Do, v.Rank()), make([]Expr, v.Rank())
	for dim, bounds := range v.Dims {
		loops[dim] = &Do{Common: common, First: integerLiteral(bounds.Low, common.At), Last: integerLiteral(bounds.High, common.At)}
		loops[dim].Index = p.addVar(fmt.Sprint(v.Name, "_i", dim+1), v, fortran.DefaultInteger)
		index[dim] = indexOf(loops[dim], common.At)
	}
	nest := body(index)
	for _, loop := range loops {
		loop.Body, nest = []Stmt{nest}, loop
	}
	return nest
}

// Strip cuts the loop across into strips, each of which runs the whole loop along.
// One is directly inside the other. If across is the outer, its other statements
// get loops of their own. If it is the inner, the others beside it are like it.
func (r *Revision) Strip(across *Do, along []*Do, size int64) {
	stripped, _ := r.twins[across].(*Do)
	if carrier, _ := r.twins[along[0]].(*Do); across.Outer == along[0] {
		outer, inner := r.strips(stripped, carrier, size), carrier.Body
		carrier.Body = nil
		for _, s := range inner {
			loop, _ := s.(*Do)
			carrier.Body = append(carrier.Body, r.withinStrip(outer, loop, loop.Body, size))
		}
		replace(&r.Body, carrier, outer)
		return
	}
	var parts []Stmt
	var plain *Do
	for place, s := range stripped.Body {
		if carrier, ok := s.(*Do); ok && slices.ContainsFunc(along, func(loop *Do) bool { return across.Body[place] == Stmt(loop) }) {
			outer := r.strips(stripped, carrier, size)
			carrier.Body, parts, plain = []Stmt{r.withinStrip(outer, stripped, carrier.Body, size)}, append(parts, outer), nil
			continue
		}
		if plain == nil {
			plain = new(*stripped)
			plain.Name, plain.Body, parts = "", nil, append(parts, plain)
			rewrite(plain, func(e Expr) Expr { return e })
		}
		plain.Body = append(plain.Body, s)
		reindex(plain.Body[len(plain.Body)-1:], stripped, indexOf(plain, plain.At))
	}
	replace(&r.Body, stripped, parts...)
}

func stepOf(loop *Do) Expr {
	if loop.Step == nil {
		return integerLiteral(1, loop.At)
	}
	return loop.Step
}

// strips is the loop over the starts of the strips.
func (r *Revision) strips(across, along *Do, size int64) *Do {
	outer := &Do{Common: across.Common, First: across.First, Last: across.Last, Step: multiplied(stepOf(across), integerLiteral(size, across.At)), Body: []Stmt{along}}
	outer.Index = r.addVar(across.Index.Name+"_strip", across.Index, across.Index.Type)
	return outer
}

// withinStrip counts from 0, so that all full strips have the same bounds.
func (r *Revision) withinStrip(strips, across *Do, body []Stmt, size int64) Stmt {
	at, step, start := across.At, stepOf(across), indexOf(strips, across.At)
	inner := &Do{Common: across.Common, Index: r.addVar("d"+across.Index.Name, across.Index, across.Index.Type), Body: body}
	if len(body) > 0 {
		inner.At = body[0].Pos() // where its exchanges stand
	}
	inner.First, inner.Last = integerLiteral(0, at), lesser(integerLiteral(size-1, at), multiplied(subtracted(across.Last, start), step))
	reindex(body, across, grouped(added(start, multiplied(indexOf(inner, at), step))))
	return inner
}

// reindex puts an expression in place of a loop's index.
func reindex(body []Stmt, loop *Do, index Expr) {
	Inspect(body, func(s Stmt) {
		rewrite(s, func(e Expr) Expr {
			ref, ok := e.(*Ref)
			if !ok {
				return e
			}
			if ref.Loop == loop {
				return mapped(index, func(part Expr) Expr { return part })
			}
			for dim, subscript := range ref.Subscripts {
				if op, ok := subscript.(*Op); ok && op.Form != Named {
					ref.Subscripts[dim] = linearOf(subscript).expr(subscript.Pos())
				}
			}
			return e
		})
	})
}

// Split has a loop accumulate into a hidden array, which is then folded into the
// target. The array has the given dimensions of the target, or one element if there are none.
func (r *Revision) Split(loop *Do, a *Assign, how Accumulation, dims []int) (revised *Do, accumulates *Assign) {
	revised, _ = r.twins[loop].(*Do)
	accumulates, _ = r.twins[a].(*Assign)
	target, at := accumulates.Target, a.At
	partial := reference(r.addVar(target.Var.Name+"_part", target.Var, target.typ), target.At, nil)
	for _, dim := range dims {
		values, allowed := a.Target.Index[dim].Bounds(), target.Var.Dims[dim]
		partial.Var.Dims = append(partial.Var.Dims, formula.Interval{Low: max(values.Low, allowed.Low), High: min(values.High, allowed.High)})
		partial.Subscripts = append(partial.Subscripts, target.Subscripts[dim])
	}
	if dims == nil {
		partial.Var.Dims, partial.Subscripts = []formula.Interval{{Low: 1, High: 1}}, []Expr{integerLiteral(1, at)}
	}
	rewrite(accumulates, func(e Expr) Expr {
		if ref, ok := e.(*Ref); ok && ref.Var == target.Var {
			return mapped(partial, func(part Expr) Expr { return part })
		}
		return e
	})
	fold := r.nestOver(partial.Var, a.Common, func(index []Expr) Stmt {
		element := new(*target)
		element.Subscripts = slices.Clone(target.Subscripts)
		for own, dim := range dims {
			element.Subscripts[dim] = index[own]
		}
		folds := &Assign{Common: a.Common, Target: element, Value: how.Join(element, reference(partial.Var, at, index)), Flops: 1, Extra: true}
		rewrite(folds, func(e Expr) Expr { return e })
		return folds
	})
	replace(&r.Body, revised, revised, fold)
	return revised, accumulates
}
