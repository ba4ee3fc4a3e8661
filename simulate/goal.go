package simulate

import (
	"bufio"
	"context"
	"io"
	"strconv"

	"distsim/internal/course"
	"distsim/internal/diag"
	"distsim/internal/machine"
	"distsim/internal/spmd"
)

// mostGOALMessages bounds a GOAL schedule, which lists every message and is
// built in memory.
const mostGOALMessages = 1 << 24

// WriteGOAL writes the schedule in the GOAL language of LogGOPSim. Ranks count
// from 0, each operation requires the one before it, and calc is in ticks.
func WriteGOAL(ctx context.Context, out io.Writer, c *course.Course, program *spmd.Program, m *machine.Machine) error {
	system, err := Build(program, m)
	if err != nil {
		return err
	}
	result, err := perform(ctx, c, program, newTimeline(ctx, system))
	if err != nil {
		return err
	}
	if result.Messages > mostGOALMessages {
		return diag.Errorf(diag.Pos{}, "this run has %d messages, and a GOAL schedule holds at most %d", result.Messages, mostGOALMessages).
			Hint("use fewer steps or processors; --comm vector sends the fewest")
	}
	g := &goalSink{ranks: make([]goalRank, program.Layout.Processors)}
	if err := diag.Catch(func() { plan(ctx, c, program, system, nil, g) }); err != nil {
		return err
	}
	return g.write(out)
}

type goalSink struct {
	ranks  []goalRank
	shared int64
}

type goalRank struct {
	events []goalEvent
	// Its work since the last event is pending, plus the sink's shared work.
	pending int64
}

type goalEvent struct {
	kind   opKind
	peer   int32
	amount int64
}

func (g *goalSink) consume(ops []op, planned standing) {
	for i := 0; i < len(ops); i++ {
		switch o := &ops[i]; o.kind {
		case opWork:
			g.ranks[o.to].pending += o.amount
		case opShared:
			g.shared += o.amount
		case opBulk:
			for k, p := range o.batch.processors {
				g.ranks[p].pending += o.amount * o.batch.instances[k]
			}
		case opSend:
			g.add(o.from, goalEvent{opSend, o.to, o.amount})
		case opReceive:
			g.add(o.to, goalEvent{opReceive, o.from, o.amount})
		case opExchange:
			for _, t := range o.batch.transfers {
				g.add(t.from, goalEvent{opSend, t.to, t.bytes})
			}
			for _, t := range o.batch.transfers {
				g.add(t.to, goalEvent{opReceive, t.from, t.bytes})
			}
		case opRepeat:
			for range o.count {
				g.consume(ops[i+1:][:o.amount], planned)
			}
			i += int(o.amount)
		case opPost, opComplete:
		}
	}
}

func (g *goalSink) add(rank int32, e goalEvent) {
	r := &g.ranks[rank]
	g.closeWork(r)
	r.events = append(r.events, e)
}

func (g *goalSink) closeWork(r *goalRank) {
	if ticks := r.pending + g.shared; ticks > 0 {
		r.events, r.pending = append(r.events, goalEvent{kind: opWork, amount: ticks}), -g.shared
	}
}

func (g *goalSink) write(out io.Writer) error {
	w := bufio.NewWriterSize(out, 1<<16)
	var line []byte
	put := func(text string, n int64) { line = strconv.AppendInt(append(line, text...), n, 10) }
	end := func(text string) {
		_, _ = w.Write(append(line, text...)) // the buffer keeps its error
		line = line[:0]
	}
	put("num_ranks ", int64(len(g.ranks)))
	end("\n")
	for rank := range g.ranks {
		g.closeWork(&g.ranks[rank])
		put("\nrank ", int64(rank))
		end(" {\n")
		for i, e := range g.ranks[rank].events {
			put("l", int64(i+1))
			words := goalWords[e.kind]
			if put(words[0], e.amount); e.kind != opWork {
				put(words[1], int64(e.peer))
				put(" tag ", 0)
			}
			if i > 0 {
				put("\nl", int64(i+1))
				put(" requires l", int64(i))
			}
			end("\n")
		}
		end("}\n")
	}
	return w.Flush()
}

var goalWords = [...][2]string{opWork: {": calc "}, opSend: {": send ", "b to "}, opReceive: {": recv ", "b from "}}
