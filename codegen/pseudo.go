package codegen

import (
	"fmt"
	"strings"

	"distsim/internal/listing"
	"distsim/ir"
)

// Pseudo writes the node program as pseudo-code, in global indices.
func (p *Program) Pseudo() string {
	w := &pseudo{Program: p}
	w.preamble()
	for _, array := range p.Source.Arrays() {
		w.Line("%s :: %s  ! %s", array.Type, array.Declared(), p.Layout.Of(array).Text)
	}
	for _, template := range p.Templates {
		w.Line("template %s  ! %s", template.Declared(), p.Layout.Of(template).Text)
	}
	w.Line("")
	w.block(p.Body)
	return w.String()
}

type pseudo struct {
	listing.Listing
	*Program
	received map[*ir.Ref]string // the temporaries of the current statement
	counts   map[*ir.Var]int
	cuts     []Own // of the loops around
}

func (w *pseudo) style() ir.Style {
	return ir.Style{Ref: func(ref *ir.Ref) string { return w.received[ref] }}
}

func (w *pseudo) text(e ir.Expr) string { return w.style().Format(e) }

func (w *pseudo) block(body []Node) {
	for _, n := range body {
		w.received, w.counts = map[*ir.Ref]string{}, map[*ir.Var]int{}
		w.node(n)
	}
}

func (w *pseudo) nested(body []Node) { w.Indented(func() { w.block(body) }) }

func (w *pseudo) node(n Node) {
	switch n := n.(type) {
	case *Compute:
		w.action(&n.Action, func() { w.Line("%s%s", w.style().Assignment(n.Assign), costRemark(n)) })
	case *Loop:
		w.loop(n)
	case *Branch:
		if n.If.Moot() {
			w.action(&n.Action, func() { w.Line("if (%s) continue", w.text(n.If.Condition)) })
		} else {
			w.action(&n.Action, func() { w.branch(n) })
		}
	case *Combine:
		w.combine(n.Reduction)
	case *Begin:
		w.begin(n.Reduction)
	case *Spread:
		w.Line("broadcast %s from owner(%s)", n.Var.Name, w.text(n.From.Ref))
	case *Exchange:
		w.exchange(n)
	case *Tiling:
		w.tiling(n)
	case *Jump:
		w.Line("%s", w.style().Jump(n.Jump))
	case *Output:
		w.Line("on %s, untimed: %s", map[bool]string{false: "processor 1", true: "the master"}[w.Layout.Master], ir.Style{}.Output(n.Print, ir.Style{}.Items(n.Print.Items, unnamed)))
	case *Input:
		w.Line("on every processor, untimed: read %s", strings.Join(append([]string{ir.Style{}.OrStar(n.Read.Format)}, ir.Style{}.Items(n.Read.Items, unnamed)...), ", "))
	case *Refusal:
		w.Line("! never reached: line %d", n.At.Line())
	}
}

func (w *pseudo) branch(n *Branch) {
	defer func(known int) { w.cuts = w.cuts[:known] }(len(w.cuts))
	w.Line("if (%s) then", w.text(n.If.Condition))
	w.cuts = append(w.cuts, n.Executors().Tests()...)
	if w.nested(n.Then); len(n.Else) > 0 {
		w.Line("else")
		w.nested(n.Else)
	}
	w.Line("end if")
}

func unnamed(int) string { return "_" }

func costRemark(n *Compute) string {
	switch {
	case n.Assign.Moves:
		return "  ! remapped"
	case n.Untimed:
		return "  ! untimed"
	case n.Assign.Free:
		return "  ! no store"
	}
	return ""
}

func (w *pseudo) loop(n *Loop) {
	body := n.Body
	switch test := n.PlainWhile(); {
	case n.Do.Index != nil:
		w.action(&n.Action, func() { w.Line("%s%s", w.style().Opening(n.Do, w.style().Header(n.Do)), w.only(n.Only)) })
	case test != nil:
		w.Line("%s (%s)", w.style().Opening(n.Do, "while"), w.text(test.Condition))
		body = body[1:]
	default:
		w.Line("%s", w.style().Opening(n.Do, ""))
	}
	w.cuts = append(w.cuts, n.Only...)
	w.nested(body)
	w.cuts = w.cuts[:len(w.cuts)-len(n.Only)]
	w.Line("%s", w.style().Closing(n.Do))
}

// action writes the sends and receives of an action, and has finish write the
// statement where the executors stand.
func (w *pseudo) action(a *Action, finish func()) {
	for i, stage := range a.Stages {
		for _, operand := range stage.Operands {
			if operand.Fetched {
				w.send(operand, stage.Readers)
			}
		}
		read := func() {
			for _, operand := range stage.Operands {
				if operand.Fetched {
					w.receive(operand)
				}
			}
			if i == len(a.Stages)-1 {
				finish()
			}
		}
		if w.settled(stage.Readers) {
			read()
			continue
		}
		w.Line("if (own(%s)) then", w.text(stage.Readers.Ref))
		w.Indented(read)
		w.Line("end if")
	}
}

func (w *pseudo) send(operand Operand, readers Holders) {
	element := w.text(operand.Ref)
	switch {
	case readers.Mapping == w.Layout.Everywhere:
		w.Line("if (own(%s)) then", element)
		w.Line("  send %s to every processor that lacks it", element)
	case readers.Mapping.Replicas() > 1 || operand.Mapping.Replicas() > 1:
		w.Line("if (own(%s)) then", element)
		w.Line("  send %s to each holder of %s that lacks it and is nearest to me", element, w.text(readers.Ref))
	default:
		w.Line("if (own(%s) .and. .not. own(%s)) then", element, w.text(readers.Ref))
		w.Line("  send %s to owner(%s)", element, w.text(readers.Ref))
	}
	w.Line("end if")
}

func (w *pseudo) receive(operand Operand) {
	array, element := operand.Ref.Var, w.text(operand.Ref)
	w.counts[array]++
	temporary := fmt.Sprintf("%s_%d", array.Name, w.counts[array])
	for w.Source.Lookup(temporary) != nil {
		temporary += "_"
	}
	w.Line("if (own(%s)) then", element)
	w.Line("  %s = %s", temporary, element)
	w.Line("else")
	w.Line("  receive %s from owner(%s)", temporary, element)
	w.Line("end if")
	w.received[operand.Ref] = temporary
}
