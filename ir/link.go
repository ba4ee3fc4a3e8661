package ir

import (
	"slices"

	"distsim/internal/fortran"
)

// link finishes the program. It drops what lowering made and nothing needs,
// gives each statement expressions of its own, and ties the loops together.
func (b *builder) link() {
	Inspect(b.Body, func(s Stmt) {
		if r, ok := s.(*Read); ok && r.File != nil {
			r.File.Streamed = true
		}
		if r, ok := s.(*Remap); ok {
			b.Remaps = b.Remaps || r.Directives != nil || r.Dummies != nil
		}
	})
	for b.prune() {
	}
	used := map[*Var]bool{}
	Inspect(b.Body, func(s Stmt) {
		rewrite(s, func(e Expr) Expr {
			used[variableOf(e)] = true
			return e
		})
		switch s := s.(type) {
		case *Assign:
			noteAssignment(s)
		case *Do:
			if s.Index != nil {
				used[s.Index], s.Index.Assigned, s.Index.constant = true, true, nil
			}
		}
	})
	tie(b.Body, nil)
	b.keepVariables(used)
	b.nameVariables()
	b.nameLoops()
	b.noteEarlyStop()
}

// variableOf is the variable or constant that e is the name of, or nil.
func variableOf(e Expr) *Var {
	switch e := e.(type) {
	case *Ref:
		return e.Var
	case *Op:
		return e.Var
	case *Const:
		return e.Var
	}
	return nil
}

func noteAssignment(a *Assign) {
	v := a.Target.Var
	known, isKnown := ValueOf(a.Value)
	if isKnown && v.Rank() == 0 && (!v.Assigned || v.constant != nil && *v.constant == known) {
		v.constant = &known
	} else {
		v.constant = nil
	}
	v.Assigned = true
}

// prune drops the statements that neither cost nor do anything, and reports whether there were any.
func (b *builder) prune() (pruned bool) {
	read := map[*Var]bool{}
	var note func(e Expr)
	note = func(e Expr) {
		read[variableOf(e)] = true
		switch e := e.(type) {
		case *Ref:
			for _, subscript := range e.Subscripts {
				note(subscript)
			}
		case *Op:
			for _, arg := range e.Args {
				note(arg)
			}
		}
	}
	Inspect(b.Body, func(s Stmt) {
		exprs := s.Exprs()
		if a, ok := s.(*Assign); ok {
			exprs = append(exprs[1:], a.Target.Subscripts...)
		}
		for _, e := range exprs {
			note(e)
		}
	})
	var sift func(body *[]Stmt)
	sift = func(body *[]Stmt) {
		*body = slices.DeleteFunc(*body, func(s Stmt) bool {
			for _, block := range Blocks(s) {
				sift(block)
			}
			_, marks := s.(*Remap)
			drops := idle(s, read) || marks && (b.Phases == nil || b.measuring)
			pruned = pruned || drops
			return drops
		})
	}
	sift(&b.Body)
	return pruned
}

func idle(s Stmt, read map[*Var]bool) bool {
	switch s := s.(type) {
	case *Assign:
		return s.Free && !read[s.Target.Var] && (s.Untimed || s.Flops == 0 && !mentions(s.Value, isElement))
	case *If:
		return s.Moot() && s.Untimed
	case *Do:
		return len(s.Body) == 0 && s.Index != nil && s.Index.Hidden()
	case *Seek:
		return !s.File.Streamed
	case *Print:
		return s.Keyword != "write" && !s.File.Written
	}
	return false
}

func tie(body []Stmt, around *Do) {
	for _, s := range body {
		inner := around
		switch s := s.(type) {
		case *Do:
			if s.Outer, s.Depth, inner = around, 1, s; around != nil {
				s.Depth += around.Depth
			}
		case *Jump:
			for loop := around; loop != nil; loop = loop.Outer {
				if loop.Left = true; loop == s.Loop {
					break
				}
			}
			if s.Loop != nil && s.Loop != around && s.Loop.Name == "" {
				s.Loop.Name = "outer"
			}
		}
		for _, block := range Blocks(s) {
			tie(*block, inner)
		}
	}
}

// keepVariables keeps what statements use, and what a layout may name.
func (b *builder) keepVariables(used map[*Var]bool) {
	for _, dummy := range b.Dummies {
		used[dummy.Actual] = true
	}
	for _, v := range slices.Backward(b.Vars) {
		for v.Like != nil && v.Like.Like != nil {
			v.Like = v.Like.Like
		}
		if v.Like != nil && v.Type.Base == fortran.Character {
			v.Like = nil
		}
		used[v.Like] = used[v.Like] || used[v]
	}
	for label, vars := range b.labels {
		// Of several shapes, those that no statement has were only tried.
		tried := len(vars) > 1 && slices.ContainsFunc(vars, func(v *Var) bool { return used[v] })
		for _, v := range vars {
			used[v] = used[v] || !tried && (v.standing != local || v.Rank() > 0 && slices.ContainsFunc(b.gathered, names(label)))
		}
	}
	b.Vars = slices.DeleteFunc(b.Vars, func(v *Var) bool { return !used[v] })
	for label, vars := range b.labels {
		b.labels[label] = slices.DeleteFunc(vars, func(v *Var) bool { return !used[v] })
	}
	for id, v := range b.Vars {
		v.ID = id
	}
}

// noteEarlyStop tells of a stop that a routine reaches for certain, since that is often a complaint about its arguments.
func (b *builder) noteEarlyStop() {
	if len(b.Body) == 0 {
		return
	}
	stop, ok := b.Body[len(b.Body)-1].(*Jump)
	if body := b.entry.unit.Body; ok && !slices.ContainsFunc(body, at(stop.At)) {
		b.note("the run ends early, at the stop at %s", stop.At)
	}
}
