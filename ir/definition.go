package ir

import (
	"maps"

	"distsim/internal/fortran"
	"distsim/parser"
)

// After ip = i + 1, a use of ip stands for i + 1 until either changes. Seeing
// through such temporaries keeps their subscripts affine, so their loops keep
// closed forms and their messages can be hoisted. The assignment itself stays.

// largestDefinition bounds the operations in one, since chains of them can double.
const largestDefinition = 48

// define records what an assignment makes its target stand for, if anything.
func (b *builder) define(a *Assign) {
	v := a.Target.Var
	if v.Rank() == 0 && v.Type.Base == fortran.Integer && b.settingOf(a.Target) == nil && definable(a.Value) {
		b.definitions[v.Name] = a.Value
	} else {
		delete(b.definitions, v.Name)
	}
}

// definable reports whether e is small, and has only loop indices and constants.
func definable(e Expr) bool {
	budget := largestDefinition
	var fits func(e Expr) bool
	fits = func(e Expr) bool {
		if budget--; budget < 0 {
			return false
		}
		switch e := e.(type) {
		case *Ref:
			return e.Loop != nil
		case *Op:
			for _, arg := range e.Args {
				if !fits(arg) {
					return false
				}
			}
		}
		return true
	}
	return fits(e) && !MayFault(e)
}

func defined(name *parser.Name, definition Expr) Expr {
	use := identity(Named, name.Text, name.At, definition)
	use.variable = true
	return use
}

// forget drops the definitions that some statements may change.
func (b *builder) forget(body ...parser.Stmt) {
	if len(b.definitions) > 0 {
		eachAssigned(body, func(name string) { delete(b.definitions, name) })
	}
}

// join keeps what holds after a branch. The current definitions are those of
// its else part.
func (b *builder) join(branch *If, then map[string]Expr) {
	maps.DeleteFunc(b.definitions, func(name string, _ Expr) bool { return then[name] == nil })
	merge, _ := fortran.LookupIntrinsic("merge")
	for name, otherwise := range b.definitions {
		if otherwise == then[name] {
			continue
		}
		args := []Expr{then[name], otherwise, branch.Condition}
		operation, _ := merge.Resolve(typesOf(args), 0)
		if b.definitions[name] = newOp(Call, "merge", branch.At, operation, args); !definable(b.definitions[name]) {
			delete(b.definitions, name)
		}
	}
}

// eachAssigned visits the name of each variable that a statement in body assigns.
func eachAssigned(body []parser.Stmt, visit func(name string)) {
	var indices func(items []parser.Expr)
	indices = func(items []parser.Expr) {
		for _, item := range items {
			if loop, ok := item.(*parser.ImpliedDo); ok {
				visit(loop.Index.Text)
				indices(loop.Items)
			}
		}
	}
	parser.Inspect(body, func(s parser.Stmt) {
		switch s := s.(type) {
		case *parser.Assign:
			visit(baseName(s.Target))
		case *parser.Do:
			if s.Control != nil {
				visit(s.Control.Index.Text)
			}
		case *parser.Transfer:
			indices(s.Items)
		}
	})
}
