package optimal

import (
	"cmp"
	"context"
	"slices"

	"distsim/internal/course"
	"distsim/internal/lattice"
	"distsim/internal/space"
	"distsim/internal/tree"
)

// pair asks that an operand lie where its target does.
type pair struct {
	target, operand *tree.Ref
	// points spans (target's index, -1, operand's index) over all instances.
	points lattice.Lattice
	sample []int64 // one of them
}

// work is where an array is assigned.
type work struct {
	first  *tree.Ref
	sample []int64         // (index, -1) of one assigned element
	points lattice.Lattice // spans those of all
}

// demands is what the executed instances ask of a layout. Taking them from
// instances, not from the text, allows for strides, conditions, skipped
// instances and subscripts of any form.
type demands struct {
	arrays []*tree.Var
	pairs  []*pair
	works  map[*tree.Var]*work
	// broadcast is the first element that a scalar, a condition, a bound or a subscript reads, after what reads it.
	broadcast []Reference

	style  tree.Style
	flows  map[*tree.Assign][]*tree.Ref
	latest map[*tree.Ref][]int64 // the index of each of their sources
	byEnds map[[2]*tree.Ref]*pair
	models map[*tree.Ref]*tree.Ref
	point  []int64
}

// observe counts the flows, which may be nil, as operands.
func observe(ctx context.Context, c *course.Course, flows map[*tree.Assign][]*tree.Ref) (*demands, error) {
	d := &demands{
		arrays: c.Program.Arrays(), works: map[*tree.Var]*work{}, style: sourceStyle(c.Program), flows: flows,
		latest: map[*tree.Ref][]int64{}, byEnds: map[[2]*tree.Ref]*pair{}, models: map[*tree.Ref]*tree.Ref{},
	}
	seen := map[tree.Stmt]bool{}
	return d, c.Survey(ctx, func(instance *course.Instance) {
		if !instance.Stmt.Timed() {
			return
		}
		if d.broadcast == nil && !seen[instance.Stmt] {
			seen[instance.Stmt], d.broadcast = true, d.broadcastIn(instance.Stmt)
		}
		if target := targetOf(instance); target >= 0 {
			d.add(instance, target)
		} else if flows != nil {
			for i, ref := range instance.Elements {
				d.latest[ref] = instance.Indices[i] // which stays that of the latest instance
			}
		}
	})
}

// targetOf is the place of the assigned element in an instance, or -1.
func targetOf(instance *course.Instance) int {
	if assign, ok := instance.Stmt.(*tree.Assign); ok && placed(assign.Target) {
		return slices.Index(instance.Elements, assign.Target)
	}
	return -1
}

func (d *demands) broadcastIn(s tree.Stmt) (conflict []Reference) {
	tree.EachRead(s, func(ref *tree.Ref, level int) {
		if conflict != nil || !placed(ref) {
			return
		}
		switch s := s.(type) {
		case *tree.Assign:
			if level > 0 || !placed(s.Target) {
				conflict = []Reference{d.referenceTo(s.Target), d.referenceTo(ref)}
			}
		case *tree.If:
			conflict = []Reference{{"if (" + d.style.Format(s.Condition) + ")", s.At}, d.referenceTo(ref)}
		case *tree.Do:
			conflict = []Reference{{"do " + d.style.Header(s), s.At}, d.referenceTo(ref)}
		}
	})
	return conflict
}

// placed reports whether a layout decides where the element lies.
func placed(ref *tree.Ref) bool { return cmp.Or(ref.Var.Like, ref.Var).Mappable() }

// modelOf turns an element of a working copy into that of the array it lies with.
func (d *demands) modelOf(ref *tree.Ref) *tree.Ref {
	if ref.Var.Like == nil {
		return ref
	}
	if d.models[ref] == nil {
		d.models[ref] = new(*ref)
		d.models[ref].Var = ref.Var.Like
	}
	return d.models[ref]
}

func (d *demands) add(instance *course.Instance, place int) {
	target := d.modelOf(instance.Elements[place])
	d.point = append(append(d.point[:0], instance.Indices[place]...), -1)
	if d.works[target.Var] == nil {
		d.works[target.Var] = &work{first: target, sample: slices.Clone(d.point)}
	}
	d.works[target.Var].points.AddSmall(d.point)
	for i, operand := range instance.Elements {
		if i != place && placed(operand) {
			d.addPair(target, operand, instance.Indices[i])
		}
	}
	assign, _ := instance.Stmt.(*tree.Assign)
	for _, source := range d.flows[assign] {
		if index := d.latest[source]; index != nil {
			d.addPair(target, source, index)
		}
	}
}

// addPair takes the target's index from the point under way.
func (d *demands) addPair(target, operand *tree.Ref, index []int64) {
	operand = d.modelOf(operand)
	d.point = append(d.point[:target.Var.Rank()+1], index...)
	p := d.byEnds[[2]*tree.Ref{target, operand}]
	if p == nil {
		p = &pair{target: target, operand: operand, sample: slices.Clone(d.point)}
		d.byEnds[[2]*tree.Ref{target, operand}], d.pairs = p, append(d.pairs, p)
	}
	p.points.AddSmall(d.point)
}

// groups splits the arrays into sets that no pair connects, and keeps those
// with work.
func (d *demands) groups() []*group {
	linked, used := space.NewPartition(d.arrays[len(d.arrays)-1].ID+1), map[*tree.Var]bool{}
	for _, p := range d.pairs {
		linked.Join(p.target.Var.ID, p.operand.Var.ID)
		used[p.operand.Var] = true
	}
	var groups []*group
	byFirst := map[int]*group{}
	for _, v := range d.arrays {
		if !used[v] && d.works[v] == nil {
			continue
		}
		if linked.Group(v.ID) == v.ID {
			byFirst[v.ID] = &group{works: d.works, starts: map[*tree.Var]int{}}
			groups = append(groups, byFirst[v.ID])
		}
		byFirst[linked.Group(v.ID)].addArray(v)
	}
	for _, p := range d.pairs {
		g := byFirst[linked.Group(p.target.Var.ID)]
		g.pairs = append(g.pairs, p)
	}
	return groups
}

// explain says why some groups have no family that spreads the work.
func (d *demands) explain(groups []*group) (conflict []Reference, reason string) {
	for _, p := range groups[0].smallestConflict() {
		for _, ref := range []Reference{d.referenceTo(p.target), d.referenceTo(p.operand)} {
			if !slices.Contains(conflict, ref) {
				conflict = append(conflict, ref)
			}
		}
	}
	if conflict == nil {
		return []Reference{d.referenceTo(d.works[groups[0].arrays[0]].first)}, "only one element is ever assigned"
	}
	return conflict, "the only hyperplanes that keep these references together put all the work on one processor"
}
