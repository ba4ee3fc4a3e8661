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
	byTable      dealing = "by table"
)

func dealtLayouts(arrays []*ir.Var, families []Family, procs distribute.Grid) []Candidate {
	var candidates []Candidate
	add := func(name string, families []Family, grid distribute.Grid) {
		for _, d := range []dealing{inBlocks, inTurn, inEvenBlocks, backAndForth} {
			if layout := d.layout(arrays, families, grid); d == inTurn || layout != inTurn.layout(arrays, families, grid) {
				candidates = append(candidates, Candidate{Name: name + " " + string(d), Layout: layout, family: &families[0]})
			}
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

// alignedLayouts are blocks of nearly free families. They are free if no
// reference happens to cross the edge of a block.
func alignedLayouts(arrays []*ir.Var, families []Family, processors int) (candidates []Candidate) {
	for n := range families {
		for _, d := range []dealing{inBlocks, inEvenBlocks} {
			layout := d.layout(arrays, families[n:n+1], distribute.Grid{processors})
			candidates = append(candidates, Candidate{Name: "aligned " + string(d), Layout: layout, reserve: true})
		}
	}
	return candidates
}

// layout deals each family along one axis of the grid.
func (d dealing) layout(arrays []*ir.Var, families []Family, grid distribute.Grid) string {
	text, unspread := newLayoutText(arrays), int64(0)
	for g, first := range families[0].parts {
		var cuts []cut
		for axis, family := range families {
			c := cut{parts: family.parts[g : g+1], dealing: d, processors: grid[axis]}
			if c.count() <= int64(c.processors) && d != inBlocks {
				c.dealing = inTurn // the others would come to the same
			}
			cuts = append(cuts, c)
		}
		if first.spacing == 0 {
			cuts = []cut{{parts: cuts[0].parts, processors: grid.Count(), start: unspread}}
			unspread++
		}
		text.add(cuts)
	}
	return text.String()
}

// layoutText is --layout text in the making.
type layoutText struct {
	arrays     []*ir.Var
	placed     map[*ir.Var]string // its shorthand, or "" if a directive places it
	directives []string
	templates  int
}

func newLayoutText(arrays []*ir.Var) *layoutText {
	return &layoutText{arrays: arrays, placed: map[*ir.Var]string{}}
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

// add places one group, in HPF where HPF can say it.
func (t *layoutText) add(cuts []cut) {
	if first := cuts[0]; first.parts[0].spacing == 0 {
		t.keepTogether(first.parts[0], first.home())
	} else if !t.addHPF(cuts) {
		t.addMasks(cuts)
	}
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

// maskExtents gives the group's n-th array a cell for each index that matters.
func maskExtents(cuts []cut, n int) []int64 {
	v := cuts[0].parts[0].planes[n].Array
	extents := slices.Repeat([]int64{1}, v.Rank())
	for _, c := range cuts {
		for dim := range extents {
			if slices.ContainsFunc(c.parts, func(p *part) bool { return p.planes[n].Coefficients[dim] != 0 }) {
				extents[dim] = max(1, v.Extent(dim))
			}
		}
	}
	return extents
}

func (t *layoutText) addMasks(cuts []cut) {
	for n, first := range cuts[0].parts[0].planes {
		processor, stride := "", 1
		for _, c := range cuts {
			if stride > 1 {
				processor += fmt.Sprint(stride, "*")
			}
			processor += c.coordinate(n) + "+"
			stride *= c.processors
		}
		t.placed[first.Array] = fmt.Sprintf("%s(%s)=%s1", first.Array.Name, diag.Numbers(maskExtents(cuts, n), ","), processor)
	}
}
