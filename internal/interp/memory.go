// Package interp evaluates a program with real values, in one address space.
// Expressions and statements are compiled to closures once, and may then run
// on any number of memories.
package interp

import (
	"context"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/internal/progress"
	"distsim/internal/space"
	"distsim/ir"
)

const (
	// MaxValues bounds the array elements that one command holds in memory.
	MaxValues = 1 << 28
	// maxOpenSteps bounds the iterations of loops whose end is unknown.
	maxOpenSteps = 100_000_000
)

// Memory holds the values of a program's variables.
type Memory struct {
	Scalars []int64           // by variable ID
	Arrays  [][]fortran.Value // by variable ID; nil where not allocated
	// Seeded lists the arrays of which an unset element has been read.
	Seeded []*ir.Var
	Meter  *progress.Meter

	program   *ir.Program
	ctx       context.Context //nolint:containedctx // a memory lives for one run
	unset     [][]bool        // by variable ID and offset; nil once nothing is to be learnt
	culprit   ir.Expr
	pulses    int64
	openSteps int64
}

// RequireRoom refuses to hold some arrays so many times over.
func RequireRoom(arrays []*ir.Var, copies int) *diag.Error {
	var total int64
	for _, v := range arrays {
		if total = space.Add(total, space.Multiply(v.Size(), int64(copies))); total > MaxValues {
			return diag.Errorf(v.Pos, "the values of %s are needed, and would take the run past %d array elements in memory", v.Name, MaxValues).
				Hint("make the arrays smaller, for instance with --set")
		}
	}
	return nil
}

// NewMemory holds every scalar and the wanted arrays. What the program leaves
// unset is seeded. It raises an error if the arrays are too large.
func NewMemory(ctx context.Context, program *ir.Program, wanted func(*ir.Var) bool) *Memory {
	count := len(program.Vars)
	m := &Memory{
		Scalars: make([]int64, count), Arrays: make([][]fortran.Value, count),
		Meter: progress.From(ctx), program: program, ctx: ctx, unset: make([][]bool, count),
	}
	held := slices.DeleteFunc(slices.Clone(program.Vars), func(v *ir.Var) bool { return v.Rank() > 0 && !wanted(v) })
	if err := RequireRoom(held, 1); err != nil {
		diag.Raise(err)
	}
	for _, v := range held {
		m.initialise(v)
	}
	return m
}

func (m *Memory) initialise(v *ir.Var) {
	values, seed := make([]fortran.Value, v.Size()), SeedOf(v)
	if v.Init == nil && v.Steers {
		m.unset[v.ID] = make([]bool, len(values))
	}
	for offset := range values {
		value, given := v.InitialValue(int64(offset))
		if !given {
			if value = seed.At(int64(offset)); v.Steers {
				m.unset[v.ID][offset] = true
			}
		}
		values[offset] = value
	}
	if v.Rank() == 0 {
		m.Scalars[v.ID] = int64(values[0])
	} else {
		m.Arrays[v.ID] = values
	}
}

// Load reads a scalar, or an element by its offset.
func (m *Memory) Load(v *ir.Var, offset int64) fortran.Value {
	if v.Rank() == 0 {
		return fortran.Value(m.Scalars[v.ID])
	}
	return m.Arrays[v.ID][offset]
}

// Store writes a scalar, or an element by its offset.
func (m *Memory) Store(v *ir.Var, offset int64, value fortran.Value) {
	if v.Rank() == 0 {
		m.Scalars[v.ID] = int64(value)
	} else {
		m.Arrays[v.ID][offset] = value
	}
	if unset := m.unset[v.ID]; unset != nil {
		unset[offset] = false
	}
}

// Pulse marks progress, and raises the context's error once it has one.
func (m *Memory) Pulse() {
	if m.pulses++; m.pulses&0x3ff == 0 && m.ctx.Err() != nil {
		diag.Raise(m.ctx.Err())
	}
}

// OpenStep counts an iteration of a loop whose end is unknown.
func (m *Memory) OpenStep(loop *ir.Do) {
	if m.openSteps++; m.openSteps > maxOpenSteps {
		diag.Raise(diag.Errorf(loop.At, "this loop has not ended after %d iterations", maxOpenSteps).Hint("check its exit test, or give it bounds"))
	}
	m.Pulse()
}
