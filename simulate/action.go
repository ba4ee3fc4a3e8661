package simulate

import (
	"distsim/codegen"
	"distsim/internal/course"
	"distsim/internal/space"
)

// plannedAction is an action with its costs worked out.
type plannedAction struct {
	*planner
	guards int64 // ticks, on every processor
	alone  int64 // ticks, on a machine of one processor
	stages []plannedStage
}

type plannedStage struct {
	readers     codegen.Holders
	everyone    bool
	fetches     []fetch
	rest        int64 // ticks after the last receive
	assignments int64
}

// fetch is an operand that may be remote.
type fetch struct {
	codegen.Holders
	before        int64 // ticks since the previous receive
	bytes, flight int64
	owner         int // in the current instance
}

func (p *planner) action(a *codegen.Action, around course.Sweeps) *plannedAction {
	planned := &plannedAction{planner: p}
	if a.Untimed {
		return planned
	}
	planned.guards = space.Multiply(a.Guards, p.machine.Guard)
	for i, stage := range a.Stages {
		s := p.stage(stage)
		work := space.Multiply(int64(len(stage.Operands)), p.machine.Load)
		if i == len(a.Stages)-1 {
			arithmetic := space.Add(space.Multiply(a.Flops, p.machine.Flop), space.Multiply(a.Stores, p.machine.Store))
			s.rest, s.assignments, work = space.Add(s.rest, arithmetic), a.Stores, space.Add(work, arithmetic)
		}
		if !a.Extra {
			planned.alone = space.Add(planned.alone, work)
		}
		if a.Unpaid {
			continue
		}
		planned.stages = append(planned.stages, s)
		around.Repeat(s.readers.Owner)
		for _, f := range s.fetches {
			around.Repeat(f.Owner)
		}
	}
	return planned
}

func (p *planner) stage(stage codegen.Stage) plannedStage {
	s := plannedStage{readers: stage.Readers, everyone: stage.Readers.Mapping.Replicas() == p.layout.Processors}
	for _, operand := range stage.Operands {
		if operand.Fetched && !operand.Includes(stage.Readers, p.layout) {
			bytes := operand.Ref.Var.Type.Bytes()
			s.fetches = append(s.fetches, fetch{Holders: operand.Holders, before: s.rest, bytes: bytes, flight: p.machine.Flight(bytes)})
			s.rest = 0
		}
		s.rest = space.Add(s.rest, p.machine.Load)
	}
	return s
}

// plan schedules the current instance.
func (a *plannedAction) plan() {
	a.sequential = space.Add(a.sequential, a.alone)
	a.work(opShared, 0, a.guards, 0)
	for i := range a.stages {
		s := &a.stages[i]
		readers := int(a.Value(s.readers.Owner))
		for k := range s.fetches {
			f := &s.fetches[k]
			f.owner = int(a.Value(f.Owner))
			a.messages(opSend, s, readers, f)
		}
		for k := range s.fetches {
			a.spend(s, readers, s.fetches[k].before, 0)
			a.messages(opReceive, s, readers, &s.fetches[k])
		}
		a.spend(s, readers, s.rest, s.assignments)
	}
}

func (a *plannedAction) messages(kind opKind, s *plannedStage, readers int, f *fetch) {
	for reader := range s.readers.Mapping.Holders(readers) {
		if sender := f.Mapping.Sender(f.owner, reader); sender != reader {
			a.message(kind, sender, reader, f.bytes, f.flight)
		}
	}
}

func (a *plannedAction) spend(s *plannedStage, readers int, ticks, assignments int64) {
	if s.everyone {
		a.work(opShared, 0, ticks, assignments)
		return
	}
	for reader := range s.readers.Mapping.Holders(readers) {
		a.work(opWork, reader, ticks, assignments)
	}
}
