package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/ir"
)

// Explanation tells how one reference, or one statement, is dealt with.
type Explanation struct {
	At        diag.Pos
	Reference string
	Pattern   string
	Exchange  string // where it stands, or ""
	Reason    string // why it stands no further out, or ""
}

// Notes says what was done that changes results or was tuned.
func (p *Program) Notes() (notes []string) {
	if p.Strategy == Tiles {
		return p.tileNotes()
	}
	if p.Pipelines != nil {
		notes = append(notes, fmt.Sprintf("the recurrence on %s runs as a pipeline, in strips of %d; --strip gives another size", linesOf(p.Pipelines), p.Strip))
	}
	if p.Reassociated != nil {
		notes = append(notes, fmt.Sprintf("the sum or product on %s is taken in another order, which changes its last digits; --no-reassociate keeps the order", linesOf(p.Reassociated)))
	}
	return notes
}

// mostListed bounds the lines that a note names.
const mostListed = 12

func linesOf(places []diag.Pos) string {
	var lines []string
	for _, at := range places {
		if line := fmt.Sprint(at.Line()); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 1 {
		return "line " + lines[0]
	}
	if more := len(lines) - mostListed; more > 1 {
		lines = append(lines[:mostListed], fmt.Sprint(more, " more"))
	}
	return "lines " + diag.Series(lines)
}

// Explain goes through the references to distributed arrays, and the statements that owner-computes does not place.
func (p *Program) Explain() []Explanation {
	x := &explainer{Program: p, trees: map[*Need]bool{}}
	x.block(p.Body)
	return append(x.all, p.Untiled...)
}

type explainer struct {
	*Program
	all   []Explanation
	trees map[*Need]bool
}

func (x *explainer) add(e Explanation) {
	if !slices.Contains(x.all, e) {
		x.all = append(x.all, e)
	}
}

func (x *explainer) block(body []Node) {
	for _, n := range body {
		switch n := n.(type) {
		case *Exchange:
			for _, need := range n.Needs {
				x.trees[need] = n.Audience != nil
			}
		case *Compute:
			if target := n.Assign.Target; n.Reduction == nil && x.Layout.Of(target.Var) == x.Layout.Everywhere && n.Executors().Mapping != x.Layout.Everywhere {
				x.add(Explanation{At: target.At, Reference: ir.AsWritten(target), Pattern: "private to the holders of " + ir.Format(n.Executors().Ref)})
			}
			x.action(&n.Action, n.Assign.Moves)
		case *Branch:
			if home := n.Executors().Ref; home != nil && n.Reduction == nil {
				x.add(Explanation{At: n.If.At, Reference: "if (" + ir.Format(n.If.Condition) + ")", Pattern: "local to the holders of " + ir.Format(home)})
			}
			x.action(&n.Action, false)
			x.block(slices.Concat(n.Then, n.Else))
		case *Loop:
			x.action(&n.Action, false)
			x.block(n.Body)
		case *Combine:
			x.add(Explanation{n.At, n.Vars[0].Name, fmt.Sprintf("reduction by %s among %d", n.How, n.Size()), "after the loop, in " + diag.Count(len(Rounds(n.Size())), "round"), ""})
		case *Tiling:
			x.add(Explanation{n.Pos(), namesOf(n.arrays), "tiles, with a halo of " + n.haloText(), "in each trip", ""})
		case *Spread:
			x.add(Explanation{n.At, n.Var.Name, "last value", "after the loop", "it is read later"})
		}
	}
}

func (x *explainer) action(a *Action, moves bool) {
	for _, stage := range a.Stages {
		for _, operand := range stage.Operands {
			e, need := Explanation{At: operand.Ref.At, Reference: ir.AsWritten(operand.Ref), Pattern: "local"}, x.Needs[operand.Ref]
			switch {
			case operand.Mapping == x.Layout.Everywhere || a.Untimed && !moves:
				continue
			case need != nil:
				if moves {
					e.Reference = need.Label()
				}
				e.Pattern, e.Exchange, e.Reason = x.pattern(need), fmt.Sprint("before line ", need.before.Line()), x.reason(need)
			case operand.Fetched && !operand.Includes(stage.Readers, x.Layout):
				e.Pattern, e.Exchange, e.Reason = "element by element", "at the statement", "run-time resolution"
			}
			x.add(e)
		}
	}
}

func (x *explainer) pattern(need *Need) string {
	indirect := func(index formula.Expr) bool { return index.Contains(isOpaque) }
	switch readers := need.Readers; {
	case need.moves:
		return "remapping"
	case slices.ContainsFunc(need.Operand.Ref.Index, indirect):
		return "indirect"
	case x.trees[need]:
		return "broadcast by tree"
	case need.heldBy != nil && slices.Contains(x.Pipelines, need.heldBy.At):
		return "pipeline"
	case readers.Ref == nil || readers.Mapping.Replicas() > need.Operand.Mapping.Replicas() ||
		slices.ContainsFunc(readers.Owner.Depths(), func(depth int) bool { return depth > need.Depth && !slices.Contains(depthsOf(need.Operand.Ref), depth) }):
		return "broadcast"
	case slices.EqualFunc(cutSubscripts(need.Operand), cutSubscripts(readers), func(a, b formula.Expr) bool { return a.Sub(b).Constant() }):
		return "shift"
	case len(need.Operand.Owner.Depths()) > 0 && !slices.Equal(need.Operand.Owner.Depths(), readers.Owner.Depths()):
		return "transpose"
	}
	return "general"
}

func cutSubscripts(h Holders) (subscripts []formula.Expr) {
	for _, cut := range h.Mapping.Cuts {
		for _, dim := range cut.Dims() {
			subscripts = append(subscripts, h.Ref.Index[dim])
		}
	}
	return subscripts
}

func (x *explainer) reason(need *Need) string {
	switch loop := cmp.Or(need.heldBy, need.unknownIn); {
	case loop == nil:
		return ""
	case need.heldBy != nil:
		return fmt.Sprintf("the loop on line %d assigns it first, at %s on line %d", loop.At.Line(), ir.AsWritten(need.writer.Target), need.writer.At.Line())
	default:
		return fmt.Sprintf("which elements it means is not known before the loop on line %d", loop.At.Line())
	}
}
