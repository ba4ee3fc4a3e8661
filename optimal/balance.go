package optimal

import (
	"cmp"
	"context"
	"slices"

	"distsim/distribute"
	"distsim/internal/space"
	"distsim/ir"
)

const (
	// mostPlanes keeps a hyperplane's number times a processor count within an int64.
	mostPlanes = 1 << 32
	// mostWeighed bounds the hyperplanes whose loads are measured.
	mostWeighed = 1 << 13
	mostLines   = 1 << 8
	// mostSteps bounds the changes of processor in a table, to keep it fit to paste.
	mostSteps = 64
)

// finest cuts each group by all its basic families at once, and numbers the
// pieces of all groups in one sequence.
func finest(groups []*group, processors int) (cuts []cut, pieces int64) {
	for _, g := range groups {
		c := cut{parts: g.cuts[:1:1], processors: processors, start: pieces}
		for _, p := range g.cuts[1:] {
			if p.basic && space.Multiply(c.count(), p.count()) <= mostPlanes {
				c.parts = append(c.parts, p)
			}
		}
		cuts, pieces = append(cuts, c), space.Add(pieces, c.count())
	}
	return cuts, pieces
}

// balancedLayouts deals the finest pieces: blindly, and if they are few enough
// to weigh, by their loads.
func balancedLayouts(ctx context.Context, arrays []*ir.Var, groups []*group, processors int, simulator Simulator) []Candidate {
	cuts, pieces := finest(groups, processors)
	write := func(d dealing, processors int, table []int) string {
		text := newLayoutText(arrays)
		for _, c := range cuts {
			if c.dealing, c.processors = d, processors; table != nil {
				c.table = table[c.start:][:c.count()]
			}
			text.add([]cut{c})
		}
		return text.String()
	}
	candidates := []Candidate{{Name: "families in turn", Layout: write(inTurn, processors, nil), reserve: true}}
	if pieces > mostWeighed || slices.ContainsFunc(cuts, cut.costly) {
		return candidates
	}
	// With a processor for each piece, the compute times are the loads.
	apart, err := simulator(ctx, write(inTurn, int(pieces), nil), distribute.Grid{int(pieces)})
	if err != nil {
		return candidates
	}
	loads := make([]int64, pieces)
	for i := range loads {
		p := &apart.Processors[i]
		loads[i] = max(p.Compute-apart.Shared.Compute, p.Assignments-apart.Shared.Assignments)
	}
	for _, deal := range []struct {
		name  string
		table []int
	}{{"families by load", inRuns(loads, processors)}, {"families by load, heaviest first", heaviestFirst(loads, processors)}} {
		if len(slices.Compact(slices.Clone(deal.table))) <= mostSteps+1 {
			candidates = append(candidates, Candidate{Name: deal.name, Layout: write(byTable, processors, deal.table), reserve: true})
		}
	}
	return candidates
}

// costly reports whether laying out a table would be slow. It has no period,
// so each line of a mask is walked.
func (c cut) costly() bool {
	for n := range c.parts[0].planes {
		extents, lines := maskExtents([]cut{c}, n), int64(1)
		slices.Sort(extents)
		for _, extent := range extents[:len(extents)-1] {
			lines = space.Multiply(lines, extent)
		}
		if lines > mostLines {
			return true
		}
	}
	return false
}

// inRuns gives each processor consecutive pieces, with the least largest load.
func inRuns(loads []int64, processors int) []int {
	table := make([]int, len(loads))
	fits := func(limit int64) bool {
		processor, load := 0, int64(0)
		for i, piece := range loads {
			if load = space.Add(load, piece); load > limit {
				processor, load = processor+1, piece
			}
			table[i] = processor
		}
		return processor < processors
	}
	low, high := slices.Max(loads), int64(space.TooMany)
	for low < high {
		if middle := low + (high-low)/2; fits(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	fits(low)
	return table
}

// heaviestFirst gives each piece in turn to the processor with the least load.
func heaviestFirst(loads []int64, processors int) []int {
	order, table, totals := make([]int, len(loads)), make([]int, len(loads)), make([]int64, min(processors, len(loads)))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(loads[b], loads[a]) })
	for _, i := range order {
		if loads[i] == 0 && i > 0 {
			table[i] = table[i-1] // which saves a step
			continue
		}
		table[i] = slices.Index(totals, slices.Min(totals))
		totals[table[i]] = space.Add(totals[table[i]], loads[i])
	}
	return table
}
