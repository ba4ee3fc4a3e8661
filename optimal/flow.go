package optimal

import (
	"slices"

	"distsim/internal/tree"
)

// mostSources bounds the elements that are followed into one value.
const mostSources = 64

// flows finds the elements that reach an assignment by way of scalars and conditions. Under the vector
// strategy its executors can evaluate those alone, so such an element is as good as an operand.
//
// Only certain flows are kept: from a statement that always runs first, in the same iteration.
type flows struct {
	into    map[*tree.Assign][]*tree.Ref
	carried map[*tree.Var][]*tree.Ref
}

func flowsOf(program *tree.Program) map[*tree.Assign][]*tree.Ref {
	f := flows{map[*tree.Assign][]*tree.Ref{}, map[*tree.Var][]*tree.Ref{}}
	f.block(program.Body, nil)
	return f.into
}

// block is given what the conditions around it read.
func (f flows) block(body []tree.Stmt, guards []*tree.Ref) {
	for _, stmt := range body {
		switch stmt := stmt.(type) {
		case *tree.Assign:
			if v := stmt.Target.Var; v.Rank() == 0 {
				f.carried[v] = f.sources(stmt, guards, true)
			} else if sources := f.sources(stmt, guards, false); sources != nil {
				f.into[stmt] = sources
			}
		case *tree.If:
			inside := f.sources(stmt, guards, true)
			f.block(stmt.Then, inside)
			f.block(stmt.Else, inside)
		case *tree.Do:
			tree.Inspect(stmt.Body, f.forget)
			f.block(stmt.Body, guards)
		default:
			tree.Inspect([]tree.Stmt{stmt}, f.forget)
		}
	}
	for _, stmt := range body {
		f.forget(stmt)
	}
}

func (f flows) forget(stmt tree.Stmt) {
	if a, ok := stmt.(*tree.Assign); ok {
		delete(f.carried, a.Target.Var)
	}
}

// sources adds to the guards what a statement's scalars carry, and its own elements if those are wanted.
func (f flows) sources(stmt tree.Stmt, guards []*tree.Ref, own bool) []*tree.Ref {
	if !stmt.Timed() {
		return nil
	}
	sources := slices.Clone(guards)
	tree.EachRead(stmt, func(ref *tree.Ref, _ int) {
		found := f.carried[ref.Var]
		if own && placed(ref) {
			found = []*tree.Ref{ref}
		}
		for _, source := range found {
			if len(sources) < mostSources && !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
	})
	return sources
}
