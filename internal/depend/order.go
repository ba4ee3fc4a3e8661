package depend

import (
	"slices"

	"distsim/ir"
)

// access is an element that a statement reads or writes.
type access struct {
	site   *Site
	ref    *ir.Ref
	writes bool
}

func (a *Analysis) accesses(body []ir.Stmt) (all []access) {
	ir.Inspect(body, func(s ir.Stmt) {
		assign, _ := s.(*ir.Assign)
		for _, ref := range ir.Elements(s) {
			all = append(all, access{a.sites[s], ref, assign != nil && ref == assign.Target})
		}
	})
	return all
}

// Interchangeable reports whether the iterations of a body may be taken in the order of its inner loop first.
func (a *Analysis) Interchangeable(outer, inner *ir.Do) bool {
	all := a.accesses(inner.Body)
	return !a.conflict(outer, inner, all, all)
}

// Separable reports whether a loop may run all its iterations of one part of its body before any of a later part.
func (a *Analysis) Separable(loop *ir.Do, earlier, later []ir.Stmt) bool {
	return !a.conflict(loop, nil, a.accesses(later), a.accesses(earlier))
}

// conflict reports whether one of the first accesses and one of the second may
// touch the same element, one of them to write it, when the second is in a later
// iteration of loop, and in an earlier one of reversed if that is not nil. Both step by constants.
func (a *Analysis) conflict(loop, reversed *ir.Do, first, second []access) bool {
	return slices.ContainsFunc(first, func(x access) bool {
		return slices.ContainsFunc(second, func(y access) bool {
			if x.ref.Var != y.ref.Var || !x.writes && !y.writes {
				return false
			}
			m := a.meeting(loop, x.site, y.site, x.ref, y.ref)
			if m.later(loop, reading, writing); reversed != nil {
				m.later(reversed, writing, reading)
			}
			return m.solvable()
		})
	})
}

// later has one side be in a later iteration than the other.
func (m *model) later(loop *ir.Do, side, than side) {
	ahead := m.index(loop, side).minus(m.index(loop, than))
	if loop.Range.Step.Const < 0 {
		ahead = form{0}.minus(ahead)
	}
	m.nonNegative = append(m.nonNegative, ahead.plus(-1))
}
