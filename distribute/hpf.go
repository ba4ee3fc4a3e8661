package distribute

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/syntax"
	"distsim/internal/tree"
	"distsim/ir"
)

// object is an array or a template, as HPF sees it.
type object struct {
	shape *tree.Var // a template has one of its own
	array bool

	distribution *distribution
	alignment    *syntax.Align
	visiting     bool // its alignment is being followed
	placement    *placement
}

func (b *binder) bindHPF(directives []syntax.Directive) {
	for _, d := range directives {
		if d, ok := d.(*syntax.Declare); ok {
			b.declare(d)
		}
	}
	var wildcards []*syntax.Distribute
	for _, d := range directives {
		switch d := d.(type) {
		case *syntax.Distribute:
			if d.Distributee == nil {
				wildcards = append(wildcards, d)
			} else if o := b.claimObject(d.Distributee); o != nil {
				o.distribution = b.distribute(o.shape, d)
			}
		case *syntax.Align:
			if b.templates[d.Alignee.Text] != nil {
				diag.Raise(diag.Errorf(d.At, "a template cannot be aligned").Hint("distribute %s, and align the arrays with it", d.Alignee.Text))
			}
			if o := b.claimObject(d.Alignee); o != nil {
				o.alignment = d
			}
		case *syntax.Advice:
			if d.Keyword != "dynamic" && d.Keyword != "inherit" {
				b.note("the directive %s only advises, and is ignored", d.Keyword)
			}
		}
	}
	b.applyWildcards(wildcards)
	for _, o := range b.order {
		if p := b.follow(o); o.array && p.root.distribution != nil {
			b.Mappings[o.shape] = b.mapping(o, p)
		} else if o.array && o.alignment != nil {
			b.note("%s is aligned with %s, which has no HPF distribution, so it is replicated", o.shape.Name, p.root.shape.Name)
		}
	}
	b.checkGridShape()
}

// applyWildcards distributes each array of a rank that has no other mapping.
func (b *binder) applyWildcards(wildcards []*syntax.Distribute) {
	for i, d := range wildcards {
		if slices.ContainsFunc(wildcards[:i], func(e *syntax.Distribute) bool { return len(e.Formats) == len(d.Formats) }) {
			diag.Raise(diag.Errorf(d.At, "the arrays of rank %d already have a mapping", len(d.Formats)).Hint("keep one of the two"))
		}
		for _, written := range d.Formats {
			b.format(written) // it must be valid even if no array takes it
		}
		for _, array := range b.Program.Arrays() {
			if _, claimed := b.claims[array]; !claimed && array.Rank() == len(d.Formats) {
				b.object(array).distribution = b.distribute(array, d)
			}
		}
	}
}

func (b *binder) declare(d *syntax.Declare) {
	name := d.Entity.Name
	if b.templates[name.Text] != nil || b.arrangements[name.Text] != nil || b.isArray(name.Text) {
		diag.Raise(diag.Errorf(name.At, "the name %s is already taken", name.Text).Hint("choose another"))
	}
	if b.Open && !d.Template && len(d.Entity.Shape) == 1 && syntax.Format(d.Entity.Shape[0], nil) == "number_of_processors()" {
		b.arrangements[name.Text] = openGrid(1)
		return
	}
	b.fixed = b.fixed || !d.Template
	shape := &tree.Var{Name: name.Text, Pos: name.At}
	for _, dim := range d.Entity.Shape {
		shape.Dims = append(shape.Dims, ir.DirectiveDimension(b.Program, dim, b.bindings()))
	}
	if shape.RequireCountable(); d.Template {
		b.templates[name.Text] = shape
		return
	}
	grid := dist.Grid{}
	for dim := range shape.Dims {
		if shape.Extent(dim) == 0 {
			diag.Raise(diag.Errorf(d.Entity.Shape[dim].Pos(), "%s has no processors along this axis", name.Text).Hint("give it at least one"))
		}
		grid = append(grid, int(min(shape.Extent(dim), dist.MaxProcessors+1)))
	}
	b.need(grid.Count(), name.At)
	b.arrangements[name.Text], b.shapeUsed = grid, b.shapeUsed || slices.Equal(grid, b.grid)
}

func (b *binder) object(shape *tree.Var) *object {
	o := b.objects[shape]
	if o == nil {
		o = &object{shape: shape, array: b.templates[shape.Name] != shape}
		b.objects[shape], b.order = o, append(b.order, o)
	}
	return o
}

func (b *binder) findObject(name *syntax.Name) *object {
	if shape := b.templates[name.Text]; shape != nil {
		return b.object(shape)
	}
	return b.object(b.findArray(name))
}

// claimObject finds what a directive maps, or nil for a scalar.
func (b *binder) claimObject(name *syntax.Name) *object {
	if v := b.Program.Lookup(name.Text); v != nil && v.Rank() == 0 && !v.Hidden() && b.templates[name.Text] == nil {
		b.note("%s is a scalar, so it is replicated whatever its directive says", name.Text)
		return nil
	} else if v != nil && v.Type.Base == fortran.Character {
		b.note("%s holds strings, so it is replicated whatever its directive says", name.Text)
		return nil
	}
	o := b.findObject(name)
	b.reserve(o.shape, name.At)
	return o
}

// placement is where an object lies on the object at the end of its chain of
// alignments: a position for each dimension of that root.
type placement struct {
	root      *object
	positions []position
}

// position is first + step*n. There n is the index of the dimension dim, or,
// if that is anywhere, each number below count.
type position struct {
	dim                int
	first, step, count int64
}

const anywhere = -1

func (b *binder) follow(o *object) *placement {
	switch {
	case o.placement != nil:
	case o.alignment == nil:
		o.placement = &placement{root: o}
		for dim := range o.shape.Dims {
			o.placement.positions = append(o.placement.positions, position{dim: dim, step: 1})
		}
	case o.visiting:
		diag.Raise(diag.Errorf(o.alignment.At, "the alignments of %s lead back to itself", o.shape.Name).Hint("end the chain at a distributed array or template"))
	default:
		o.visiting = true
		target := b.findObject(o.alignment.Target)
		if b.Mappings[target.shape] != nil && target.distribution == nil && target.alignment == nil {
			diag.Raise(diag.Errorf(o.alignment.Target.At, "%s is laid out by a mask, so nothing can be aligned with it", target.shape.Name).
				Hint("put %s under a mask too", o.shape.Name))
		}
		o.placement = b.follow(target).through(b.align(o.shape, target.shape, o.alignment))
	}
	return o.placement
}

// through places an alignee, given its position in each dimension of the target.
func (p *placement) through(onTarget []position) *placement {
	composed := &placement{root: p.root}
	for _, outer := range p.positions {
		if outer.dim != anywhere {
			inner := onTarget[outer.dim]
			outer = position{inner.dim, outer.first + outer.step*inner.first, outer.step * inner.step, inner.count}
		}
		composed.positions = append(composed.positions, outer)
	}
	return composed
}

func (p position) at(n formula.Expr) formula.Expr { return n.Scale(p.step).Plus(p.first) }
