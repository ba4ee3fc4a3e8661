package reference

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/internal/machine"
	"distsim/internal/spmd"
	"distsim/internal/tree"
	"distsim/ir"
)

func (p *process) among(h spmd.Holders) bool { return h.Mapping.Sender(p.owner(h), p.id) == p.id }

// partsOf lists what this processor holds of a reduction's variables.
func (p *process) partsOf(r *spmd.Reduction) (parts []element) {
	for _, v := range r.Vars {
		for offset, owner := range p.ownersOf(v) {
			if p.Layout.Of(v).Sender(int(owner), p.id) == p.id {
				parts = append(parts, element{v, int64(offset)})
			}
		}
	}
	return parts
}

func (p *process) begin(r *spmd.Reduction) {
	v := r.Vars[0]
	if delete(p.orders, r); !p.among(r.Group) || v.Rank() == 0 && (r.Idempotent() || r.Place(p.id) == 0) {
		return
	}
	for _, e := range p.partsOf(r) {
		p.memory.Store(v, e.offset, r.How.Neutral(v.Type))
		p.fresh[v.ID][e.offset] = true
	}
}

// markOrder notes the iteration of a new extreme, so that the one to prefer is the least.
func (p *process) markOrder(r *spmd.Reduction) {
	var order []int64
	for _, loop := range r.Order {
		if index := p.memory.Scalars[loop.Index.ID]; (loop.Range.Step.Const > 0) == r.Latest {
			order = append(order, -index)
		} else {
			order = append(order, index)
		}
	}
	p.orders[r] = order
}

func (p *process) combine(r *spmd.Reduction) {
	p.at, p.untimed = r.At, r.Untimed
	parts := p.partsOf(r)
	if !p.among(r.Group) {
		for _, e := range parts {
			p.fresh[e.array.ID][e.offset] = false
		}
		return
	}
	place, count := r.Place(p.id), int64(len(parts)/len(r.Vars))
	for _, round := range spmd.Rounds(r.Size()) {
		var senders []int
		for from := range r.Size() {
			if round.To(from) == place && count > 0 {
				senders = append(senders, r.Peer(p.id, from))
				p.expect(r.Peer(p.id, from), count*r.Bytes())
			}
		}
		if to := round.To(place); to >= 0 && count > 0 {
			m := &message{at: r.At, elements: parts, order: p.orders[r]}
			for _, e := range parts {
				if m.values = append(m.values, p.memory.Load(e.array, e.offset)); !p.fresh[e.array.ID][e.offset] {
					diag.Raise(failure(r.At, "processor %d combines its %s, which is stale", p.id+1, e))
				}
			}
			p.post(r.Peer(p.id, to), m, count*r.Bytes())
		}
		var received []*message
		for _, from := range senders {
			received = append(received, p.await(from, parts))
		}
		p.complete()
		for _, m := range received {
			p.merge(r, m, round.Final)
		}
	}
}

func (p *process) merge(r *spmd.Reduction, m *message, final bool) {
	join := func(x, y fortran.Value) fortran.Value {
		own := tree.Scalar(&tree.Var{Type: r.Vars[0].Type})
		op, _ := ir.Join(r.How, own, own).(*tree.Op)
		return op.Operation.Binary(x, y)
	}
	adopts := final
	if !final {
		count := int64(len(m.elements) / len(r.Vars))
		p.work(machine.Work{Flops: count, Stores: count})
	}
	if mine, theirs := p.memory.Load(r.Vars[0], m.elements[0].offset), m.values[0]; r.Order != nil && !final {
		tied := r.How == tree.Last || mine == theirs || r.Vars[0].Type.Base == fortran.Real && mine.Float() == theirs.Float()
		better := !tied && join(mine, theirs) != mine
		if adopts = m.order != nil && (p.orders[r] == nil || better || tied && slices.Compare(m.order, p.orders[r]) < 0); !adopts {
			return
		}
		p.orders[r] = m.order
	}
	for i, e := range m.elements {
		value := m.values[i]
		if !adopts {
			value = join(p.memory.Load(e.array, e.offset), value)
		}
		p.memory.Store(e.array, e.offset, value)
	}
}

func (p *process) spread(n *spmd.Spread) {
	p.at, p.untimed = n.At, n.Untimed
	root, sections := p.owner(n.From), map[link][]element{}
	for reader := range p.Layout.Processors {
		if n.From.Mapping.Sender(root, reader) != reader {
			sections[link{root, reader}] = []element{{n.Var, 0}}
		}
	}
	p.relay(sections, func(int) int { return 0 })
}
