package interp

import (
	"slices"

	"distsim/internal/diag"
	"distsim/ir"
)

// watch checks an independent directive, by stamping each element with the iteration that used it.
type watch struct {
	loop       *ir.Do
	start, now int64 // the first iteration of the current run, and the current one
	uses       map[*ir.Var][]use
}

type use struct{ read, written int64 }

// watched has the statements of a loop's body checked against its promise.
func (c *compiler) watched(loop *ir.Do) (begin func(), body step) {
	w := &watch{loop: loop, uses: map[*ir.Var][]use{}}
	c.watches = append(c.watches, w)
	inner := c.block(loop.Body)
	c.watches = c.watches[:len(c.watches)-1]
	return func() { w.start = w.now + 1 }, func(m *Memory) *ir.Jump {
		if w.now++; inner == nil {
			return nil
		}
		return inner(m)
	}
}

// observed puts the checks of a statement's elements before it.
func (c *compiler) observed(s ir.Stmt, run step) step {
	assign, _ := s.(*ir.Assign)
	for _, w := range c.watches {
		for _, ref := range ir.Elements(s) {
			promise, v := w.loop.Promise, ref.Var
			if run == nil || v.Hidden() || v.Scratch() || slices.Contains(promise.New, v) || slices.Contains(promise.Reduced, v) {
				continue
			}
			if w.uses[v] == nil {
				w.uses[v] = make([]use, v.Size())
			}
			uses, locate, writes, rest := w.uses[v], CompileOffset(ref), assign != nil && ref == assign.Target, run
			run = func(m *Memory) *ir.Jump {
				w.note(m, &uses[locate(m)], ref, writes)
				return rest(m)
			}
		}
	}
	return run
}

func (w *watch) note(m *Memory, u *use, ref *ir.Ref, writes bool) {
	earlier := func(stamp int64) bool { return w.start <= stamp && stamp < w.now }
	if earlier(u.written) || writes && earlier(u.read) {
		verbs := map[bool]string{true: "assigns", false: "reads"}
		diag.Raise(diag.Errorf(w.loop.Promise.At, "this loop is not independent: line %d %s %s%s, and an earlier iteration %s it",
			ref.At.Line(), verbs[writes], ref.Var.Element(m.Index(ref)), m.Iteration(ref), verbs[earlier(u.written)]).
			Hint("remove the directive, or name %s in its new or reduction clause", ref.Var.Name))
	}
	if writes {
		u.written = w.now
	} else if u.read < w.start {
		u.read = w.now
	}
}
