package optimal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"distsim/internal/diag"
	"distsim/simulate"
)

// mostRanked is how many of the best layouts are shown beside the plain ones. Each has a time of its own.
const mostRanked = 5

// findTraffic profiles the best layout.
func (s *search) findTraffic() {
	if s.best().Messages == 0 {
		return
	}
	s.meter.Stage("finding what the best layout sends", 0, 0)
	job := must(s.Lay(s.ctx, s.best().Layout, s.Procs, s.Comm))
	program, _, err := job.Tune(s.ctx, simulate.Limit{})
	s.Traffic = slices.DeleteFunc(must(job.Profile(s.ctx, must(program, err), simulate.Limit{}, simulate.Watch{})).Sites, func(site *simulate.Site) bool { return site.Bytes == 0 })
	slices.SortStableFunc(s.Traffic, func(a, b *simulate.Site) int { return cmp.Compare(b.Bytes, a.Bytes) })
}

// conclude fills the result in from the ranking.
func (s *search) conclude() {
	free := slices.IndexFunc(s.ranking, func(e *entry) bool { return e.free() })
	spreading := slices.IndexFunc(s.ranking, func(e *entry) bool { return e.Busy > 1 })
	ranked := 0
	for place, e := range s.ranking {
		distinct := place == 0 || s.Goal.Compare(&e.Candidate, &s.ranking[place-1].Candidate) > 0
		if distinct {
			ranked++
		}
		if distinct && ranked <= mostRanked || e.listed || place == free || place == spreading {
			c := e.Candidate
			if alike := slices.IndexFunc(s.Candidates, func(other Candidate) bool { return other.Name == c.Name }); alike >= 0 {
				c.Name += fmt.Sprintf(" (variant %d)", len(s.Candidates)-alike+1)
			}
			s.Candidates = append(s.Candidates, c)
		}
	}
	if s.demands.broadcast != nil && !slices.ContainsFunc(s.ranking, func(e *entry) bool { return e.quiet && e.free() }) {
		s.Families = nil // they left out what scalars and conditions read
	}
	if refusal, ok := errors.AsType[*diag.Error](s.refusal); ok {
		s.Exhausted, s.Cautions = 0, append(s.Cautions, fmt.Sprintf("layouts that cannot be simulated were left out, and one of them may be better; for the first, at %s, %s", refusal.Pos, refusal.Message))
	}
	if s.best().places != nil {
		s.Directives = s.directives(s.best().scheme)
	}
	if s.best().padded {
		s.Directives = slices.Insert(s.Directives, 0, "!hpf$ "+s.padding())
	}
	if free >= 0 {
		s.Free = &s.Candidates[slices.IndexFunc(s.Candidates, func(c Candidate) bool { return c.free() })]
	} else {
		s.Conflict, s.Reason = s.demands.explain(s.demands.groups(), s.count)
		if s.Keep != nil && s.Families != nil {
			s.Conflict, s.Reason = nil, "the mappings that --keep leaves as they are stand in the way"
		}
	}
}
