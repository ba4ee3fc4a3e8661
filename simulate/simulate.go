// Package simulate times a node program on a machine.
//
// A message is sent and received within one step of the node program, so one
// pass in program order, with a clock for each processor, is exact. Three parts
// share the work:
//
//   - The planner walks the program. Where iterations have the same owners, it
//     plans one and asks for it to be repeated. Exchanges, and nests that send
//     nothing, are counted whole, and kept until their inputs change.
//   - The schedule holds the planned work, sends and receives as a flat list.
//   - The timeline plays that list on the clocks, and leaps over the repeats
//     of a loop once they advance evenly.
//
// Under contention, a message can be held up by one that comes later in the
// program. The event engine then takes the timeline's place, and plays the same
// schedule in order of time.
package simulate

import (
	"context"
	"errors"
	"slices"

	"distsim/codegen"
	"distsim/internal/course"
	"distsim/internal/diag"
	"distsim/internal/space"
	"distsim/simulate/machine"
)

// Processor is what one processor did. Times are in ticks, and
// Time = Compute + Send + Receive + Wait.
type Processor struct {
	Time, Compute, Send, Receive, Wait     int64
	Assignments, Sent, Received, BytesSent int64
}

// CommPercent is the share of Time not spent computing, or 0 when idle.
func (p *Processor) CommPercent() float64 {
	if p.Time == 0 {
		return 0
	}
	return 100 * float64(p.Time-p.Compute) / float64(p.Time)
}

// Result is the outcome of a simulation.
type Result struct {
	Makespan   int64 // the largest time
	Sequential int64 // the time on one processor, without guards
	Messages   int64
	Bytes      int64
	Shared     Processor // the work that every processor did alike
	Processors []Processor
	// Links are the busiest ones, in order, if there is contention.
	Links []Link
}

// Link is what one direction of a link carried.
type Link struct {
	Name            string
	Messages, Bytes int64
	// Busy is how long it was held, and Queued how long messages waited for it, in all.
	Busy, Queued int64
}

// Speedup is Sequential over Makespan, or 1 for a program that takes no time.
func (r *Result) Speedup() float64 {
	if r.Makespan == 0 {
		return 1
	}
	return float64(r.Sequential) / float64(r.Makespan)
}

// Build makes the system that a node program runs on.
func Build(program *codegen.Program, m *machine.Machine) (*machine.System, error) {
	load := machine.Load{Processors: program.Layout.Processors}
	if m.Levels != nil || m.Nests != nil {
		held, whole := program.Layout.Footprint()
		load.Held, load.Whole = slices.Max(held), whole
	}
	return m.Build(load)
}

// player is a sink that keeps the time.
type player interface {
	sink
	finish(sequential int64) *Result
}

// Run simulates a node program along its program's course.
func Run(ctx context.Context, c *course.Course, program *codegen.Program, m *machine.Machine) (*Result, error) {
	system, err := Build(program, m)
	if err != nil {
		return nil, err
	}
	if m.Network.Contention && system.Nodes > 1 {
		return perform(ctx, c, program, system, newEngine(ctx, system))
	}
	return perform(ctx, c, program, system, newTimeline(ctx, system))
}

func perform(ctx context.Context, c *course.Course, program *codegen.Program, system *machine.System, p player) (result *Result, err error) {
	err = diag.Catch(func() {
		sequential, end := plan(ctx, c, program, system, p)
		locate(end, func() { result = p.finish(sequential) })
	})
	return result, err
}

// errOverflow is raised for a time or a count that does not fit.
var errOverflow = errors.New("overflow")

// locate gives an overflow in step the place of a statement.
func locate(at diag.Pos, step func()) {
	err := diag.Catch(step)
	if errors.Is(err, errOverflow) {
		err = diag.Errorf(at, "overflow: by the end of this statement, a time or a count passes %d", int64(space.TooMany)).
			Hint("use smaller costs or a smaller problem; a machine in seconds reaches 106 days")
	}
	if err != nil {
		diag.Raise(err)
	}
}
