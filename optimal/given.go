package optimal

import (
	"cmp"
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/tree"
	"distsim/internal/words"
	"distsim/simulate"
)

// readGiven lays out the given layout and finds the kept arrays in it. It returns it as a scheme, or with no places if it is none.
func (s *search) readGiven() (given scheme) {
	procs := s.Procs
	if procs == nil {
		procs = dist.Grid{s.count}
	}
	job, err := s.Lay(s.ctx, s.Subject.Given, procs, s.Comm)
	if err != nil && (s.Subject.Given != "" || s.Keep != nil || s.ctx.Err() != nil) {
		diag.Raise(err)
	} else if err != nil {
		s.Remarks = append(s.Remarks, "the source's own layout does not run on "+words.Count(s.count, "processor")+", so nothing is compared with it")
		return given
	}
	if job.Layout.Maps() {
		s.givenJob = job
	}
	s.kept = map[int]placement{}
	whole := s.givenJob != nil && !job.Course.Program.Remapped
	for number, v := range s.arrays {
		p, exact := placementOf(job.Layout, job.Course.Program, v)
		given.places, whole = append(given.places, p), whole && exact && (s.Replicate || !p.hasCopies() || s.keeps(v))
		if s.keeps(v) && !exact {
			diag.Raise(diag.Errorf(v.Pos, "%s is remapped, or copied to only part of an axis, so its mapping cannot be kept", v.Name).Hint("give it one mapping with --layout, or leave it out of --keep"))
		} else if s.keeps(v) {
			s.kept[number] = p
		}
	}
	s.requireKeptArrays()
	if !whole {
		return scheme{}
	}
	return given
}

func (s *search) keeps(v *tree.Var) bool {
	return slices.ContainsFunc(s.Keep, func(name string) bool { return strings.EqualFold(name, v.Name) || strings.EqualFold(name, v.Label) })
}

func (s *search) requireKeptArrays() {
	var names []string
	for _, v := range s.arrays {
		names = append(names, v.Name)
	}
	for _, name := range s.Keep {
		if v := s.Course.Program.Lookup(strings.ToLower(name)); v == nil || !slices.Contains(s.arrays, v) {
			diag.Raise(diag.Errorf(diag.Pos{}, "the program has no array called %s to keep", name).Hint("%s", words.Suggest(name, names, "its arrays are "+words.Series(names))))
		}
	}
}

// placementOf reports false if the placement says less than the layout does.
func placementOf(layout *dist.Layout, program *tree.Program, model *tree.Var) (p placement, exact bool) {
	v := cmp.Or(program.Lookup(model.Name), model) // a remapped program has variables of its own
	m, exact := layout.Of(v), !slices.ContainsFunc(program.Vars, func(other *tree.Var) bool { return other.First == v })
	if p.replicated = m == layout.Everywhere; m.Masked {
		p.mask = m.Text
	}
	for _, at := range m.HPF {
		a := axis{at.Extent, at.Format, at.Template, at.Dim, at.Step, at.First}
		if at.Dim < 0 && at.Count > 1 {
			a.dim, a.offset, exact = copied, a.span.Low, exact && (at.Count == a.positions() || at.Extent == 1)
		}
		p.axes = append(p.axes, a)
	}
	return p, exact
}

// timeGiven simulates the given layout, whatever the budget.
func (s *search) timeGiven() {
	if s.givenJob == nil {
		return
	}
	s.meter.Stage("simulating the given layout", 0, 0)
	_, result, err := s.givenJob.Run(s.ctx, simulate.Limit{})
	if err != nil {
		diag.Must(0, s.ctx.Err())
		s.refusal = cmp.Or(s.refusal, err)
		return
	}
	s.Result.Given = &Candidate{Name: "as given", Layout: s.Subject.Given, Memory: fullest(s.givenJob)}
	s.Result.Given.summarise(result, s.count)
	// Its phases may be none that the search could write.
	layout := s.givenJob.Layout
	copies := slices.ContainsFunc(s.givenJob.Course.Program.Arrays(), func(v *tree.Var) bool { return layout.Of(v).Replicas() > 1 && !s.keeps(v) })
	if given := (&entry{Candidate: *s.Result.Given, state: timed, listed: true}); given.Layout != "" && s.Procs != nil && (s.Replicate || !copies) && (s.memory == 0 || given.Memory <= s.memory) &&
		s.Goal.Compare(&given.Candidate, &s.best().Candidate) < 0 {
		s.ranking = slices.Insert(s.ranking, 0, given)
	}
}
