package simulate

import (
	"context"

	"distsim/internal/diag"
	"distsim/internal/progress"
	"distsim/internal/space"
	"distsim/simulate/machine"
)

// timeline plays a schedule.
type timeline struct {
	ctx     context.Context //nolint:containedctx // a timeline lives for one run
	machine *machine.Machine
	meter   *progress.Meter
	line    int  // of the outermost statement under way
	whole   bool // the ops are one repeat, whose progress is then worth showing

	// A processor's clock is shared + clocks[p], so that a cost that all pay is
	// one addition.
	shared  int64
	clocks  []int64
	ports   []int64 // when each processor's link is next free
	flying  []int64 // arrival times, oldest first
	landed  int     // of those, how many are received
	wrapped int64   // negative once a time has overflowed

	totals  []Processor
	common  Processor // what every processor did
	watcher leapScratch
}

func newTimeline(ctx context.Context, m *machine.Machine, processors int) *timeline {
	return &timeline{
		ctx: ctx, machine: m, meter: progress.From(ctx),
		clocks: make([]int64, processors), ports: make([]int64, processors), totals: make([]Processor, processors),
	}
}

func (t *timeline) consume(ops []op, line int) {
	t.line, t.whole = line, len(ops) > 0 && ops[0].kind == opRepeat && int(ops[0].amount) == len(ops)-1
	t.tally(ops, 1)
	t.play(ops)
	t.check()
}

func (t *timeline) check() {
	if t.wrapped < 0 {
		diag.Raise(errOverflow)
	}
	if err := t.ctx.Err(); err != nil {
		diag.Raise(err)
	}
}

// tally adds up what does not depend on the clocks.
func (t *timeline) tally(ops []op, times int64) {
	add := func(total *int64, each int64) {
		*total = space.Add(*total, space.Multiply(each, times))
		t.wrapped |= *total + 1
	}
	for i := 0; i < len(ops); i++ {
		switch o := &ops[i]; o.kind {
		case opWork:
			add(&t.totals[o.to].Compute, o.amount)
			add(&t.totals[o.to].Assignments, o.count)
		case opShared:
			add(&t.common.Compute, o.amount)
			add(&t.common.Assignments, o.count)
		case opSend:
			add(&t.totals[o.from].Sent, 1)
			add(&t.totals[o.from].BytesSent, o.amount)
		case opReceive:
			add(&t.totals[o.to].Received, 1)
		case opBulk:
			for k, p := range o.batch.processors {
				add(&t.totals[p].Compute, space.Multiply(o.amount, o.batch.instances[k]))
				add(&t.totals[p].Assignments, space.Multiply(o.count, o.batch.instances[k]))
			}
		case opExchange:
			for _, m := range o.batch.transfers {
				add(&t.totals[m.from].Sent, 1)
				add(&t.totals[m.from].BytesSent, m.bytes)
				add(&t.totals[m.to].Received, 1)
			}
		case opRepeat:
			t.tally(ops[i+1:][:o.amount], space.Multiply(times, o.count))
			i += int(o.amount)
		}
	}
}

// sum adds times, and notes an overflow.
func (t *timeline) sum(a, b int64) int64 {
	t.wrapped |= a + b
	return a + b
}

func (t *timeline) play(ops []op) {
	for i := 0; i < len(ops); i++ {
		switch o := &ops[i]; o.kind {
		case opWork:
			t.clocks[o.to] = t.sum(t.clocks[o.to], o.amount)
		case opShared:
			t.shared = t.sum(t.shared, o.amount)
		case opSend:
			t.clocks[o.from] = t.sum(t.clocks[o.from], t.machine.Send)
			depart := max(t.sum(t.clocks[o.from], t.shared), t.ports[o.from])
			t.ports[o.from] = depart + o.amount*t.machine.Byte // no later than the arrival
			t.flying = append(t.flying, t.sum(depart, o.count))
		case opReceive:
			t.clocks[o.to] = t.sum(max(t.clocks[o.to], t.flying[t.landed]-t.shared), t.machine.Receive)
			if t.landed++; t.landed == len(t.flying) {
				t.flying, t.landed = t.flying[:0], 0
			}
		case opBulk:
			t.playWork(o.batch, o.amount)
		case opExchange:
			t.playExchange(o.batch)
		case opRepeat:
			t.repeat(ops[i+1:][:o.amount], o.count)
			i += int(o.amount)
		}
	}
}

func (t *timeline) finish(sequential int64) *Result {
	result := &Result{Sequential: sequential, Shared: t.common, Processors: t.totals}
	var assignments int64
	for i := range t.totals {
		p := &t.totals[i]
		p.Time = space.Add(t.clocks[i], t.shared)
		p.Compute += t.common.Compute
		p.Assignments = space.Add(p.Assignments, t.common.Assignments)
		p.Send, p.Receive = p.Sent*t.machine.Send, p.Received*t.machine.Receive
		p.Wait = p.Time - p.Compute - p.Send - p.Receive
		result.Makespan = max(result.Makespan, p.Time)
		result.Messages, result.Bytes = space.Add(result.Messages, p.Sent), space.Add(result.Bytes, p.BytesSent)
		assignments = max(assignments, p.Assignments)
	}
	if max(result.Makespan, sequential, result.Messages, result.Bytes, assignments) == space.TooMany {
		diag.Raise(errOverflow)
	}
	return result
}
