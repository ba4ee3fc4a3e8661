package interp

import (
	"fmt"
	"math/bits"
	"slices"

	"distsim/internal/fortran"
	"distsim/internal/tree"
)

// Tape holds, in program order, the outcome of each taped condition and the
// value of each taped assignment.
type Tape struct {
	outcomes []uint64
	count    uint64
	values   []fortran.Value
}

func (t *Tape) addOutcome(holds bool) {
	if t.count%64 == 0 {
		t.outcomes = append(t.outcomes, 0)
	}
	t.outcomes[t.count/64] |= uint64(fortran.Bool(holds).Int()) << (t.count % 64)
	t.count++
}

// Head reads a tape from its start.
type Head struct {
	Tape           *Tape
	outcome, value uint64
}

// Outcome reads the next condition.
func (h *Head) Outcome() bool {
	at := h.outcome
	h.outcome++
	return h.Tape.outcomes[at/64]>>(at%64)&1 == 1
}

// Count reads the next n conditions, and tells how many hold.
func (h *Head) Count(n int64) (held int64) {
	for end := h.outcome + uint64(n); h.outcome < end; {
		taken := min(64-h.outcome%64, end-h.outcome)
		held += int64(bits.OnesCount64(h.Tape.outcomes[h.outcome/64] >> (h.outcome % 64) << (64 - taken)))
		h.outcome += taken
	}
	return held
}

// Value reads the next assignment.
func (h *Head) Value() fortran.Value {
	h.value++
	return h.Tape.values[h.value-1]
}

// shortCut says why a run is long, and how to shorten it.
func shortCut(program *tree.Program) string {
	var first *tree.If
	var ended *tree.Do
	tree.Inspect(program.Body, func(s tree.Stmt) {
		if branch, ok := s.(*tree.If); ok && branch.Taped && first == nil {
			first = branch
		}
		if loop, ok := s.(*tree.Do); ok && loop.Left && !loop.Once && ended == nil {
			tree.Inspect(loop.Body, func(inner tree.Stmt) {
				if branch, ok := inner.(*tree.If); ok && branch.Taped && slices.ContainsFunc(slices.Concat(branch.Then, branch.Else), isJump) {
					ended = loop
				}
			})
		}
	})
	switch {
	case ended != nil:
		return fmt.Sprintf("%s: array data decides when this loop ends, so distsim is computing that data, which may take long; --trips %d=N fixes the count instead",
			ended.At, ended.At.Line())
	case first != nil:
		return fmt.Sprintf("%s: array data decides this test, so distsim is computing that data, which may take long; --trips LINE=N shortens a loop around it", first.At)
	}
	return "the loops of this program follow no pattern, so distsim is going through their iterations, which may take long; --trips LINE=N or --region shortens the run"
}

func isJump(s tree.Stmt) bool {
	_, jumps := s.(*tree.Jump)
	return jumps
}
