package optimal

import (
	"fmt"
	"slices"
	"strings"

	"distsim/distribute"
	"distsim/internal/diag"
	"distsim/ir"
)

// dealing is a way to give hyperplanes to processors.
type dealing string

// Blocks suit an even load, turns a load that varies, and back and forth one
// that grows steadily.
const (
	inBlocks     dealing = "in blocks"
	inEvenBlocks dealing = "in even blocks" // of only the hyperplanes that hold work
	inTurn       dealing = "in turn"
	backAndForth dealing = "back and forth"
)

// cut is one group's hyperplanes, dealt along one axis of a processor grid.
type cut struct {
	*part
	dealing    dealing
	processors int
}

func dealtLayouts(arrays []*ir.Var, families []Family, procs distribute.Grid) []Candidate {
	var candidates []Candidate
	add := func(name string, families []Family, grid distribute.Grid) {
		for _, d := range []dealing{inBlocks, inTurn, inEvenBlocks, backAndForth} {
			candidates = append(candidates, Candidate{Name: name + " " + string(d), Layout: d.layout(arrays, families, grid), family: &families[0]})
		}
	}
	count := procs.CountOrDefault()
	for n := range families {
		add(fmt.Sprintf("family %d", n+1), families[n:n+1], distribute.Grid{count})
	}
	if len(procs) != 2 {
		procs = distribute.Factor(count, 2)
	}
	if len(families) > 1 && slices.Min(procs) > 1 {
		add("families 1 and 2", families[:2], procs)
	}
	return candidates
}

// layout deals each family along one axis of the grid, in HPF where HPF can say it.
func (d dealing) layout(arrays []*ir.Var, families []Family, grid distribute.Grid) string {
	text := layoutText{arrays: arrays, placed: map[*ir.Var]string{}}
	unspread := 0
	for g, first := range families[0].parts {
		if first.spacing == 0 {
			text.keepTogether(first, unspread%grid.Count())
			unspread++
			continue
		}
		var cuts []cut
		for axis, family := range families {
			c := cut{family.parts[g], d, grid[axis]}
			if c.count() <= int64(c.processors) && d != inBlocks {
				c.dealing = inTurn // the others would come to the same
			}
			cuts = append(cuts, c)
		}
		if !text.addHPF(cuts) {
			text.addMasks(cuts)
		}
	}
	return text.String()
}

// count is the number of hyperplanes that hold work.
func (p *part) count() int64 { return (p.used.High-p.used.Low)/p.spacing + 1 }

// layoutText is --layout text in the making.
type layoutText struct {
	arrays     []*ir.Var
	placed     map[*ir.Var]string // its shorthand, or "" if a directive places it
	directives []string
	templates  int
}

func (t *layoutText) String() string {
	var shorthands []string
	for _, v := range t.arrays {
		text, placed := t.placed[v]
		if !placed { // the loops do not use it
			text = applied(v.Name, append(stars(v)[1:], "block"))
		}
		if text != "" {
			shorthands = append(shorthands, text)
		}
	}
	return strings.TrimSuffix(strings.Join(append(t.directives, strings.Join(shorthands, " ")), "; "), "; ")
}

// keepTogether puts a whole group on one processor, counted from 0.
func (t *layoutText) keepTogether(p *part, processor int) {
	for _, plane := range p.planes {
		v := plane.Array
		if t.placed[v] = applied(v.Name, stars(v)); processor > 0 {
			t.placed[v] = fmt.Sprintf("%s=%d", applied(v.Name, slices.Repeat([]string{"1"}, v.Rank())), processor+1)
		}
	}
}

// addMasks gives each array a mask with a cell for each index that matters.
func (t *layoutText) addMasks(cuts []cut) {
	for i, first := range cuts[0].planes {
		v := first.Array
		extents, processor, stride := slices.Repeat([]int64{1}, v.Rank()), "", 1
		for _, c := range cuts {
			for dim, coefficient := range c.planes[i].Coefficients {
				if coefficient != 0 {
					extents[dim] = max(1, v.Extent(dim))
				}
			}
			if stride > 1 {
				processor += fmt.Sprint(stride, "*")
			}
			processor += c.coordinate(&c.planes[i]) + "+"
			stride *= c.processors
		}
		t.placed[v] = fmt.Sprintf("%s(%s)=%s1", v.Name, diag.Numbers(extents, ","), processor)
	}
}

// coordinate writes a cell's coordinate on the cut's axis, from 0.
func (c cut) coordinate(plane *Plane) string {
	number := c.number(plane)
	switch {
	case c.dealing == inTurn || c.count() <= int64(c.processors):
		return fmt.Sprintf("modulo(%s,%d)", number, c.processors)
	case c.dealing == backAndForth:
		return fmt.Sprintf("min(modulo(%s,%d),%d-modulo(%[1]s,%[2]d))", number, 2*c.processors, 2*c.processors-1)
	}
	return fmt.Sprintf("max(0,min(%d,(%s)*%d/%d))", c.processors-1, number, c.processors, c.count())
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
