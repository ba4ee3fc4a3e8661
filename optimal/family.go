package optimal

import (
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"distsim/internal/course"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/lattice"
	"distsim/ir"
)

// Family cuts arrays into hyperplanes that correspond.
type Family struct {
	Planes []Plane
	parts  []*part
}

// Plane is one array's cut. Elements with equal Coefficients·index + Offset
// belong together; with a Modulus, equal modulo it.
type Plane struct {
	Array        *ir.Var
	Coefficients []int64
	Offset       int64
	Modulus      int64 // 0 for none
}

// Exact reports whether the family needs no modulus.
func (f *Family) Exact() bool {
	return !slices.ContainsFunc(f.Planes, func(p Plane) bool { return p.Modulus != 0 })
}

func (p *Plane) at(index []int64) int64 {
	value := p.Offset
	for dim, i := range index {
		value += p.Coefficients[dim] * i
	}
	return value
}

// part is a family's cut of one group.
type part struct {
	planes []Plane
	// Work lies on the hyperplanes used.Low, used.Low+spacing, ..., used.High.
	// The spacing is 0 for a group that cannot be spread.
	used    formula.Interval
	spacing int64
}

const (
	// mostFamilies bounds the families tried for each group.
	mostFamilies = 9
	// mostCombined is how many basic families are also tried in pairs.
	mostCombined = 3
	// coefficientBits leaves room for a coefficient times an index.
	coefficientBits = 40
)

// findFamilies combines the n-th cut of every group into the n-th family.
func findFamilies(ctx context.Context, c *course.Course, groups []*group) ([]Family, error) {
	var choices [][]*part
	count := 0
	for _, g := range groups {
		parts := g.parts()
		if count = max(count, len(parts)); parts == nil {
			parts = []*part{g.part(lattice.Solution{Vector: lattice.Zero(g.unknowns)})}
		}
		choices = append(choices, parts)
	}
	if len(groups) > 1 {
		count = max(count, 1) // whole groups can go to different processors
	}
	families := make([]Family, count)
	for n := range families {
		f := &families[n]
		for _, parts := range choices {
			chosen := parts[min(n, len(parts)-1)]
			f.parts, f.Planes = append(f.parts, chosen), append(f.Planes, chosen.planes...)
		}
		slices.SortFunc(f.Planes, func(a, b Plane) int { return a.Array.ID - b.Array.ID })
	}
	if count == 0 {
		return nil, nil
	}
	return families, measure(ctx, c, slices.Concat(choices...))
}

// parts lists the cuts that spread the group's work, exact ones first.
func (g *group) parts() []*part {
	var exact, modular []lattice.Solution
	for _, s := range g.solve(g.pairs) {
		switch {
		case g.spacing(s, g.arrays).Sign() == 0:
		case s.Modulus == nil:
			exact = append(exact, s)
		default:
			modular = append(modular, s)
		}
	}
	if basic := min(len(exact), mostCombined); basic > 1 {
		for _, two := range combin.Combinations(basic, 2) {
			for _, sign := range []int64{1, -1} {
				exact = append(exact, lattice.Solution{Vector: exact[two[0]].Plus(big.NewInt(sign), exact[two[1]].Vector)})
			}
		}
	}
	var parts []*part
	for _, s := range slices.Concat(exact, modular) {
		if p := g.part(s); p != nil && p.spacing != 0 && len(parts) < mostFamilies {
			parts = append(parts, p)
		}
	}
	return parts
}

// part converts a solution, or returns nil if its numbers are too large.
func (g *group) part(s lattice.Solution) *part {
	modulus := new(big.Int)
	if s.Modulus != nil {
		modulus = s.Modulus
	}
	numbers, ok := append(lattice.Vector{modulus, g.spacing(s, g.arrays)}, s.Vector...).Small(coefficientBits)
	if !ok {
		return nil
	}
	p := &part{spacing: numbers[1], used: formula.Interval{Low: math.MaxInt64, High: math.MinInt64}}
	for _, v := range g.arrays {
		unknowns := numbers[2+g.starts[v]:]
		plane := Plane{Array: v, Coefficients: unknowns[:v.Rank()], Offset: -unknowns[v.Rank()], Modulus: numbers[0]}
		if plane.Modulus != 0 {
			plane.Offset = fortran.Modulo(plane.Offset, plane.Modulus)
		}
		p.planes = append(p.planes, plane)
	}
	return p
}

// measure finds the range of hyperplanes that hold work.
func measure(ctx context.Context, c *course.Course, parts []*part) error {
	type cut struct {
		*part
		plane *Plane
	}
	cuts := map[*ir.Var][]cut{}
	for _, p := range parts {
		for i := range p.planes {
			plane := &p.planes[i]
			cuts[plane.Array] = append(cuts[plane.Array], cut{p, plane})
		}
	}
	return c.Survey(ctx, func(instance *course.Instance) {
		target := targetOf(instance)
		if target < 0 {
			return
		}
		for _, c := range cuts[instance.Elements[target].Var] {
			value := c.plane.at(instance.Indices[target])
			if c.plane.Modulus != 0 {
				c.used.Low = fortran.Modulo(value, c.spacing)
				c.used.High = c.used.Low + c.plane.Modulus - c.spacing
			} else {
				c.used = formula.Interval{Low: min(c.used.Low, value), High: max(c.used.High, value)}
			}
		}
	})
}
