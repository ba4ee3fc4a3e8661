package optimal

import (
	"math/big"
	"slices"
	"sort"

	"distsim/internal/lattice"
	"distsim/ir"
)

// group is a set of arrays that statements tie together. Its unknowns are each
// array's coefficients h, followed by its constant c.
type group struct {
	arrays   []*ir.Var
	starts   map[*ir.Var]int // of each array's unknowns
	unknowns int
	pairs    []*pair
	works    map[*ir.Var]*work
}

func (g *group) addArray(v *ir.Var) {
	g.arrays, g.starts[v] = append(g.arrays, v), g.unknowns
	g.unknowns += v.Rank() + 1
}

// placed puts an array's part into a vector over all the unknowns.
func (g *group) placed(v *ir.Var, part lattice.Vector) lattice.Vector {
	whole := lattice.Zero(g.unknowns)
	copy(whole[g.starts[v]:], part)
	return whole
}

// sides splits a row of a pair's lattice into its target's and its operand's
// side of an equation.
func (p *pair) sides(row lattice.Vector) (target, operand lattice.Vector) {
	rank := p.target.Var.Rank()
	return row[:rank+1], append(slices.Clone(row[rank+1:]), row[rank])
}

// solve returns a basis of the solutions for some of the pairs.
func (g *group) solve(pairs []*pair) []lattice.Solution {
	var system lattice.Lattice
	// Adding a number to every constant changes nothing, so the first is 0.
	first := g.arrays[0]
	system.Add(g.placed(first, append(lattice.Zero(first.Rank()), big.NewInt(1))))
	for _, p := range pairs {
		for _, row := range p.points.Basis() {
			target, operand := p.sides(row)
			system.Add(g.placed(p.target.Var, target).Plus(big.NewInt(-1), g.placed(p.operand.Var, operand)))
		}
	}
	return system.Solve(g.unknowns)
}

// spacing is the greatest common divisor of the distances between the
// hyperplanes on which elements of some arrays are assigned. It is 0 if all
// that work lies on one hyperplane.
func (g *group) spacing(s lattice.Solution, arrays []*ir.Var) *big.Int {
	divisor := new(big.Int)
	var origin *big.Int
	for _, v := range arrays {
		w := g.works[v]
		if w == nil {
			continue
		}
		plane := s.Vector[g.starts[v]:][:v.Rank()+1]
		if origin == nil {
			origin = plane.Dot(lattice.From(w.sample))
		}
		for _, row := range w.points.Basis() {
			distance := new(big.Int).Mul(row[v.Rank()], origin)
			divisor.GCD(nil, nil, divisor, distance.Add(distance, plane.Dot(row)))
		}
	}
	if s.Modulus != nil {
		divisor.Mod(divisor.GCD(nil, nil, divisor, s.Modulus), s.Modulus)
	}
	return divisor
}

// smallestConflict finds pairs that allow no spreading family, although they
// would without any one of them.
func (g *group) smallestConflict() []*pair {
	blocks := func(pairs []*pair) bool {
		var targets []*ir.Var
		for _, p := range pairs {
			targets = append(targets, p.target.Var)
		}
		return len(pairs) > 0 &&
			!slices.ContainsFunc(g.solve(pairs), func(s lattice.Solution) bool { return g.spacing(s, targets).Sign() != 0 })
	}
	// The last of the shortest blocking prefix is needed; then the same again, before it.
	var needed []*pair
	for rest := g.pairs; len(rest) > 0 && !blocks(needed); {
		last := sort.Search(len(rest)-1, func(i int) bool { return blocks(slices.Concat(rest[:i+1], needed)) })
		needed, rest = slices.Insert(needed, 0, rest[last]), rest[:last]
	}
	return needed
}
