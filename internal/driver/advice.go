package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/spmd"
	"distsim/optimal"
	"distsim/simulate"
)

// Advice is the outcome of a search for layouts.
type Advice struct {
	Context
	// Procs is the count or the grid that was given, or nil.
	Procs dist.Grid
	*optimal.Result
}

// Optimal searches for the fastest layout, and for one that sends nothing. It starts from setup.Layout, or the
// source's own, and holds the result against that. If the context ends after the first
// simulation, it returns the best so far, and no error.
func (p *Program) Optimal(ctx context.Context, setup Setup, options optimal.Options) (*Advice, error) {
	if setup.Comm == spmd.Tiles {
		return p.adviseTiles(ctx, setup, options)
	}
	p, c, err := p.prepare(ctx, setup)
	if err != nil {
		return nil, err
	}
	advice := &Advice{Context: c, Procs: setup.Procs}
	if setup.Procs == nil {
		advice.Notes = append(advice.Notes, dist.DefaultNote)
	}
	lay := func(ctx context.Context, layout string, procs dist.Grid, comm spmd.Strategy) (*simulate.Job, error) {
		laid, placed, _, err := p.layOut(ctx, Setup{Layout: layout, Procs: procs})
		if err != nil {
			return nil, err
		}
		return laid.job(placed, setup, Context{Machine: c.Machine, Comm: comm}), nil
	}
	subject := optimal.Subject{Course: p.course, Machine: c.Machine, Comm: c.Comm, Procs: setup.Procs, Given: setup.Layout, Lay: lay}
	if advice.Result, err = optimal.Search(ctx, subject, options); err != nil {
		return nil, err
	}
	advice.Notes, advice.Warnings = append(advice.Notes, advice.Remarks...), append(advice.Warnings, advice.Cautions...)
	return advice, nil
}

// OptimalOn searches on each count in turn, or with none, on the setup's own. It returns what it has if it is
// interrupted. A count that is refused only earns a warning, unless all are.
func (p *Program) OptimalOn(ctx context.Context, counts []dist.Grid, setup Setup, options optimal.Options) (all []*Advice, err error) {
	if options.Budget < 0 || options.Memory < 0 {
		return nil, diag.Errorf(diag.Pos{}, "a search cannot have a negative budget or memory").Hint("give 1 or more, or 0 for the default")
	}
	if len(counts) == 0 {
		counts = []dist.Grid{setup.Procs}
	}
	var failure error
	var skipped []string
	for _, setup.Procs = range counts {
		advice, err := p.Optimal(ctx, setup, options)
		switch refusal, refused := errors.AsType[*diag.Error](err); {
		case err == nil:
			all = append(all, advice)
		case ctx.Err() != nil && all != nil:
			all[len(all)-1].Ending = optimal.Interrupted
		case refused:
			failure, skipped = cmp.Or(failure, err), append(skipped, fmt.Sprintf("--procs %s is left out: %s", setup.Procs, refusal.Message))
		default:
			return nil, err
		}
	}
	if all == nil {
		return nil, failure
	}
	chosen := Enough(all)
	chosen.Warnings = append(chosen.Warnings, skipped...)
	return all, nil
}

// Worthwhile is the gain for which more processors are said to pay, in words and as a ratio.
const Worthwhile, worthwhile = "a tenth", 1.1

// ProcsOf is the --procs with which a candidate runs as it did in the search.
func (a *Advice) ProcsOf(c *optimal.Candidate) string {
	return cmp.Or(a.Procs.String(), strconv.Itoa(c.Processors))
}

// Enough picks, from advice for several processor counts, the least count that no other beats by a tenth, in what was minimised.
func Enough(all []*Advice) *Advice {
	enough := slices.MinFunc(all, func(a, b *Advice) int { return a.Goal.Compare(a.Best(), b.Best()) })
	least := enough.Goal.Of(enough.Best())
	for _, a := range all {
		if a.Goal.Of(a.Best()) <= worthwhile*least && a.Procs.CountOrDefault() < enough.Procs.CountOrDefault() {
			enough = a
		}
	}
	return enough
}
