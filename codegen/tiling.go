package codegen

import (
	"cmp"
	"maps"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/ir"
)

// Tiling is some sweeps that the master has its workers run, tile by tile: see [Frame].
type Tiling struct {
	Sweeps []*Sweep
	// Time is the loop that repeats just these sweeps, or nil. A trip to a worker can then take several of its steps.
	Time *ir.Do
	// Nests are the same as the sequential program has it. All their actions are unpaid.
	Nests []Node
	// Scalars go with each tile. Locals are assigned on the workers alone.
	Scalars, Locals []*ir.Var
	// Hindrance is the statement that keeps the loop around from being its Time, if there is one.
	Hindrance diag.Pos

	arrays []*ir.Var
	// scratch arrays are computed anew in each step, so only the last trip brings them back.
	scratch map[*ir.Var]bool
}

// Pos implements Node.
func (t *Tiling) Pos() diag.Pos { return t.Nests[0].Pos() }

// Formulas lists all that decides its tiles and their costs.
func (t *Tiling) Formulas() (formulas []formula.Expr) {
	for _, s := range t.Sweeps {
		formulas = append(formulas, s.Shifts...)
		for _, loop := range s.Loops {
			formulas = append(formulas, loop.Range.Bounds()...)
		}
		for _, duty := range s.Duties {
			formulas = append(formulas, duty.Nest.Formulas()...)
		}
		for _, a := range s.accesses {
			formulas = append(formulas, a.Index...)
		}
	}
	return formulas
}

type tiler struct {
	*Program
	sweeps map[*Loop]*Sweep
	// escaping scalars may be read after a sweep has assigned them.
	escaping map[*ir.Var]bool
}

func (p *Program) findTilings() {
	t := &tiler{p, map[*Loop]*Sweep{}, map[*ir.Var]bool{}}
	eachNode(p.Body, func(n Node) {
		if loop, ok := n.(*Loop); ok {
			t.sweeps[loop] = p.sweepOf(loop)
		}
	})
	t.findEscapes(p.Body, map[*ir.Var]bool{})
	p.Body = t.block(p.Body)
}

func blocksOf(n Node) []*[]Node {
	switch n := n.(type) {
	case *Loop:
		return []*[]Node{&n.Body}
	case *Branch:
		return []*[]Node{&n.Then, &n.Else}
	case *Output:
		return []*[]Node{&n.Items}
	case *Input:
		return []*[]Node{&n.Items}
	}
	return nil
}

func actionOf(n Node) *Action {
	switch n := n.(type) {
	case *Compute:
		return &n.Action
	case *Loop:
		return &n.Action
	case *Branch:
		return &n.Action
	case *Put:
		return &n.Action
	}
	return nil
}

func eachNode(body []Node, visit func(Node)) {
	for _, n := range body {
		visit(n)
		for _, block := range blocksOf(n) {
			eachNode(*block, visit)
		}
	}
}

func statementOf(n Node) ir.Stmt {
	switch n := n.(type) {
	case *Output:
		return n.Print
	case *Input:
		return n.Read
	case *Seek:
		return n.Seek
	}
	if a := actionOf(n); a != nil {
		return a.Statement
	}
	return nil
}

// findEscapes follows the scalars whose last assignment may have been in a sweep.
func (t *tiler) findEscapes(body []Node, left map[*ir.Var]bool) {
	for _, n := range body {
		if s := statementOf(n); s != nil {
			ir.EachRead(s, func(ref *ir.Ref, _ int) {
				t.escaping[ref.Var] = t.escaping[ref.Var] || left[ref.Var] && ref.Loop == nil
			})
		}
		if compute, ok := n.(*Compute); ok {
			delete(left, compute.Assign.Target.Var)
			continue
		}
		eachNode([]Node{n}, func(inner Node) {
			if loop, _ := inner.(*Loop); t.sweeps[loop] != nil && t.sweeps[loop].flaw == "" {
				for v := range t.sweeps[loop].assigned {
					left[v] = v.Rank() == 0
				}
			}
		})
		maps.DeleteFunc(left, func(_ *ir.Var, scalar bool) bool { return !scalar })
		t.findEscapesWithin(n, left)
	}
}

// findEscapesWithin takes what both sides of a branch assign as assigned.
func (t *tiler) findEscapesWithin(n Node, left map[*ir.Var]bool) {
	after := map[*ir.Var]bool{}
	for _, block := range blocksOf(n) {
		own := maps.Clone(left)
		t.findEscapes(*block, own)
		maps.Copy(after, own)
	}
	if _, branches := n.(*Branch); branches {
		maps.DeleteFunc(left, func(v *ir.Var, _ bool) bool { return !after[v] })
	}
}

// sound returns the node's sweep, if it has no flaw.
func (t *tiler) sound(n Node) *Sweep {
	loop, _ := n.(*Loop)
	s := t.sweeps[loop]
	if s == nil {
		return nil
	}
	for _, v := range slices.SortedFunc(maps.Keys(s.assigned), byID) {
		if t.escaping[v] && s.flaw == "" {
			s.flaw = v.Name + " is read after it"
		}
	}
	if s.flaw != "" {
		return nil
	}
	return s
}

func byID(a, b *ir.Var) int { return a.ID - b.ID }

