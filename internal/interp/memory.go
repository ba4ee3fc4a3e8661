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
	"distsim/internal/tree"
)

const (
	// longRun is the iterations, a second or two's worth, after which a run says that it is long.
	longRun = 1 << 24
)

// Memory holds the values of a program's variables.
type Memory struct {
	Scalars []int64 // by variable ID
	// Seeded lists the arrays of which an unset element has been read.
	Seeded []*tree.Var
	Meter  *progress.Meter
	// Advises has a run that turns out long say how to shorten it.
	Advises bool

	program        *tree.Program
	arrays         [][]int64 // by variable ID; nil where not held
	imaginary      [][]int64 // the same, for complex scalars too
	input          input
	ctx            context.Context //nolint:containedctx // a memory lives for one run
	unset          [][]bool        // by variable ID and offset; nil once nothing is to be learnt
	stack          []fortran.Value // the arguments of operations under way
	culprit        tree.Expr
	pulses, weight int64
	limits         Limits
	// alone means that no tape and no other process has a say in the flow of control.
	alone bool
}

// NewMemory holds every scalar and the wanted arrays. What the program leaves
// unset is seeded. It raises an error if the arrays are too large.
func NewMemory(ctx context.Context, program *tree.Program, wanted func(*tree.Var) bool) *Memory {
	count := len(program.Vars)
	m := &Memory{
		Scalars: make([]int64, count), arrays: make([][]int64, count), imaginary: make([][]int64, count),
		Meter: progress.From(ctx), program: program, ctx: ctx, limits: limitsOf(ctx), unset: make([][]bool, count),
	}
	held := slices.DeleteFunc(slices.Clone(program.Vars), func(v *tree.Var) bool { return v.Rank() > 0 && !wanted(v) })
	if err := RequireRoom(ctx, held, 1); err != nil {
		diag.Raise(err)
	}
	for _, v := range held {
		m.initialise(v)
	}
	return m
}

func (m *Memory) initialise(v *tree.Var) {
	size, seed := v.Size(), SeedOf(v)
	if m.arrays[v.ID] = m.Scalars[v.ID : v.ID+1]; v.Rank() > 0 {
		m.arrays[v.ID] = make([]int64, size)
	}
	if v.Type.Base == fortran.Complex {
		m.imaginary[v.ID] = make([]int64, size)
	}
	var unset []bool
	if v.Init == nil && v.Steers {
		unset = make([]bool, size)
	}
	for offset := range size {
		m.Pulse()
		value, given := v.InitialValue(offset)
		if !given {
			if value = seed.At(offset); v.Steers {
				unset[offset] = true
			}
		}
		m.Store(v, offset, value)
	}
	m.unset[v.ID] = unset
}

// Load reads a scalar, or an element by its offset.
func (m *Memory) Load(v *tree.Var, offset int64) fortran.Value {
	value := fortran.Int(m.arrays[v.ID][offset])
	if parts := m.imaginary[v.ID]; parts != nil {
		value.High = parts[offset]
	}
	return value
}

// Store writes a scalar, or an element by its offset.
func (m *Memory) Store(v *tree.Var, offset int64, value fortran.Value) {
	m.arrays[v.ID][offset] = value.Low
	if parts := m.imaginary[v.ID]; parts != nil {
		parts[offset] = value.High
	}
	if unset := m.unset[v.ID]; unset != nil {
		unset[offset] = false
	}
}

// Pulse marks progress, and raises the context's error once it has one.
func (m *Memory) Pulse() {
	if m.pulses++; m.pulses&0x3ff != 0 {
		return
	}
	if m.ctx.Err() != nil {
		diag.Raise(m.ctx.Err())
	}
	if m.pulses+m.weight >= longRun && m.Advises {
		m.Advises = false
		progress.Advise(m.ctx, shortCut(m.program))
	}
}

// Weigh counts work that is worth so many iterations.
func (m *Memory) Weigh(iterations int64) { m.weight += iterations }
