package optimal

import (
	"fmt"
	"slices"

	"distsim/distribute"
	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/ir"
)

// addHPF writes a group's cuts as HPF, with a template dimension for each cut.
// It reports false for what HPF cannot say, such as a diagonal.
func (t *layoutText) addHPF(cuts []cut) bool {
	dims, ok := dimensionsCut(cuts)
	if !ok {
		return false
	}
	var formats, bounds []string
	direct := !slices.ContainsFunc(dims, func(d []int) bool { return !slices.IsSorted(d) })
	for _, c := range cuts {
		span := c.parts[0].planes[0].span()
		for _, plane := range c.parts[0].planes {
			own := plane.span()
			direct = direct && own == span && slices.Contains(plane.Coefficients, 1)
			span = formula.Interval{Low: min(span.Low, own.Low), High: max(span.High, own.High)}
		}
		formats, bounds = append(formats, c.format(span)), append(bounds, fmt.Sprintf("%d:%d", span.Low, span.High))
	}
	if !direct {
		t.addTemplate(cuts, dims, bounds, formats)
		return true
	}
	for i, plane := range cuts[0].parts[0].planes {
		own := stars(plane.Array)
		for axis, dim := range dims[i] {
			own[dim] = formats[axis]
		}
		t.placed[plane.Array] = applied(plane.Array.Name, own)
	}
	return true
}

// dimensionsCut gives, for each array and cut, the one dimension that is cut,
// or -1 for none.
func dimensionsCut(cuts []cut) (dims [][]int, ok bool) {
	nonZero := func(n int64) bool { return n != 0 }
	dims = make([][]int, len(cuts[0].parts[0].planes))
	for _, c := range cuts {
		if len(c.parts) > 1 || c.dealing == backAndForth || c.dealing == inTurn && c.home() > 0 || !slices.IsSorted(c.table) {
			return nil, false
		}
		for i, plane := range c.parts[0].planes {
			dim := slices.IndexFunc(plane.Coefficients, nonZero)
			if plane.Modulus != 0 || plane.Array.Size() == 0 ||
				slices.ContainsFunc(plane.Coefficients[dim+1:], nonZero) || dim >= 0 && slices.Contains(dims[i], dim) {
				return nil, false
			}
			dims[i] = append(dims[i], dim)
		}
	}
	return dims, true
}

// span is the range of the hyperplanes through the array, for a cut across one dimension.
func (p *Plane) span() formula.Interval {
	first, last := p.at(p.Array.IndexAt(0)), p.at(p.Array.IndexAt(p.Array.Size()-1))
	return formula.Interval{Low: min(first, last), High: max(first, last)}
}

func (c cut) format(span formula.Interval) string {
	p := c.parts[0]
	switch {
	case c.dealing == inBlocks:
		return "block"
	case c.dealing == inTurn && p.spacing == 1:
		return "cyclic"
	case c.dealing == inTurn:
		return fmt.Sprintf("cyclic(%d)", p.spacing)
	case c.dealing == inEvenBlocks && span == p.used && p.spacing == 1:
		return "balanced"
	}
	sizes, start := make([]int64, c.processors), span.Low
	for n := range sizes {
		end := span.High + 1
		if dealt := c.dealtTo(n + 1); dealt < c.count() {
			end = p.used.Low + p.spacing*dealt
		}
		sizes[n], start = end-start, end
	}
	return "gen_block([" + diag.Numbers(sizes, ",") + "])"
}

// dealtTo counts the hyperplanes of the first few processors, when each has a run of them.
func (c cut) dealtTo(processors int) int64 {
	if c.table != nil {
		count, _ := slices.BinarySearch(c.table, processors)
		return int64(count)
	}
	n, all := int64(processors), int64(c.processors)
	return n*(c.count()/all) + min(n, c.count()%all)
}

func (t *layoutText) addTemplate(cuts []cut, dims [][]int, bounds, formats []string) {
	var name string
	for name == "" || slices.ContainsFunc(t.arrays, func(v *ir.Var) bool { return v.Name == name }) {
		t.templates++
		name = fmt.Sprint("t", t.templates)
	}
	t.directives = append(t.directives, "template "+applied(name, bounds), "distribute "+applied(name, formats))
	for i, first := range cuts[0].parts[0].planes {
		sources, subscripts := stars(first.Array), make([]string, len(cuts))
		for axis, dim := range dims[i] {
			if dim >= 0 {
				sources[dim] = distribute.Coordinates[dim]
			}
			plane := cuts[axis].parts[0].planes[i]
			subscripts[axis] = diag.Linear(plane.Coefficients, distribute.Coordinates[:], plane.Offset, "*", "")
		}
		t.directives = append(t.directives, fmt.Sprintf("align %s with %s", applied(first.Array.Name, sources), applied(name, subscripts)))
		t.placed[first.Array] = ""
	}
}
