package optimal

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"distsim/internal/capped"
	"distsim/internal/diag"
	"distsim/internal/machine"
	"distsim/internal/words"
	"distsim/simulate"
)

// Layouts are simulated in heats. Those of one heat run at once, against limits
// that were set before it. So nothing depends on which of them ends first.

// Efforts are in the steps of [simulate.Limit].
const (
	// usualEffort is a search's, beyond the layouts that it must simulate.
	usualEffort = 250e6
	// slightEffort is not worth saving, so such a simulation always comes to its end.
	slightEffort = 400e3
	// firstAllowance is what a simulation may take at its first try.
	firstAllowance = 5e6
	// effortOfArray is that of reading and laying out its mapping.
	effortOfArray = 2e3
	effortOfLine  = 200 // of a mask
)

// entry is a layout in the search.
type entry struct {
	Candidate
	scheme
	// A needed layout is simulated whatever the effort, and a listed one is shown wherever it ranks.
	needed, listed bool
	// given means that it stands for the given layout, and keeps that name whatever is made of it.
	given bool
	// quiet means that it should send nothing, so its time matters even if it is not the best.
	quiet bool
	// padded means that its text starts by declaring all the processors.
	padded bool

	state  state
	effort int64   // of its last simulation
	total  float64 // of all the processors' times
	err    error
	// refused means that it was laid out, and the error is its simulation's.
	refused bool
}

type state uint8

const (
	untried state = iota
	unfinished
	tooSlow // or unfit in another way
	timed
)

type judge struct {
	entries map[string]*entry // by layout
	ranking []*entry          // the timed ones, the fastest first
	// spent is the effort so far, and allowed all that there is.
	spent, allowed      int64
	memory, leastMemory int64
	failure             error // the first
	refusal             error // the first of a simulation
	givenJob            *simulate.Job
}

func (j *judge) best() *entry {
	if j.ranking == nil {
		return nil
	}
	return j.ranking[0]
}

// beats prefers, at equal makespans, the layout whose other processors end sooner: that leads off a plateau.
func (s *search) beats(e, other *entry) bool {
	return e.state == timed && cmp.Or(s.Goal.Compare(&e.Candidate, &other.Candidate), cmp.Compare(e.total, other.total)) < 0
}

// affords reports whether the search may go on, if that is only worth some share of its effort.
func (s *search) affords(share float64) bool {
	if s.Budget > 0 && s.Simulations >= s.Budget || s.Budget == 0 && s.spent >= s.allowed {
		s.Ending = OutOfBudget
		return false
	}
	return s.Budget > 0 || float64(s.spent) < share*float64(s.allowed)
}

// enter returns the one entry that a layout has.
func (s *search) enter(e *entry) *entry {
	wanted := e.scheme
	if e.scheme = s.lawful(wanted); !e.given && !slices.EqualFunc(e.places, wanted.places, placement.equal) {
		e.Name = "" // which no longer describes it
	}
	e.Layout = s.text(e.scheme)
	s.spent += effortOfArray / 20 * int64(len(s.arrays))
	if known := s.entries[e.Layout]; known != nil {
		if known.needed, known.quiet = known.needed || e.needed, known.quiet || e.quiet; e.listed && !known.listed {
			known.Name, known.listed = cmp.Or(e.Name, known.Name), true
		}
		return known
	}
	if s.entries == nil {
		s.entries = map[string]*entry{}
	}
	e.Name, s.entries[e.Layout] = cmp.Or(e.Name, s.name(e.scheme, e.Layout)), e
	return e
}

// heatSize is smaller where simulations are dear, since each heat tightens the limits of the next.
func (s *search) heatSize() int {
	if s.best() == nil || s.best().effort > 10*slightEffort {
		return 4
	}
	return 16
}

// race simulates the seeds. Those that need long get four times the effort at each
// round, so that none holds the search up before a quicker one has set a time to beat.
func (s *search) race(seeds []*entry) {
	var pending []*entry
	for _, e := range seeds {
		if e = s.enter(e); !slices.Contains(pending, e) {
			pending = append(pending, e)
		}
	}
	s.allowed = s.spent + usualEffort
	for allowance := int64(firstAllowance); len(pending) > 0; allowance = capped.Multiply(allowance, 4) {
		for rest := pending; len(rest) > 0; {
			var heat []*entry
			for ; len(rest) > 0 && len(heat) < s.heatSize(); rest = rest[1:] {
				if e := rest[0]; s.admits(e, allowance) {
					heat = append(heat, e)
				} else {
					e.state = untried
				}
			}
			s.simulate(heat, s.best(), allowance)
		}
		pending = slices.DeleteFunc(pending, func(e *entry) bool { return e.state != unfinished })
	}
	if s.best() != nil {
		s.allowed = max(s.allowed, s.spent+8*s.best().effort)
	}
}

// admits counts a seed against the budget.
func (s *search) admits(e *entry, allowance int64) bool {
	if s.Budget > 0 && e.state != untried {
		return true
	}
	if s.Budget == 0 && e.needed || s.affords(1) && (s.Budget > 0 || s.spent+allowance <= s.allowed-usualEffort/2 || e.quiet && s.spent+allowance <= s.allowed) {
		if e.state == untried {
			s.Simulations++
		}
		return true
	}
	s.Ending = OutOfBudget
	return false
}

