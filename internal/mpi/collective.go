package mpi

import (
	"fmt"
	"strings"

	"distsim/internal/spmd"
	"distsim/internal/tree"
	"distsim/ir"
)

func axesText(r *spmd.Reduction) string {
	var axes []string
	for _, axis := range r.Axes {
		axes = append(axes, axisText(axis))
	}
	return vector(axes)
}

func (e *emitter) begin(r *spmd.Reduction) {
	v := r.Vars[0]
	name, neutral := e.names.of(v.Name), v.Type.Literal(r.How.Neutral(v.Type))
	switch {
	case r.Order != nil:
		e.orders[r] = e.spare(name+"_found", "integer", fmt.Sprintf("(%d)", len(r.Order)))
		e.Line("%s = huge(1)", e.orders[r])
	case v.Rank() > 0:
		e.Line("%s = %s", name, neutral)
	case !r.Idempotent():
		e.Line("if (ds_place(%s) > 0) %s = %s", axesText(r), name, neutral)
	}
}

// markOrder notes the iteration of a new extreme, so that the one to prefer is the least.
func (e *emitter) markOrder(r *spmd.Reduction) {
	var keys []string
	for _, loop := range r.Order {
		keys = append(keys, map[bool]string{true: "-"}[(loop.Range.Step.Const > 0) == r.Latest]+"int("+e.names.of(loop.Index.Name)+")")
	}
	if e.orders[r] != "" {
		e.Line("%s = %s", e.orders[r], vector(keys))
	}
}

func (e *emitter) combine(r *spmd.Reduction) {
	if len(r.Axes) == 0 {
		return
	}
	var names, packed []string
	for _, v := range r.Vars {
		names = append(names, e.names.of(v.Name))
	}
	if r.Order != nil {
		names = append(names, e.orders[r])
	}
	for _, name := range names {
		packed = append(packed, "transfer("+name+", ds_theirs)")
	}
	e.Line("! Reduction for line %d", r.At.Line())
	e.when(e.among(r.Group), func() {
		e.Line("do while (ds_round(%s, [%s], counted=.%t.))", axesText(r), strings.Join(packed, ", "), !r.Untimed)
		e.Indented(func() { e.merge(r, names) })
		e.Line("end do")
	})
}

func (e *emitter) merge(r *spmd.Reduction, names []string) {
	v, own := r.Vars[0], names[0]
	theirs := fmt.Sprintf("transfer(ds_theirs, %s)", own)
	if v.Rank() > 0 {
		theirs = fmt.Sprintf("reshape(%s, shape(%s))", theirs, own)
	}
	if r.Order == nil {
		joined := tree.Format(ir.Join(r.How, tree.Scalar(&tree.Var{Name: own, Type: v.Type}), tree.Scalar(&tree.Var{Name: theirs, Type: v.Type})))
		e.Line("if (ds_final) %s = %s", own, theirs)
		e.Line("if (.not. ds_final) %s = %s", own, joined)
		return
	}
	better, worse := ".false.", ".false."
	if signs, compares := map[tree.Accumulation][2]string{"max": {" > ", " < "}, "min": {" < ", " > "}}[r.How]; compares {
		better, worse = theirs+signs[0]+own, theirs+signs[1]+own
	}
	e.Line("if (.not. ds_preferred(%s, better=%s, worse=%s)) cycle", e.orders[r], better, worse)
	start := int64(1)
	for i, name := range names {
		e.Line("%s = transfer(ds_theirs(%d:), %[1]s)", name, start)
		if i < len(r.Vars) {
			start += r.Vars[i].Type.Bytes()
		}
	}
}

func (e *emitter) spread(n *spmd.Spread) {
	descriptor, subscripts := e.element(n.From)
	e.Line("call ds_spread(%s, %s, transfer(%s, ds_theirs), counted=.%t.)", descriptor, subscripts, e.names.of(n.Var.Name), !n.Untimed)
	e.Line("%s = transfer(ds_theirs, %[1]s)", e.names.of(n.Var.Name))
}
