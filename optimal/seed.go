package optimal

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/machine"
	"distsim/internal/spmd"
	"distsim/internal/tree"
)

// sow simulates the layouts that the search starts from.
func (s *search) sow(given scheme) {
	free := s.solve()
	seeds := slices.Concat(s.plainSeeds(), s.alignedSeeds())
	asGiven := &entry{scheme: given, Candidate: Candidate{Name: "as given"}, needed: true, listed: true, given: true}
	if given.places != nil {
		seeds = append(seeds, asGiven)
	}
	estimates := map[*entry]float64{}
	for _, e := range seeds {
		estimates[e] = traffic(s.links, s.lawful(e.scheme).places)
	}
	slices.SortStableFunc(seeds, func(a, b *entry) int { return cmp.Compare(estimates[a], estimates[b]) })
	serial := &entry{scheme: s.schemeOf(func(*tree.Var) placement { return placement{} }), Candidate: Candidate{Name: "one processor"}, listed: true, needed: true}
	seeds = append(append(free, seeds...), serial)
	if given.places != nil && s.Budget > 0 && s.Budget < 2*len(seeds) {
		seeds = slices.Insert(seeds, 0, asGiven) // so that the budget cannot leave it out
	}
	s.limitMemory(seeds)
	if s.race(seeds); s.best() != nil {
		return
	}
	if s.Memory > 0 && s.leastMemory > s.Memory {
		diag.Raise(diag.Errorf(diag.Pos{}, "no layout that was tried fits in %s on each processor; the least needs %s", machine.FormatBytes(s.Memory), machine.FormatBytes(s.leastMemory)).
			Hint("raise --memory, or use more processors"))
	}
	diag.Raise(cmp.Or[error](s.failure, diag.Errorf(diag.Pos{}, "no layout that was tried could be simulated").Hint("raise --budget")))
}

// solve finds the families, and returns the layouts that should send nothing.
func (s *search) solve() (seeds []*entry) {
	s.meter.Stage("solving for free layouts", 0, 0)
	s.demands = diag.Must(observe(s.ctx, s.Course, nil))
	s.Systems = s.demands.systems()
	// Under vector, an element that a scalar or a condition reads may be needed by its own holder alone.
	if s.demands.groups() == nil || s.demands.broadcast != nil && s.Comm == spmd.Runtime {
		return nil
	}
	seeds = s.familySeeds()
	flows := flowsOf(s.Course.Program)
	if s.Families == nil || len(flows) == 0 {
		return seeds
	}
	s.demands = diag.Must(observe(s.ctx, s.Course, flows))
	s.Systems = s.demands.systems()
	// Families that overlook the flows may still be fast, but are not those that the result lists.
	for _, e := range seeds {
		e.Name, e.family, e.listed = "", nil, false
	}
	return append(s.familySeeds(), seeds...)
}

// familySeeds solves the demands.
func (s *search) familySeeds() (seeds []*entry) {
	groups := s.demands.groups()
	free, nearly, err := findFamilies(s.ctx, s.Course, groups)
	s.Families = diag.Must(free, err)
	if seeds = slices.Concat(s.dealtSeeds(free), s.nearlyFreeSeeds(nearly)); free != nil {
		seeds = append(seeds, s.balancedSeeds(groups)...)
	}
	return seeds
}

// plainSeeds are those that anyone would try first.
func (s *search) plainSeeds() (seeds []*entry) {
	first := func(_ *tree.Var, dim int) bool { return dim == 0 }
	last := func(v *tree.Var, dim int) bool { return dim == v.Rank()-1 }
	all := func(*tree.Var, int) bool { return true }
	for _, plain := range []struct {
		name, format string
		cuts         func(v *tree.Var, dim int) bool
	}{
		{"columns", block, last}, {"rows", block, first}, {"blocks", block, all},
		{"cyclic columns", cyclic, last}, {"cyclic rows", cyclic, first}, {"cyclic throughout", cyclic, all},
	} {
		sc := s.schemeOf(func(v *tree.Var) placement {
			p := plainPlacement(v, s.count, plain.format, func(dim int) bool { return plain.cuts(v, dim) })
			for i := 0; len(p.axes) == len(s.Procs) && i < len(p.axes); i++ {
				p.axes[i].extent = s.Procs[i]
			}
			return p
		})
		needed := plain.format == block || plain.name == "cyclic columns"
		seeds = append(seeds, &entry{scheme: sc, Candidate: Candidate{Name: plain.name}, listed: true, needed: needed})
		if plain.format == block {
			seeds = append(seeds, &entry{scheme: s.polished(s.lawful(sc))})
		}
	}
	return seeds
}