// challenge simulates some schemes, as far as the budget goes, and returns the best of them and the holder.
func (s *search) challenge(holder *entry, schemes []scheme) *entry {
	var heat, all []*entry
	for _, sc := range schemes {
		e := s.enter(&entry{scheme: sc})
		if all = append(all, e); e.state == untried && !slices.Contains(heat, e) && s.affords(1) {
			heat = append(heat, e)
			s.Simulations++
		}
	}
	allowance := max(firstAllowance, 4*holder.effort, (s.allowed-s.spent)/8)
	if s.Budget > 0 {
		allowance = 0
	}
	s.simulate(heat, holder, allowance)
	for _, e := range all {
		if e.state == unfinished {
			s.Ending = OutOfBudget
		} else if s.beats(e, holder) {
			holder = e
		}
	}
	return holder
}

// simulate runs one heat, against a rival that may be nil.
func (s *search) simulate(heat []*entry, rival *entry, allowance int64) {
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), mostProcessors/s.count))
	for _, e := range heat {
		limit := simulate.Limit{Grace: slightEffort, Effort: allowance, Loose: !e.needed}
		if rival != nil && !e.quiet {
			limit.Time = s.deadline(rival)
		}
		if s.Machine.Speeds == nil {
			limit.Work = s.spread
		}
		workers.Go(func() error {
			s.time(e, limit)
			return nil
		})
	}
	_ = workers.Wait() // each entry has its own error
	for _, e := range heat {
		if s.spent += e.effort; e.needed {
			s.allowed += e.effort
		}
		if s.memory > 0 && e.Memory > s.memory {
			s.Simulations-- // it was only laid out
		}
		if s.failure = cmp.Or(s.failure, e.err); e.Memory > 0 && (s.leastMemory == 0 || e.Memory < s.leastMemory) {
			s.leastMemory = e.Memory
		}
		if e.refused && s.ctx.Err() == nil {
			s.refusal = cmp.Or(s.refusal, e.err)
		}
		if e.state == timed {
			place, _ := slices.BinarySearchFunc(s.ranking, e, func(a, b *entry) int {
				return cmp.Or(s.Goal.Compare(&a.Candidate, &b.Candidate), cmp.Compare(a.Messages, b.Messages), -1)
			})
			s.ranking = slices.Insert(s.ranking, place, e)
		}
	}
	if best := s.best(); best != nil {
		s.meter.Stage(fmt.Sprintf("%s on %d, the best takes %s", words.Count(s.Simulations, "layout"), s.count, s.Machine.Unit.Format(best.Makespan)), 0, 0)
	}
	diag.Must(0, s.ctx.Err())
}

// time leaves a layout that cannot be laid out, or whose simulation is refused, as too slow.
func (s *search) time(e *entry, limit simulate.Limit) {
	e.state, e.effort = tooSlow, effortOfArray*int64(len(s.arrays))
	e.effort += effortOfLine * min(s.maskedLines(e.scheme), mostMaskedLines)
	if e.phases != nil {
		e.effort += 20 * s.walk // the program is built and followed again
	}
	job, err := s.Lay(s.ctx, e.Layout, s.Procs, s.Comm)
	if err == nil && job.Layout.Processors < s.count { // since no count was given
		e.Layout, e.padded = s.padding()+"; "+e.Layout, true
		job, err = s.Lay(s.ctx, e.Layout, s.Procs, s.Comm)
	}
	if e.err = err; err != nil {
		return
	}
	if e.Memory = fullest(job); s.memory > 0 && e.Memory > s.memory {
		return
	}
	e.effort += int64(job.Layout.Processors * len(s.arrays))
	_, result, err := job.Run(s.ctx, limit)
	if abandoned, ok := errors.AsType[*simulate.AbandonedError](err); ok {
		if e.effort += abandoned.Effort; !abandoned.Slow {
			e.state = unfinished
		}
	} else if e.err, e.refused = err, err != nil; err == nil {
		e.state, e.effort, e.total = timed, e.effort+result.Effort, e.summarise(result, s.count)
	}
}

func fullest(job *simulate.Job) int64 {
	held, _ := job.Layout.Footprint()
	return slices.Max(held)
}

// limitMemory takes the machine's memory as the limit, unless no seed fits it.
func (s *search) limitMemory(seeds []*entry) {
	if s.memory = cmp.Or(s.Memory, s.Machine.Memory); s.Memory > 0 || s.memory == 0 {
		return
	}
	if !slices.ContainsFunc(seeds, func(e *entry) bool {
		job, err := s.Lay(s.ctx, s.text(s.lawful(e.scheme)), s.Procs, s.Comm)
		return err == nil && fullest(job) <= s.memory
	}) {
		s.Cautions, s.memory = append(s.Cautions, "no layout that was tried fits a processor's "+machine.FormatBytes(s.memory)+" of memory, so that was ignored"), 0
	}
}

// summarise returns the sum of the processors' times. Those that the layout leaves out count as idle.
func (c *Candidate) summarise(result *simulate.Result, processors int) (total float64) {
	c.Makespan, c.Messages, c.Speedup, c.CommPercent = result.Makespan, result.Messages, result.Speedup(), result.CommPercent()
	c.Processors, c.Energy = len(result.Processors), result.Energy
	c.Imbalance = result.Imbalance() * max(1, float64(processors)/float64(c.Processors))
	for i := range result.Processors {
		p := &result.Processors[i]
		if total += float64(p.Time); p.Assignments > result.Shared.Assignments {
			c.Busy++
		}
	}
	return total
}
