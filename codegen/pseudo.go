package codegen

import (
	"fmt"
	"strings"

	"distsim/ir"
)

// Pseudo writes the node program as pseudo-code, in global indices.
func (p *Program) Pseudo() string {
	w := &pseudo{Program: p}
	w.preamble()
	for _, array := range p.Source.Arrays() {
		w.line("%s :: %s  ! %s", array.Type, array.Declared(), p.Layout.Of(array).Text)
	}
	w.line("")
	w.block(p.Body)
	return w.String()
}

// listing is indented text.
type listing struct {
	strings.Builder
	depth int
}

func (l *listing) line(format string, args ...any) {
	const deepest = 30
	if format != "" {
		l.WriteString(strings.Repeat("  ", min(l.depth, deepest)))
	}
	fmt.Fprintf(l, format+"\n", args...)
}

func (l *listing) indented(write func()) {
	l.depth++
	write()
	l.depth--
}

type pseudo struct {
	listing
	*Program
	received map[*ir.Ref]string // the temporaries of the current statement
	counts   map[*ir.Var]int
	cuts     []Own // of the loops around
}

func (w *pseudo) rename(ref *ir.Ref) string { return w.received[ref] }

func (w *pseudo) text(e ir.Expr) string { return ir.FormatWith(e, w.rename) }

func (w *pseudo) block(body []Node) {
	for _, n := range body {
		w.received, w.counts = map[*ir.Ref]string{}, map[*ir.Var]int{}
		w.node(n)
	}
}

func (w *pseudo) nested(body []Node) { w.indented(func() { w.block(body) }) }

func (w *pseudo) node(n Node) {
	switch n := n.(type) {
	case *Compute:
		w.action(&n.Action, func() { w.line("%s = %s", w.text(n.Assign.Target), w.text(n.Assign.Value)) })
	case *Loop:
		w.loop(n)
	case *Branch:
		w.action(&n.Action, func() { w.line("if (%s) then", w.text(n.If.Condition)) })
		if w.nested(n.Then); len(n.Else) > 0 {
			w.line("else")
			w.nested(n.Else)
		}
		w.line("end if")
	case *Exchange:
		w.exchange(n)
	case *Jump:
		w.line("%s", jumpText(n.Jump))
	case *Output:
		w.line("on processor 1, untimed: print %s", strings.Join(append([]string{n.Print.Format}, itemTexts(n.Print.Items)...), ", "))
	}
}

func (w *pseudo) loop(n *Loop) {
	body := n.Body
	switch test := plainWhile(n); {
	case n.Do.Index != nil:
		w.action(&n.Action, func() { w.line("%sdo %s%s", labelOf(n.Do, ": "), n.Do.Header(w.rename), w.only(n.Only)) })
	case test != nil:
		w.line("%sdo while (%s)", labelOf(n.Do, ": "), w.text(test.Condition))
		body = body[1:]
	default:
		w.line("%sdo", labelOf(n.Do, ": "))
	}
	w.cuts = append(w.cuts, n.Only...)
	w.nested(body)
	w.cuts = w.cuts[:len(w.cuts)-len(n.Only)]
	w.line("%s", strings.TrimSpace("end do "+labelOf(n.Do, "")))
}

// plainWhile returns the test of a do while that needs no message, or nil.
func plainWhile(n *Loop) *ir.If {
	if n.Do.While == nil {
		return nil
	}
	if test, ok := n.Body[0].(*Branch); ok && !test.Fetches() {
		return test.If
	}
	return nil
}

func labelOf(loop *ir.Do, separator string) string {
	if loop.Name == "" {
		return ""
	}
	return loop.Name + separator
}

func jumpText(jump *ir.Jump) string {
	if jump.Kind == ir.Stop {
		return jump.Text
	}
	return strings.TrimSpace([]string{ir.Exit: "exit ", ir.Cycle: "cycle "}[jump.Kind] + jump.Loop.Name)
}

func itemTexts(items []ir.Stmt) []string {
	var texts []string
	for _, item := range items {
		switch item := item.(type) {
		case *ir.Put:
			if item.Value != nil {
				texts = append(texts, ir.Format(item.Value))
			} else {
				texts = append(texts, item.Text)
			}
		case *ir.Do:
			texts = append(texts, "("+strings.Join(append(itemTexts(item.Body), item.Header(nil)), ", ")+")")
		case *ir.If:
			texts = append(texts, itemTexts(item.Then)...)
		}
	}
	return texts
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
		w.line("if (own(%s)) then", w.text(stage.Readers.Ref))
		w.indented(read)
		w.line("end if")
	}
}

func (w *pseudo) send(operand Operand, readers Holders) {
	element := w.text(operand.Ref)
	switch {
	case readers.Mapping == w.Layout.Everywhere:
		w.line("if (own(%s)) then", element)
		w.line("  send %s to every processor that lacks it", element)
	case readers.Mapping.Replicas() > 1 || operand.Mapping.Replicas() > 1:
		w.line("if (own(%s)) then", element)
		w.line("  send %s to each holder of %s that lacks it and is nearest to me", element, w.text(readers.Ref))
	default:
		w.line("if (own(%s) .and. .not. own(%s)) then", element, w.text(readers.Ref))
		w.line("  send %s to owner(%s)", element, w.text(readers.Ref))
	}
	w.line("end if")
}

func (w *pseudo) receive(operand Operand) {
	array, element := operand.Ref.Var, w.text(operand.Ref)
	w.counts[array]++
	temporary := fmt.Sprintf("%s_%d", array.Name, w.counts[array])
	for w.Source.Lookup(temporary) != nil {
		temporary += "_"
	}
	w.line("if (own(%s)) then", element)
	w.line("  %s = %s", temporary, element)
	w.line("else")
	w.line("  receive %s from owner(%s)", temporary, element)
	w.line("end if")
	w.received[operand.Ref] = temporary
}
