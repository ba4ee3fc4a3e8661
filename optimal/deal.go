package optimal

import (
	"fmt"
	"strings"

	"distsim/distribute"
	"distsim/internal/diag"
	"distsim/ir"
)

// A dealing gives out count hyperplanes, numbered from 0, to processors
// numbered from 0. It writes the processor as an expression of the number.
type dealing struct {
	name  string
	write func(number string, count int64, processors int) string
}

// Blocks suit an even load, turns a load that varies, and back and forth one
// that grows steadily.
var dealings = []dealing{
	{"in turn", inTurn},
	{"in blocks", func(number string, count int64, processors int) string {
		if count <= int64(processors) {
			return inTurn(number, count, processors)
		}
		return fmt.Sprintf("max(0,min(%d,(%s)*%d/%d))", processors-1, number, processors, count)
	}},
	{"back and forth", func(number string, count int64, processors int) string {
		if count <= int64(processors) {
			return inTurn(number, count, processors)
		}
		return fmt.Sprintf("min(modulo(%s,%d),%d-modulo(%[1]s,%[2]d))", number, 2*processors, 2*processors-1)
	}},
}

func inTurn(number string, _ int64, processors int) string {
	return fmt.Sprintf("modulo(%s,%d)", number, processors)
}

// axis is a family, dealt along one axis of a processor grid.
type axis struct {
	*Family
	extent int
}

func dealtLayouts(arrays []*ir.Var, families []Family, processors int) []Candidate {
	var candidates []Candidate
	add := func(name string, axes ...axis) {
		for _, d := range dealings {
			candidates = append(candidates, Candidate{
				Name: name + " " + d.name, Layout: d.layout(arrays, axes, processors), family: axes[0].Family,
			})
		}
	}
	for n := range families {
		add(fmt.Sprintf("family %d", n+1), axis{&families[n], processors})
	}
	if grid := distribute.Factor(processors, 2); len(families) > 1 && grid[1] > 1 {
		add("families 1 and 2", axis{&families[0], grid[0]}, axis{&families[1], grid[1]})
	}
	return candidates
}

// placement is a mask shorthand in the making.
type placement struct {
	extents []int64
	terms   []string // their sum is the processor, from 0
	home    int      // the processor of a group that is not spread, from 0
}

func (d dealing) layout(arrays []*ir.Var, axes []axis, processors int) string {
	placements := map[*ir.Var]*placement{}
	stride := 1
	for _, a := range axes {
		unspread := 0
		for _, p := range a.parts {
			for i := range p.planes {
				plane := &p.planes[i]
				if placements[plane.Array] == nil {
					placements[plane.Array] = &placement{extents: ones(plane.Array.Rank())}
				}
				if place := placements[plane.Array]; p.spacing == 0 {
					place.home = unspread % processors
				} else {
					place.cut(plane, stride, d.write(p.number(plane), (p.used.High-p.used.Low)/p.spacing+1, a.extent))
				}
			}
			if p.spacing == 0 {
				unspread++
			}
		}
		stride *= a.extent
	}
	return joinLayouts(arrays, func(v *ir.Var) string {
		place := placements[v]
		if place == nil {
			return blocks(v, processors, v.Rank()-1) // the loops do not use it
		}
		return fmt.Sprintf("%s(%s)=%s", v.Name, diag.Numbers(place.extents, ","), strings.Join(append(place.terms, fmt.Sprint(place.home+1)), "+"))
	})
}

func (p *placement) cut(plane *Plane, stride int, coordinate string) {
	for dim, coefficient := range plane.Coefficients {
		if coefficient != 0 {
			p.extents[dim] = max(1, plane.Array.Extent(dim))
		}
	}
	if stride > 1 {
		coordinate = fmt.Sprintf("%d*%s", stride, coordinate)
	}
	p.terms = append(p.terms, coordinate)
}

// number writes the place of a cell's hyperplane among those with work. Each
// cell is one index, but cells count from 1.
func (p *part) number(plane *Plane) string {
	constant := plane.Offset - p.used.Low
	for dim, coefficient := range plane.Coefficients {
		constant += coefficient * (plane.Array.Dims[dim].Low - 1)
	}
	text := diag.Linear(plane.Coefficients, distribute.Coordinates[:], constant, "*", "")
	if plane.Modulus != 0 {
		text = fmt.Sprintf("modulo(%s,%d)", text, plane.Modulus)
	}
	if p.spacing > 1 {
		text = fmt.Sprintf("(%s)/%d", text, p.spacing)
	}
	return text
}
