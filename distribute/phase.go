package distribute

import (
	"fmt"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/formula"
	"distsim/internal/syntax"
	"distsim/internal/tree"
	"distsim/ir"
)

// mostPhases bounds the states that a layout goes through.
const mostPhases = 4096

// Phased is a layout whose mappings change. It implements [ir.Phases].
type Phased struct {
	// Layout has the first phase, and the variables that have been placed.
	Layout *dist.Layout

	grid     dist.Grid
	phases   []*phase
	versions map[*tree.Var][]*dist.Mapping // nil stands for replication
}

// phase is the directives in force, and the dummies whose mapping their actuals take.
type phase struct {
	directives []syntax.Directive
	dummies    []tree.Dummy
	*dist.Layout
}

// NewPhased lays out the start of a program. It raises its errors.
func NewPhased(program *tree.Program, directives []syntax.Directive, grid dist.Grid) *Phased {
	p := &Phased{Layout: &dist.Layout{Program: program}, grid: grid, versions: map[*tree.Var][]*dist.Mapping{}}
	p.add(&phase{directives: directives})
	return p
}

func (p *Phased) add(next *phase) int {
	known := slices.IndexFunc(p.phases, func(other *phase) bool {
		return slices.Equal(other.dummies, next.dummies) && len(other.directives) == len(next.directives) &&
			!slices.ContainsFunc(next.directives, func(d syntax.Directive) bool { return !slices.Contains(other.directives, d) })
	})
	if known >= 0 {
		return known
	}
	if len(p.phases) == mostPhases {
		diag.Raise(diag.Errorf(diag.Pos{}, "the layout goes through more than %d phases", mostPhases).Hint("remap in fewer places"))
	}
	var err error
	if next.Layout, err = New(p.Layout.Program, next.directives, p.grid); err != nil {
		diag.Raise(err)
	}
	if p.phases = append(p.phases, next); len(p.phases) == 1 {
		p.Layout = next.Copy()
	} else if next.Processors > p.Layout.Processors {
		p.Layout.Processors, p.Layout.Everywhere = next.Processors, next.Everywhere
	}
	return len(p.phases) - 1
}

// Next implements [ir.Phases].
func (p *Phased) Next(number int, r *ir.Remap) int {
	next, changes := &phase{directives: slices.Clone(p.phases[number].directives), dummies: p.phases[number].dummies}, r.Directives
	if r.Leaves {
		next.dummies = slices.DeleteFunc(slices.Clone(next.dummies), func(d tree.Dummy) bool { return slices.Contains(r.Dummies, d) })
		// A dummy that came with its argument's mapping has a directive among these too.
		changes = r.Own
	} else {
		next.dummies = slices.Concat(next.dummies, r.Dummies)
	}
	next.directives = slices.DeleteFunc(next.directives, func(old syntax.Directive) bool {
		return slices.ContainsFunc(changes, func(d syntax.Directive) bool { return d == old || p.replaces(d, old) })
	})
	next.directives = append(next.directives, changes...)
	return p.add(next)
}

// subject is what a directive maps: a name, or with a rank, all arrays of that.
func subject(d syntax.Directive) (name string, rank int) {
	switch d := d.(type) {
	case *syntax.Distribute:
		if d.Distributee == nil {
			return "", len(d.Formats)
		}
		return d.Distributee.Text, 0
	case *syntax.Align:
		return d.Alignee.Text, 0
	case *syntax.MaskShorthand:
		return d.Array.Text, 0
	}
	return "", 0
}

func (p *Phased) replaces(d, old syntax.Directive) bool {
	name, rank := subject(d)
	oldName, oldRank := subject(old)
	array := p.Layout.Program.Lookup(oldName)
	if rank > 0 {
		return rank == oldRank || array != nil && array.Rank() == rank
	}
	return name != "" && (name == oldName || array != nil && array == p.Layout.Program.Lookup(name))
}

// Version implements [ir.Phases].
func (p *Phased) Version(number int, array *tree.Var) int {
	if p.versions[array] == nil {
		p.versions[array] = []*dist.Mapping{p.phases[0].Mappings[array]}
	}
	m := p.phases[number].mappingOf(array)
	version := slices.IndexFunc(p.versions[array], func(other *dist.Mapping) bool { return identity(other) == identity(m) })
	if version < 0 {
		version, p.versions[array] = len(p.versions[array]), append(p.versions[array], m)
	}
	return version
}

// Place implements [ir.Phases].
func (p *Phased) Place(v, array *tree.Var, version int) {
	if m := p.versions[array][version]; m != nil {
		p.Layout.Mappings[v] = m
	}
}

// mappingOf is that of the innermost dummy that has one of its own, or else the array's.
func (ph *phase) mappingOf(array *tree.Var) *dist.Mapping {
	for _, dummy := range slices.Backward(ph.dummies) {
		if dummy.Actual == array && !slices.Contains(ph.directives, dummy.Inherits) {
			return seenFrom(ph.DummyMappings[dummy.Shape], dummy)
		}
	}
	return ph.Mappings[array]
}

// seenFrom gives a dummy's mapping in its actual's indices.
func seenFrom(m *dist.Mapping, dummy tree.Dummy) *dist.Mapping {
	if m == nil {
		return nil
	}
	index := make([]formula.Expr, dummy.Shape.Rank())
	for dim, bounds := range dummy.Actual.Dims {
		index[dim] = formula.Index(dim, dim+1, bounds).Plus(dummy.Shape.Dims[dim].Low - bounds.Low)
	}
	moved := *m
	moved.Owner, moved.Cuts = m.Owner.Substitute(index), slices.Clone(m.Cuts)
	for i := range moved.Cuts {
		moved.Cuts[i].Coordinate = m.Cuts[i].Coordinate.Substitute(index)
	}
	return &moved
}

func identity(m *dist.Mapping) string {
	if m == nil {
		return ""
	}
	text := m.Owner.Key()
	for _, c := range m.Copies {
		text += fmt.Sprint(c.Axis, c.Held)
	}
	return "mapped " + text
}
