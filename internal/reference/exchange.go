package reference

import (
	"cmp"
	"maps"
	"slices"

	"distsim/codegen"
	"distsim/internal/depend"
	"distsim/internal/interp"
	"distsim/ir"
)

// delivery is an element, and a processor that reads it.
type delivery struct {
	element
	reader int
}

// exchange finds this processor's messages by visiting every instance.
func (p *process) exchange(x *codegen.Exchange) {
	p.at, p.untimed = x.At, x.Untimed
	seen := map[delivery]bool{}
	for _, need := range x.Delivered {
		p.eachDelivery(need, func(d delivery, _ int) { seen[d] = true })
	}
	outgoing, incoming := map[int][]element{}, map[int][]element{}
	for _, need := range x.Needs {
		p.eachDelivery(need, func(d delivery, sender int) {
			switch {
			case seen[d]:
			case sender == p.id:
				outgoing[d.reader] = append(outgoing[d.reader], d.element)
			default:
				incoming[sender] = append(incoming[sender], d.element)
			}
			seen[d] = true
		})
	}
	for _, to := range slices.Sorted(maps.Keys(outgoing)) {
		p.send(to, ordered(outgoing[to]))
	}
	for _, from := range slices.Sorted(maps.Keys(incoming)) {
		p.receive(from, ordered(incoming[from]))
	}
}

func ordered(elements []element) []element {
	slices.SortFunc(elements, func(a, b element) int { return cmp.Or(a.array.ID-b.array.ID, cmp.Compare(a.offset, b.offset)) })
	return elements
}

// eachDelivery visits the remote reads of a need that this processor takes part in.
func (p *process) eachDelivery(need *codegen.Need, visit func(d delivery, sender int)) {
	p.eachInstance(need.Scopes, func() {
		if need.Doubtful && (!p.inside(need.Operand.Ref) || need.Readers.Ref != nil && !p.inside(need.Readers.Ref)) {
			return
		}
		owner := p.owner(need.Operand)
		for reader := range need.Readers.Mapping.Holders(p.owner(need.Readers)) {
			if sender := need.Operand.Mapping.Sender(owner, reader); sender != reader && (sender == p.id || reader == p.id) {
				visit(delivery{p.locate(need.Operand.Ref), reader}, sender)
			}
		}
	})
}

func (p *process) eachInstance(scopes []*depend.Scope, visit func()) {
	if len(scopes) == 0 {
		visit()
		return
	}
	scope := scopes[0]
	if scope.Loop == nil {
		if p.value(scope.Branch.Condition).Bool() == scope.Holds {
			p.eachInstance(scopes[1:], visit)
		}
		return
	}
	index := &p.memory.Scalars[scope.Loop.Index.ID]
	defer func(saved int64) { *index = saved }(*index)
	p.code.loops(scope.Loop)(p.memory, func(*interp.Memory) *ir.Jump {
		p.eachInstance(scopes[1:], visit)
		return nil
	})
}

func (p *process) inside(ref *ir.Ref) bool {
	index := make([]int64, len(ref.Subscripts))
	for dim, subscript := range ref.Subscripts {
		index[dim] = p.value(subscript).Int()
	}
	_, inside := ref.Var.Offset(index)
	return inside
}
