package simulate

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/space"
	"distsim/simulate/machine"
)

// smallestBatch is the size below which plain ops are cheaper than a batch.
const smallestBatch = 8

// batch is the bulk of one op. It never changes, so ops can share it.
type batch struct {
	// An exchange has transfers, by sender and then by receiver.
	transfers []transfer
	senders   []sender
	// Work has a number of instances for each of some processors.
	processors []int32
	instances  []int64
	most       int64 // the largest of those

	counted int // more than the schedule's flushed ops, if its size is already held
}

type sender struct{ id, messages int32 }

func newExchangeBatch(transfers []transfer, m *machine.Machine) *batch {
	b := &batch{transfers: transfers}
	count, largest := 0, int64(0)
	for i, t := range transfers {
		if largest = max(largest, t.bytes); i == 0 || t.from != transfers[i-1].from {
			count++
		}
	}
	if m.Flight(largest) == space.TooMany {
		diag.Raise(errOverflow)
	}
	b.senders = make([]sender, 0, count)
	for i, t := range transfers {
		if i == 0 || t.from != transfers[i-1].from {
			b.senders = append(b.senders, sender{id: t.from})
		}
		b.senders[len(b.senders)-1].messages++
	}
	return b
}

func (b *batch) size() int { return len(b.transfers) + len(b.processors) }

// playWork spends so many ticks on each instance.
func (t *timeline) playWork(b *batch, ticks int64) {
	if space.Multiply(b.most, ticks) == space.TooMany {
		diag.Raise(errOverflow)
	}
	clocks, instances, wrapped := t.clocks, b.instances[:len(b.processors)], t.wrapped
	for i, p := range b.processors {
		clocks[p] += instances[i] * ticks
		wrapped |= clocks[p]
	}
	t.wrapped = wrapped
}

// playExchange needs no queue. Once every clock has paid for its sends, taking
// the senders in ascending order also gives each receiver its messages in order.
func (t *timeline) playExchange(b *batch) {
	send, receive, perByte, transit := t.machine.Send, t.machine.Receive, t.machine.Byte, t.machine.Flight(0)
	clocks, shared, wrapped := t.clocks, t.shared, t.wrapped
	starts := slices.Grow(t.flying[:0], len(b.senders))
	for _, s := range b.senders {
		starts = append(starts, clocks[s.id]+shared)
		wrapped |= clocks[s.id] + shared
		clocks[s.id] += int64(s.messages) * send // an overflow shows below
	}
	rest := b.transfers
	for i, s := range b.senders {
		clock, port := starts[i], t.ports[s.id]
		for _, m := range rest[:s.messages] {
			clock += send
			port = max(clock, port) + m.bytes*perByte
			done := max(clocks[m.to], port+transit-shared) + receive
			clocks[m.to] = done
			wrapped |= clock | port | (port + transit) | done
		}
		t.ports[s.id], rest = port, rest[s.messages:]
	}
	t.flying, t.wrapped = starts[:0], wrapped
}
