package simulate

import (
	"iter"
	"slices"

	"distsim/internal/capped"
	"distsim/internal/diag"
	"distsim/internal/machine"
)

// smallestBatch is the size below which plain ops are cheaper than a batch.
const smallestBatch = 8

// batch is the bulk of one op. Ops share it, so it must not change while the schedule holds it.
type batch struct {
	// An exchange has transfers, by sender and then by receiver.
	transfers []transfer
	paths     []machine.Path
	senders   []sender
	sites     []siteID // of each transfer, if a profile is kept and they differ
	shares    []share
	waits     bool // some transfer is synchronous
	// Work has a number of instances for each of some processors.
	processors []int32
	instances  []int64
	most       int64 // the largest of those

	counted int // more than the schedule's flushed ops, if its size is already held
}

type sender struct {
	id, messages int32
	overhead     int64 // of all its sends
}

func newExchangeBatch(transfers []transfer, system *machine.System) *batch {
	b := &batch{transfers: transfers, paths: make([]machine.Path, len(transfers))}
	count := 0
	for i, t := range transfers {
		if i == 0 || t.from != transfers[i-1].from {
			count++
		}
	}
	b.senders = make([]sender, 0, count)
	for i, t := range transfers {
		if i == 0 || t.from != transfers[i-1].from {
			b.senders = append(b.senders, sender{id: t.from})
		}
		b.paths[i] = system.Path(int(t.from), int(t.to), t.bytes)
		s, rate := &b.senders[len(b.senders)-1], system.Rate(b.paths[i])
		s.messages, s.overhead, b.waits = s.messages+1, capped.Add(s.overhead, rate.Send), b.waits || rate.Synchronous
		// Each flight must fit, so that playing need not check its products.
		if (i == 0 || b.paths[i] != b.paths[i-1] || t.bytes > transfers[i-1].bytes) && system.Flight(b.paths[i], t.bytes) == capped.TooMany {
			diag.Raise(errOverflow)
		}
	}
	return b
}

// resize gives the transfers other sizes. Mostly their paths stay as they were.
func (b *batch) resize(sizes []int64, system *machine.System) {
	same := true
	for i, path := range b.paths {
		t, bytes := &b.transfers[i], sizes[i]
		same = same && system.Rate(path).Covers(bytes) && (bytes <= t.bytes || system.Flight(path, bytes) != capped.TooMany)
		t.bytes = bytes
	}
	if !same {
		*b = *newExchangeBatch(b.transfers, system)
	}
}

func (b *batch) size() int { return len(b.transfers) + len(b.processors) }

// sides yields each side that a transfer of an exchange has, with the transfer's place, in order.
func (b *batch) sides(system *machine.System) iter.Seq2[opKind, int] {
	return func(yield func(opKind, int) bool) {
		for _, kind := range sides(b.waits) {
			for k, path := range b.paths {
				if (kind == opSend || kind == opReceive || system.Rate(path).Synchronous) && !yield(kind, k) {
					return
				}
			}
		}
	}
}

// playWork spends so many ticks on each instance.
func (t *timeline) playWork(b *batch, ticks int64) {
	if capped.Multiply(b.most, ticks) == capped.TooMany {
		diag.Raise(errOverflow)
	}
	clocks, instances, wrapped := t.clocks, b.instances[:len(b.processors)], t.wrapped
	for i, p := range b.processors {
		clocks[p] += instances[i] * ticks
		wrapped |= clocks[p]
	}
	t.wrapped, t.played = wrapped, t.played+int64(len(instances))
}

// playExchange needs no queue. Once every clock has paid for its sends, taking
// the senders in ascending order also gives each receiver its messages in order.
func (t *timeline) playExchange(b *batch) {
	t.played += int64(len(b.transfers))
	for i := 0; b.waits && i < len(b.transfers); i++ {
		t.post(b.transfers[i].to)
	}
	clocks, rates, shared, wrapped := t.clocks, t.system.Rates, t.shared, t.wrapped
	starts := slices.Grow(t.flying[:0], len(b.senders))
	for _, s := range b.senders {
		starts = append(starts, clocks[s.id]+shared)
		wrapped |= clocks[s.id] + shared
		clocks[s.id] += s.overhead // an overflow shows below
	}
	first := 0
	for i, s := range b.senders {
		clock, port, paths := starts[i], t.ports[s.id], b.paths[first:][:s.messages]
		for k, m := range b.transfers[first:][:len(paths)] {
			rate, links := &rates[paths[k].Rate()], paths[k].Links()
			clock += rate.Send
			port = max(clock, port)
			if rate.Synchronous {
				port = max(port, t.ready[m.to])
			}
			port += m.bytes * rate.Byte
			arrival := port + rate.Latency + links*rate.Step + (links-1)*m.bytes*rate.Relay
			if rate.Synchronous {
				t.delivered[s.id] = max(t.delivered[s.id], arrival)
			}
			done := max(clocks[m.to], arrival-shared) + rate.Receive
			clocks[m.to] = done
			wrapped |= clock | port | arrival | done
		}
		t.ports[s.id], first = port, first+len(paths)
	}
	t.flying, t.wrapped = starts[:0], wrapped
	for i := 0; b.waits && i < len(b.senders); i++ {
		t.complete(b.senders[i].id)
	}
}
