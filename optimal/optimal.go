// Package optimal looks for layouts that need no communication, by the method
// of Ramanujam and Sadayappan, and ranks them beside the plain ones.
//
// A family of parallel hyperplanes h·x = c cuts each array. An assignment needs
// no message if its target and its operands lie on corresponding hyperplanes.
// That is a linear condition on every array's h and c (system.go), which is
// solved exactly over the integers (family.go). The hyperplanes are then dealt
// to the processors in several ways (deal.go, balance.go), and simulation decides.
package optimal

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"distsim/distribute"
	"distsim/internal/course"
	"distsim/internal/diag"
	"distsim/internal/progress"
	"distsim/simulate"
)

// Result is what a search found.
type Result struct {
	Systems []System
	// Families solve all the systems at once, and spread the work.
	Families []Family
	// Candidates are the simulated layouts, fastest first.
	Candidates []Candidate
	// Free is the fastest candidate that spreads the work and sends nothing, or nil.
	Free *Candidate
	// Conflict, if there is no free layout, lists references that no family
	// can keep together. Reason says what stands in the way.
	Conflict []Reference
	Reason   string
}

// Candidate is a simulated layout.
type Candidate struct {
	Name       string
	Layout     string // as --layout takes it
	Processors int
	Makespan   int64
	Messages   int64
	Speedup    float64
	// Imbalance is the largest compute time over the mean.
	Imbalance float64
	// Busy counts the processors that have work of their own.
	Busy int

	family  *Family
	reserve bool // it is listed only if it is the fastest free layout
}

// Hyperplanes is the family to show for the free layout, an exact one if
// there is one, or nil.
func (r *Result) Hyperplanes() *Family {
	if r.Free == nil || len(r.Families) == 0 {
		return nil
	}
	if f := r.Free.family; f != nil && f.Exact() {
		return f
	}
	return &r.Families[0]
}

// Simulator times a layout given as text. Several calls run at once.
type Simulator func(ctx context.Context, layout string, procs distribute.Grid) (*simulate.Result, error)

// Search solves for free layouts on the given processors, and ranks the candidates.
func Search(ctx context.Context, c *course.Course, procs distribute.Grid, simulator Simulator) (*Result, error) {
	arrays := c.Program.Arrays()
	if len(arrays) == 0 {
		return nil, diag.Errorf(diag.Pos{}, "the program has no array to lay out").Hint("declare its arrays with their bounds")
	}
	demands, err := observe(ctx, c)
	if err != nil {
		return nil, err
	}
	result := &Result{Systems: demands.systems()}
	groups := demands.groups()
	candidates := plainLayouts(arrays)
	if demands.broadcast == nil && groups != nil {
		var nearly []Family
		if result.Families, nearly, err = findFamilies(ctx, c, groups); err != nil {
			return nil, err
		}
		candidates = slices.Concat(candidates, dealtLayouts(arrays, result.Families, procs), alignedLayouts(arrays, nearly, procs.CountOrDefault()))
	}
	if result.Families != nil {
		candidates = append(candidates, balancedLayouts(ctx, arrays, groups, procs.CountOrDefault(), simulator)...)
	}
	if result.Candidates, err = rank(ctx, append(candidates, serialLayout(arrays)), procs, simulator); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(result.Candidates, Candidate.free); i >= 0 {
		result.Free = &result.Candidates[i]
	} else {
		result.Conflict, result.Reason = demands.explain(groups, procs.CountOrDefault())
	}
	return result, nil
}

// rank simulates the distinct candidates. Of equals, the earlier stays first.
func rank(ctx context.Context, candidates []Candidate, procs distribute.Grid, simulator Simulator) ([]Candidate, error) {
	seen := map[string]bool{}
	candidates = slices.DeleteFunc(candidates, func(c Candidate) bool {
		defer func() { seen[c.Layout] = true }()
		return seen[c.Layout]
	})
	progress.From(ctx).Expect(len(candidates))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	errs := make([]error, len(candidates))
	for i := range candidates {
		workers.Go(func() error {
			var result *simulate.Result
			if result, errs[i] = simulator(ctx, candidates[i].Layout, procs); errs[i] == nil {
				candidates[i].summarise(result, procs.CountOrDefault())
			}
			progress.From(ctx).Finish()
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	// A layout whose time or arithmetic overflows is no contender.
	var ranked []Candidate
	for i, candidate := range candidates {
		if errs[i] == nil {
			ranked = append(ranked, candidate)
		}
	}
	if ranked == nil {
		return nil, errs[0]
	}
	slices.SortStableFunc(ranked, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(a.Makespan, b.Makespan), cmp.Compare(a.Messages, b.Messages))
	})
	best := slices.IndexFunc(ranked, Candidate.free)
	if best >= 0 {
		ranked[best].reserve = false
	}
	return slices.DeleteFunc(ranked, func(c Candidate) bool { return c.reserve }), nil
}

func (c Candidate) free() bool { return c.Messages == 0 && c.Busy > 1 }

func (c *Candidate) summarise(result *simulate.Result, processors int) {
	c.Makespan, c.Messages, c.Speedup, c.Imbalance = result.Makespan, result.Messages, result.Speedup(), 1
	c.Processors = len(result.Processors)
	loads := make([]float64, max(processors, len(result.Processors)))
	for i := range result.Processors {
		p := &result.Processors[i]
		if loads[i] = float64(p.Compute); p.Assignments > result.Shared.Assignments {
			c.Busy++
		}
	}
	if mean := stat.Mean(loads, nil); mean > 0 {
		c.Imbalance = slices.Max(loads) / mean
	}
}
