package codegen

import (
	"slices"

	"distsim/distribute"
	"distsim/internal/formula"
	"distsim/ir"
)

// Own is a test that a processor has some coordinate on an axis of a grid.
type Own struct {
	distribute.Axis
	Span       int          // of the grid; processors beyond it fail the test
	Coordinate formula.Expr // in the loop indices
	// Target and Cut say where the test comes from.
	Target *ir.Ref
	Cut    *distribute.Cut
	Number int // of the cut in its mapping, from 1
}

// MayFault reports whether the coordinate can fail to have a value.
func (o Own) MayFault() bool { return o.Coordinate.Contains((*formula.Atom).MayFault) }

// Equal reports whether the two tests are the same.
func (o Own) Equal(other Own) bool {
	return o.Axis == other.Axis && o.Span == other.Span && o.Coordinate.Key() == other.Coordinate.Key()
}

// Known reports whether a processor of the grid that passed those tests passes this one.
func (o Own) Known(passed []Own) bool { return o.Extent == 1 || slices.ContainsFunc(passed, o.Equal) }

// Tests lists what makes a processor one of h, along the axes that h is cut on.
func (h Holders) Tests() []Own {
	tests := make([]Own, len(h.Mapping.Cuts))
	for i := range tests {
		cut := &h.Mapping.Cuts[i]
		tests[i] = Own{cut.Axis, h.Mapping.Span, cut.Coordinate.Substitute(h.Ref.Index), h.Ref, cut, i + 1}
	}
	return tests
}

// Undecided lists the tests of h that are not among the known ones, and can fail.
func (h Holders) Undecided(known []Own) []Own {
	return slices.DeleteFunc(h.Tests(), func(t Own) bool { return t.Known(known) })
}

// cutLoops cuts each loop to the iterations in which a processor has work. It
// returns the tests that all the work in body is subject to, and whether there
// is any work.
func cutLoops(body []Node) (shared []Own, busy bool) {
	for _, n := range body {
		tests, works := cutNode(n)
		if works && busy {
			tests = slices.DeleteFunc(tests, func(t Own) bool { return !slices.ContainsFunc(shared, t.Equal) })
		}
		if works {
			shared, busy = tests, true
		}
	}
	return shared, busy
}

func isVariable(a *formula.Atom) bool {
	return isOpaque(a) || a.Op == formula.OpVariable && a.Depth() == 0
}

func cutNode(n Node) (tests []Own, busy bool) {
	switch n := n.(type) {
	case *Compute:
		if len(n.Stages) == 1 {
			// A test is made ahead of the conditions that keep it from faulting.
			return slices.DeleteFunc(n.Executors().Tests(), Own.MayFault), true
		}
	case *Refusal:
		return nil, false
	case *Branch:
		tests, busy = cutLoops(slices.Concat(n.Then, n.Else))
		if n.If.Static && (n.Flops == 0 || n.Untimed) && n.Executors().Ref == nil {
			return tests, busy
		}
		return n.Executors().Tests(), true
	case *Loop:
		tests, busy = cutLoops(n.Body)
		if n.Do.Index == nil || n.Do.Left || n.Do.Outlives {
			return nil, true
		}
		for _, t := range tests {
			if t.Coordinate.Contains(isVariable) && n.Do.Stateful {
				continue // it may change from one statement to the next
			}
			if t.Coordinate.Mentions(n.Do.Depth) {
				n.Only = append(n.Only, t)
			} else {
				n.Provided = append(n.Provided, t)
			}
		}
		if n.Stages[0].Operands == nil {
			return slices.Clone(n.Provided), busy
		}
	}
	return nil, true
}
