package codegen

import (
	"slices"

	"distsim/distribute"
	"distsim/internal/fortran"
	"distsim/ir"
)

// mostRemembered bounds the earlier needs of one array that an exchange checks,
// so that a long program does not cost the square of its length.
const mostRemembered = 64

// delivery is a need that an exchange has served.
type delivery struct {
	*Need
	since int // the number of the statement that its exchange stands before
}

// inserter puts the exchanges into the node program, in the order of the text.
type inserter struct {
	*placer
	layout *distribute.Layout
	// deliveries are those that every path to here has passed, by array.
	deliveries map[*ir.Var][]delivery
	served     map[*ir.Ref]*Need
}

func (in *inserter) block(body []Node) []Node {
	var result []Node
	var served []*Need
	for _, n := range body {
		s := StatementOf(n)
		for _, needs := range in.rounds[s] {
			for _, group := range in.grouped(s, needs) {
				if x := in.exchange(s, group); x != nil {
					if result = append(result, x); !x.Untimed {
						served = append(served, x.Needs...)
					}
				}
			}
		}
		switch n := n.(type) {
		case *Loop:
			n.Body = in.block(n.Body)
		case *Branch:
			n.Then, n.Else = in.block(n.Then), in.block(n.Else)
		}
		result = append(result, n)
	}
	for _, need := range served {
		stack := in.deliveries[need.Array()]
		in.deliveries[need.Array()] = stack[:len(stack)-1]
	}
	return result
}

// StatementOf is the statement whose action a node has, or nil.
func StatementOf(n Node) ir.Stmt {
	switch n := n.(type) {
	case *Compute:
		return n.Assign
	case *Loop:
		return n.Do
	case *Branch:
		return n.If
	case *Put:
		return n.Put
	}
	return nil
}

// grouped sorts the needs of one point into exchanges: broadcasts by their audience, then the rest, then the untimed.
func (in *inserter) grouped(s ir.Stmt, needs []*Need) []*Exchange {
	direct, untimed := &Exchange{}, &Exchange{Untimed: true}
	var broadcasts []*Exchange
	for _, need := range needs {
		x := direct
		if need.untimed {
			x = untimed
		} else if a := audienceOf(need, in.layout); a != nil && (need.moves || in.stillValid(need.Array(), s) == nil) {
			place := slices.IndexFunc(broadcasts, func(other *Exchange) bool { return other.Audience.identity == a.identity })
			if place < 0 {
				place, broadcasts = len(broadcasts), append(broadcasts, &Exchange{Audience: a})
			}
			x = broadcasts[place]
		}
		x.Needs = append(x.Needs, need)
	}
	return append(broadcasts, direct, untimed)
}

// exchange completes one that has only its needs. It returns nil if all repeat earlier ones.
func (in *inserter) exchange(s ir.Stmt, x *Exchange) *Exchange {
	needs := x.Needs
	x.At, x.Needs = s.Pos(), nil
	valid := map[*ir.Var][]*Need{}
	for _, need := range needs {
		array := need.Array()
		earlier, checked := valid[array]
		if !checked && !need.moves && x.Audience == nil {
			earlier = in.stillValid(array, s)
			valid[array] = earlier
		}
		known := slices.Concat(earlier, x.Needs, in.renewed(need, s))
		if twin := slices.IndexFunc(known, need.same); twin >= 0 {
			in.served[need.Operand.Ref] = known[twin]
			continue
		}
		in.served[need.Operand.Ref] = need
		if !slices.ContainsFunc(x.Needs, func(other *Need) bool { return other.Array() == array }) {
			x.Delivered = append(x.Delivered, earlier...)
		}
		x.Needs = append(x.Needs, need)
	}
	for _, need := range x.Needs {
		if !x.Untimed {
			in.deliveries[need.Array()] = append(in.deliveries[need.Array()], delivery{need, in.Site(s).Start})
		}
	}
	if x.Needs == nil {
		return nil
	}
	in.findInputs(x, in.Site(s).Loop)
	return x
}

func (in *inserter) findInputs(x *Exchange, around *ir.Do) {
	for around != nil && around.Outer != nil {
		around = around.Outer
	}
	for _, need := range slices.Concat(x.Needs, x.Delivered) {
		for _, e := range need.exprs() {
			ir.EachRef(e, func(ref *ir.Ref, _ int) {
				switch v := ref.Var; {
				case ref.Loop != nil && ref.Loop.Depth > need.Depth, around == nil || !in.AssignedIn(v, around):
				case v.Rank() > 0 || v.Type != fortran.DefaultInteger:
					x.Volatile = true
				case !slices.Contains(x.Inputs, v):
					x.Inputs = append(x.Inputs, v)
				}
			})
		}
	}
}

// renewed lists what is valid at s although the loop around it assigns the
// array: it was valid when the loop began, and each iteration delivers it again
// after its last assignment, as a solver does that checks its residual.
func (in *inserter) renewed(need *Need, s ir.Stmt) []*Need {
	site := in.Site(s)
	if site.Loop == nil || site.Loop.Left || need.Identity() == "" {
		return nil
	}
	array, loop := need.Array(), in.Site(site.Loop)
	if in.Assigned(array, loop.Start, site.Start) {
		return nil
	}
	for _, later := range slices.Backward(site.Loop.Body) {
		if start := in.Site(later).Start; start <= site.Start || in.Assigned(array, start, loop.End) {
			break
		}
		if slices.ContainsFunc(slices.Concat(in.rounds[later]...), func(other *Need) bool { return !other.untimed && need.same(other) }) {
			return slices.DeleteFunc(in.stillValid(array, site.Loop), func(d *Need) bool { return d.Depth >= site.Loop.Depth })
		}
	}
	return nil
}

// stillValid lists the deliveries of an array after which nothing can assign
// it, or change which elements they meant, before s.
func (in *inserter) stillValid(array *ir.Var, s ir.Stmt) (valid []*Need) {
	stack, site := in.deliveries[array], in.Site(s)
	for _, d := range stack[max(0, len(stack)-mostRemembered):] {
		// A loop that lies between comes round again, with all its body.
		end := site.Start
		for loop := site.Loop; loop != nil && loop.Depth > d.Depth; loop = loop.Outer {
			end = in.Site(loop).End
		}
		changed := func(ref *ir.Ref) bool { return in.Assigned(ref.Var, d.since, end) }
		if d.since <= end && !changed(d.Operand.Ref) && !slices.ContainsFunc(d.inputs(), changed) {
			valid = append(valid, d.Need)
		}
	}
	return valid
}