// joins reports whether a sweep can run on the same tiles as some others, with which it shares an array.
func joins(s *Sweep, others []*Sweep) bool {
	shares := false
	for _, other := range others {
		for _, a := range s.accesses {
			if slices.ContainsFunc(other.accesses, a.crosses) {
				return false
			}
			shares = shares || slices.ContainsFunc(other.accesses, func(b access) bool { return a.Var == b.Var })
		}
	}
	return others == nil || shares && len(s.Loops) == len(others[0].Loops)
}

// run is the longest run of sweeps that starts a body.
func (t *tiler) run(body []Node) (sweeps []*Sweep) {
	for _, n := range body {
		s := t.sound(n)
		if s == nil || !joins(s, sweeps) {
			break
		}
		sweeps = append(sweeps, s)
	}
	return sweeps
}

// iterated returns the tiling of a loop that only repeats a stencil, or nil.
func (t *tiler) iterated(n Node) *Tiling {
	loop, _ := n.(*Loop)
	if loop == nil || loop.Do.Index == nil || ir.Elements(loop.Do) != nil || slices.ContainsFunc(loop.Do.Range.Bounds(), func(f formula.Expr) bool { return f.Contains(isOpaque) }) {
		return nil
	}
	tiling := &Tiling{Sweeps: t.run(loop.Body), Time: loop.Do, Nests: []Node{n}}
	if len(tiling.Sweeps) < len(loop.Body) || !slices.ContainsFunc(tiling.Sweeps, (*Sweep).isStencil) ||
		slices.ContainsFunc(tiling.Formulas(), func(f formula.Expr) bool { return f.Mentions(loop.Do.Depth) }) {
		return nil
	}
	return tiling
}

func (t *tiler) block(body []Node) (tiled []Node) {
	for len(body) > 0 {
		tiling := t.iterated(body[0])
		if s := t.sound(body[0]); tiling == nil && s != nil && s.isStencil() {
			sweeps := t.run(body)
			tiling = &Tiling{Sweeps: sweeps, Nests: body[:len(sweeps)]}
		}
		if tiling == nil {
			tiled, body = append(tiled, t.leave(body[0])), body[1:]
		} else {
			tiled, body = append(tiled, t.complete(tiling)), body[len(tiling.Nests):]
		}
	}
	return tiled
}

// leave keeps a node on the master, but for any stencils inside it.
func (t *tiler) leave(n Node) Node {
	tilings, untiled := len(t.Tilings), len(t.Untiled)
	for _, block := range blocksOf(n) {
		*block = t.block(*block)
	}
	loop, _ := n.(*Loop)
	if loop != nil {
		blame(loop)
	}
	if loop == nil || len(t.Tilings) > tilings || t.sweeps[loop] == nil && len(t.Untiled) > untiled || !worksOnArrays(loop.Do) {
		return n
	}
	reason := noBox
	if s := t.sweeps[loop]; s != nil {
		reason = cmp.Or(s.flaw, "it reads no neighbour")
	}
	t.Untiled = append(t.Untiled[:untiled], Explanation{At: loop.Pos(), Reference: "the nest", Pattern: "on the master", Reason: reason})
	return n
}

// blame tells the tilings in a loop's body what else that has.
func blame(loop *Loop) {
	for i, n := range loop.Body {
		if tiling, ok := n.(*Tiling); ok && tiling.Time == nil {
			if tiling.Hindrance = loop.Pos(); len(loop.Body) > 1 {
				tiling.Hindrance = loop.Body[(i+1)%len(loop.Body)].Pos()
			}
		}
	}
}

func worksOnArrays(loop *ir.Do) (works bool) {
	ir.Inspect(loop.Body, func(s ir.Stmt) { works = works || s.Timed() && ir.Elements(s) != nil })
	return works
}

func (t *tiler) complete(tiling *Tiling) *Tiling {
	assigned, writers, read := map[*ir.Var]bool{}, map[*ir.Var]int{}, map[*ir.Var]bool{}
	tiling.scratch = map[*ir.Var]bool{}
	for _, s := range tiling.Sweeps {
		maps.Copy(assigned, s.assigned)
		for _, a := range s.accesses {
			if !slices.Contains(tiling.arrays, a.Var) {
				tiling.arrays, tiling.scratch[a.Var] = append(tiling.arrays, a.Var), a.certain
			}
			if a.writes {
				writers[a.Var]++
				tiling.scratch[a.Var] = tiling.scratch[a.Var] && writers[a.Var] == 1
			}
		}
	}
	eachNode(tiling.Nests, func(n Node) {
		a := actionOf(n)
		if a.Unpaid = true; a.Statement != ir.Stmt(tiling.Time) {
			ir.EachRead(a.Statement, func(ref *ir.Ref, _ int) { read[ref.Var] = true })
		}
	})
	for _, v := range slices.SortedFunc(maps.Keys(assigned), byID) {
		if v.Rank() == 0 || v.Hidden() && v.Like != nil && read[v] && tiling.scratch[v] {
			tiling.Locals, t.Private[v] = append(tiling.Locals, v), true
		}
	}
	for _, v := range slices.SortedFunc(maps.Keys(read), byID) {
		if v.Rank() == 0 && !assigned[v] && (tiling.Time == nil || v != tiling.Time.Index) {
			tiling.Scalars = append(tiling.Scalars, v)
		}
	}
	t.Tilings = append(t.Tilings, tiling)
	return tiling
}
