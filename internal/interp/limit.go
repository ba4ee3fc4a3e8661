package interp

import (
	"cmp"
	"context"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/internal/space"
	"distsim/internal/tree"
)

// Limits are those that a user can raise. A zero field has its default.
type Limits struct {
	// Values is the bytes for the array elements that one command holds.
	Values int64
	// Steps bounds one execution of a loop whose end is unknown.
	Steps int64
}

type limitsKey struct{}

// WithLimits has them hold for the work under the returned context.
func WithLimits(ctx context.Context, limits Limits) context.Context {
	return context.WithValue(ctx, limitsKey{}, limits)
}

func limitsOf(ctx context.Context) Limits {
	given, _ := ctx.Value(limitsKey{}).(Limits)
	return Limits{cmp.Or(given.Values, 1<<30), cmp.Or(given.Steps, 2_000_000)}
}

// RequireRoom refuses to hold some arrays so many times over.
func RequireRoom(ctx context.Context, arrays []*tree.Var, copies int) *diag.Error {
	var total int64
	for _, v := range arrays {
		bytes := int64(8)
		if v.Type.Base == fortran.Complex {
			bytes *= 2
		}
		if total = space.Add(total, space.Multiply(v.Size(), bytes*int64(copies))); total > limitsOf(ctx).Values {
			return diag.Errorf(v.Pos, "the values of %s are needed, and would take the run past %d bytes of them", v.Name, limitsOf(ctx).Values).
				Hint("make the arrays smaller, for instance with --set, or raise --max-values")
		}
	}
	return nil
}

// largestRecalled bounds the values that are copied to see whether a loop goes round in circles.
const largestRecalled = 1 << 24

// OpenLoop is one execution of a loop whose end is unknown.
type OpenLoop struct {
	memory *Memory
	loop   *tree.Do
	steps  int64
	// recalls means that the memory alone decides what the loop does. It is then
	// copied at each power of two, as in Brent's search for a cycle.
	recalls  bool
	recalled [][]int64
}

// Open starts one.
func (m *Memory) Open(loop *tree.Do) OpenLoop {
	return OpenLoop{memory: m, loop: loop, recalls: m.alone}
}

// firstRecall spares short loops the copy.
const firstRecall = 1 << 8

// Step counts an iteration. It raises an error if the loop cannot end, or has gone on for too long.
func (o *OpenLoop) Step() {
	m, at := o.memory, o.loop.At
	if o.loop.Once {
		return
	}
	if o.steps++; o.steps > m.limits.Steps {
		diag.Raise(diag.Errorf(at, "this loop has not ended after %d iterations", m.limits.Steps).Hint("check its exit test, fix its count with --trips %d=N, or raise --max-steps", at.Line()))
	}
	if m.Pulse(); !o.recalls || o.steps < firstRecall || m.input.streams != nil {
		return
	}
	if o.recalled != nil && slices.Equal(o.recalled[0], m.Scalars) && slices.EqualFunc(o.recalled[1:], slices.Concat(m.arrays, m.imaginary), slices.Equal) {
		diag.Raise(diag.Errorf(at, "this loop never ends: it comes back to the same values").Hint("check its exit test, or fix its count with --trips %d=N", at.Line()))
	}
	if o.steps&(o.steps-1) == 0 {
		o.recall()
	}
}

func (o *OpenLoop) recall() {
	values := 0
	o.recalled = o.recalled[:0]
	for _, array := range slices.Concat([][]int64{o.memory.Scalars}, o.memory.arrays, o.memory.imaginary) {
		if values += len(array); values > largestRecalled {
			o.recalls, o.recalled = false, nil
			return
		}
		o.recalled = append(o.recalled, slices.Clone(array))
	}
}
