package simulate

import (
	"context"

	"distsim/internal/diag"
	"distsim/internal/machine"
	"distsim/internal/progress"
	"distsim/internal/space"
)

// ledger adds up what does not depend on the clocks.
type ledger struct {
	ctx    context.Context //nolint:containedctx // a ledger lives for one run
	system *machine.System
	meter  *progress.Meter

	totals  []Processor
	common  Processor // what every processor did
	wrapped int64     // negative once a time or a count has overflowed
	profile *profile

	limit           Limit
	planned         standing
	tallied, played int64 // ops, and entries of batches
	reviewed        int64 // the effort when the clocks were last held against the limit
}

func newLedger(ctx context.Context, system *machine.System) ledger {
	return ledger{ctx: ctx, system: system, meter: progress.From(ctx), totals: make([]Processor, system.Processors)}
}

func (l *ledger) books() *ledger { return l }

func (l *ledger) check(reached func(processor int) int64) {
	if l.wrapped < 0 {
		diag.Raise(errOverflow)
	}
	if err := l.ctx.Err(); err != nil {
		diag.Raise(err)
	}
	l.review(reached)
}

// sum adds times, and notes an overflow.
func (l *ledger) sum(a, b int64) int64 {
	l.wrapped |= a + b
	return a + b
}

func (l *ledger) add(total *int64, each, times int64) {
	if times != 1 {
		each = space.Multiply(each, times)
	}
	*total = l.sum(*total, each)
	l.wrapped |= *total + 1
}

func (l *ledger) tally(ops []op, times int64) {
	add := func(total *int64, each int64) { l.add(total, each, times) }
	send := func(from int32, bytes int64, path machine.Path) {
		add(&l.totals[from].Sent, 1)
		add(&l.totals[from].BytesSent, bytes)
		add(&l.totals[from].Send, l.system.Rate(path).Send)
	}
	receive := func(to int32, path machine.Path) {
		add(&l.totals[to].Received, 1)
		add(&l.totals[to].Receive, l.system.Rate(path).Receive)
	}
	for i := 0; i < len(ops); i++ {
		o := &ops[i]
		if l.tallied++; o.batch != nil {
			l.tallied += int64(o.batch.size())
		}
		if l.profile != nil {
			l.profile.tally(o, times, l)
		}
		switch o.kind {
		case opWork:
			add(&l.totals[o.to].Compute, o.amount)
			add(&l.totals[o.to].Assignments, o.count)
		case opShared:
			add(&l.common.Compute, o.amount)
			add(&l.common.Assignments, o.count)
		case opSend:
			send(o.from, o.amount, o.path)
		case opReceive:
			receive(o.to, o.path)
		case opBulk:
			for k, p := range o.batch.processors {
				add(&l.totals[p].Compute, space.Multiply(o.amount, o.batch.instances[k]))
				add(&l.totals[p].Assignments, space.Multiply(o.count, o.batch.instances[k]))
			}
		case opExchange:
			for k, m := range o.batch.transfers {
				send(m.from, m.bytes, o.batch.paths[k])
				receive(m.to, o.batch.paths[k])
			}
		case opRepeat:
			l.tally(ops[i+1:][:o.amount], space.Multiply(times, o.count))
			i += int(o.amount)
		case opPost, opComplete:
		}
	}
}

// close books as waiting whatever else lies before each processor's end.
func (l *ledger) close(sequential int64, end func(processor int) int64) *Result {
	result := &Result{Sequential: sequential, Shared: l.common, Processors: l.totals, Effort: l.effort()}
	var assignments int64
	for i := range l.totals {
		p := &l.totals[i]
		p.Time = end(i)
		p.Compute += l.common.Compute
		p.Assignments = space.Add(p.Assignments, l.common.Assignments)
		p.Wait = p.Time - p.Compute - p.Send - p.Receive
		result.Makespan = max(result.Makespan, p.Time)
		result.Messages, result.Bytes = space.Add(result.Messages, p.Sent), space.Add(result.Bytes, p.BytesSent)
		assignments = max(assignments, p.Assignments)
	}
	if max(result.Makespan, sequential, result.Messages, result.Bytes, assignments) == space.TooMany {
		diag.Raise(errOverflow)
	}
	if result.Energy = Meter(l.totals, l.system.Machine.Power); l.system.First > 0 {
		result.Master, result.Processors = &l.totals[0], l.totals[1:]
	}
	for p, absences := range l.system.Absences {
		if result.Absences == nil {
			result.Absences = map[int][]machine.Absence{}
		}
		if absences != nil {
			result.Absences[p+1-l.system.First] = absences
		}
	}
	return result
}
