package optimal

import (
	"slices"
	"strings"

	"distsim/ir"
)

// plainLayouts are those that anyone would try first.
func plainLayouts(arrays []*ir.Var) []Candidate {
	first := func(_ *ir.Var, dim int) bool { return dim == 0 }
	last := func(v *ir.Var, dim int) bool { return dim == v.Rank()-1 }
	all := func(*ir.Var, int) bool { return true }
	return []Candidate{
		uniform("rows", arrays, "block", first),
		uniform("columns", arrays, "block", last),
		uniform("blocks", arrays, "block", all),
		uniform("cyclic rows", arrays, "cyclic", first),
		uniform("cyclic columns", arrays, "cyclic", last),
		uniform("cyclic throughout", arrays, "cyclic", all),
	}
}

// serialLayout shows when no distribution pays.
func serialLayout(arrays []*ir.Var) Candidate {
	return uniform("one processor", arrays, "", func(*ir.Var, int) bool { return false })
}

func uniform(name string, arrays []*ir.Var, format string, cuts func(v *ir.Var, dim int) bool) Candidate {
	texts := make([]string, len(arrays))
	for i, v := range arrays {
		formats := stars(v)
		for dim := range formats {
			if cuts(v, dim) {
				formats[dim] = format
			}
		}
		texts[i] = applied(v.Name, formats)
	}
	return Candidate{Name: name, Layout: strings.Join(texts, " ")}
}

func stars(v *ir.Var) []string { return slices.Repeat([]string{"*"}, v.Rank()) }

func applied(name string, items []string) string { return name + "(" + strings.Join(items, ",") + ")" }
