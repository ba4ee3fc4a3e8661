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
package simulate

import (
	"context"
	"errors"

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
}

// Speedup is Sequential over Makespan, or 1 for a program that takes no time.
func (r *Result) Speedup() float64 {
	if r.Makespan == 0 {
		return 1
	}
	return float64(r.Sequential) / float64(r.Makespan)
}

// Run simulates a node program along its program's course.
func Run(ctx context.Context, c *course.Course, program *codegen.Program, m *machine.Machine) (*Result, error) {
	var result *Result
	err := diag.Catch(func() {
		t := newTimeline(ctx, m, program.Layout.Processors)
		sequential, end := plan(ctx, c, program, m, t)
		locate(end, func() { result = t.finish(sequential) })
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