// mostClasses is how many of a cluster's classes are tried as axes.
const mostClasses = 4

// cuttings lists the choices of classes to cut a cluster by, in the order of its heaviest array's dimensions.
func (s *search) cuttings(classes []class, cluster []int) (cuttings [][]class) {
	weight := func(c class) (total float64) {
		for _, number := range cluster {
			if a, member := c[number]; member && s.arrays[number].Extent(a.dim) > 1 {
				total += s.weights[number]
			}
		}
		return total
	}
	classes = slices.DeleteFunc(slices.Clone(classes), func(c class) bool { return weight(c) == 0 })
	slices.SortStableFunc(classes, func(a, b class) int { return cmp.Compare(weight(b), weight(a)) })
	classes = classes[:min(len(classes), mostClasses)]
	rank := 0
	for _, number := range cluster {
		rank = max(rank, s.arrays[number].Rank())
	}
	slices.SortStableFunc(classes, func(a, b class) int { return cmp.Compare(a[cluster[0]].dim, b[cluster[0]].dim) })
	for axes := 1; axes <= min(rank, len(classes), 3); axes++ {
		for _, chosen := range combin.Combinations(len(classes), axes) {
			var cutting []class
			for _, i := range chosen {
				cutting = append(cutting, classes[i])
			}
			cuttings = append(cuttings, cutting)
		}
	}
	return cuttings
}

// evenGrid leaves some processors out if their count has no even grid.
func (s *search) evenGrid(axes int) dist.Grid {
	if len(s.Procs) == axes {
		return s.Procs
	}
	side := int(math.Pow(float64(s.count), 1/float64(axes)))
	for count := s.count; ; count-- {
		if grid := dist.Factor(count, axes); 2*slices.Min(grid) >= side || count == 1 {
			return grid
		}
	}
}

func (s *search) cutBy(sc scheme, cluster []int, cutting []class, format string, how filling) {
	grid, spans := s.evenGrid(len(cutting)), make([]axis, len(cutting))
	for i, c := range cutting {
		span := s.spanOf(c)
		spans[i] = axis{grid[i], format, span, pinned, 0, span.Low}
	}
	for _, number := range cluster {
		axes := slices.Clone(spans)
		for i, c := range cutting {
			if member, aligned := c[number]; aligned {
				axes[i].dim, axes[i].stride, axes[i].offset = member.dim, member.stride, member.offset
			}
		}
		sc.places[number] = filled(s.arrays[number], axes, how)
	}
}

// alignedSeeds cut all clusters by their first cutting, then all by their second, and so on.
func (s *search) alignedSeeds() (seeds []*entry) {
	ties, clusters := s.ties(), s.clusters()
	for _, shifted := range []bool{true, false} {
		classes, most := s.classes(ties, shifted), 0
		cuttings := make([][][]class, len(clusters))
		for i, cluster := range clusters {
			cuttings[i] = s.cuttings(classes, cluster)
			most = max(most, len(cuttings[i]))
		}
		for n := range most {
			for _, how := range s.fillings() {
				for _, format := range []string{block, cyclic} {
					sc := s.schemeOf(func(v *tree.Var) placement { return lastInBlocks(v, s.count) })
					for i, cluster := range clusters {
						if cuttings[i] != nil {
							s.cutBy(sc, cluster, cuttings[i][n%len(cuttings[i])], format, how)
						}
					}
					if seeds = append(seeds, &entry{scheme: sc}); format == block && how == spreading && shifted {
						s.starts, seeds = append(s.starts, s.lawful(sc)), append(seeds, &entry{scheme: s.polished(s.lawful(sc))})
					}
				}
			}
		}
	}
	return seeds
}
