package optimal

import (
	"fmt"
	"slices"
	"strings"

	"distsim/distribute"
	"distsim/internal/diag"
	"distsim/ir"
)

// plainLayouts are those that anyone would try first.
func plainLayouts(arrays []*ir.Var, processors int) []Candidate {
	uniform := func(name string, write func(v *ir.Var) string) Candidate {
		return Candidate{Name: name, Layout: joinLayouts(arrays, write)}
	}
	return []Candidate{
		uniform("rows", func(v *ir.Var) string { return blocks(v, processors, 0) }),
		uniform("columns", func(v *ir.Var) string { return blocks(v, processors, v.Rank()-1) }),
		uniform("blocks", func(v *ir.Var) string {
			if v.Rank() == 1 {
				return blocks(v, processors, 0)
			}
			return fmt.Sprintf("%s(%s)=(%s)", v.Name, diag.Numbers(distribute.Factor(processors, v.Rank()), ","),
				strings.Join(distribute.Coordinates[:v.Rank()], ","))
		}),
		uniform("cyclic rows", func(v *ir.Var) string { return cyclic(v, processors, 0) }),
		uniform("cyclic columns", func(v *ir.Var) string { return cyclic(v, processors, v.Rank()-1) }),
	}
}

// serialLayout shows when no distribution pays.
func serialLayout(arrays []*ir.Var) Candidate {
	return Candidate{Name: "one processor", Layout: joinLayouts(arrays, func(v *ir.Var) string { return blocks(v, 1, 0) })}
}

func joinLayouts(arrays []*ir.Var, write func(v *ir.Var) string) string {
	texts := make([]string, len(arrays))
	for i, v := range arrays {
		texts[i] = write(v)
	}
	return strings.Join(texts, " ")
}

func ones(count int) []int64 { return slices.Repeat([]int64{1}, count) }

func blocks(v *ir.Var, processors, dim int) string {
	extents := ones(v.Rank())
	extents[dim] = int64(processors)
	return fmt.Sprintf("%s(%s)=%s", v.Name, diag.Numbers(extents, ","), distribute.Coordinates[dim])
}

func cyclic(v *ir.Var, processors, dim int) string {
	extents := ones(v.Rank())
	extents[dim] = max(1, v.Extent(dim))
	return fmt.Sprintf("%s(%s)=modulo(%s-1,%d)+1", v.Name, diag.Numbers(extents, ","), distribute.Coordinates[dim], processors)
}
