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
}

func (o Own) equal(other Own) bool {
	return o.Axis == other.Axis && o.Span == other.Span && o.Coordinate.Key() == other.Coordinate.Key()
}

// Tests lists what makes a processor one of h, along the axes that h is cut on.
func (h Holders) Tests() []Own {
	tests := make([]Own, len(h.Mapping.Cuts))
	for i := range tests {
		cut := &h.Mapping.Cuts[i]
		tests[i] = Own{cut.Axis, h.Mapping.Span, cut.Coordinate.Substitute(h.Ref.Index), h.Ref, cut}
	}
	return tests
}

// Undecided lists the tests of h that are not among the known ones, and can fail.
func (h Holders) Undecided(known []Own) []Own {
	return slices.DeleteFunc(h.Tests(), func(t Own) bool { return t.Extent == 1 || slices.ContainsFunc(known, t.equal) })
}

// cutLoops cuts each loop to the iterations in which a processor has work. It
// returns the tests that all the work in body is subject to, and whether there
// is any work.
func cutLoops(body []Node) (shared []Own, busy bool) {
	for _, n := range body {
		tests, works := cutNode(n)
		if works && busy {
			tests = slices.DeleteFunc(tests, func(t Own) bool { return !slices.ContainsFunc(shared, t.equal) })
		}
		if works {
			shared, busy = tests, true
		}
	}
	return shared, busy
}

func cutNode(n Node) (tests []Own, busy bool) {
	switch n := n.(type) {
	case *Compute:
		if len(n.Stages) == 1 {
			return n.Executors().Tests(), true
		}
	case *Branch:
		tests, busy = cutLoops(slices.Concat(n.Then, n.Else))
		if n.If.Static && n.Flops == 0 {
			return tests, busy
		}
	case *Loop:
		tests, busy = cutLoops(n.Body)
		if n.Do.Index == nil || n.Do.Stateful || n.Do.Left {
			return nil, true
		}
		var outer []Own
		for _, t := range tests {
			if t.Coordinate.Mentions(n.Do.Depth) {
				n.Only = append(n.Only, t)
			} else {
				outer = append(outer, t)
			}
		}
		if !n.Do.Escapes && n.Stages[0].Operands == nil {
			return outer, busy
		}
	}
	return nil, true
}
