package ir

import (
	"fmt"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

func (b *builder) print(s *parser.Transfer) Stmt {
	format := "*"
	if text, ok := stringLiteral(s.Format); ok {
		format = text
	} else if _, star := s.Format.(*parser.Star); !star {
		diag.Raise(diag.Errorf(s.Format.Pos(), "a format must be * or a string").Hint("write it like this: print '(f8.3)', x"))
	}
	advance, ok := stringLiteral(s.Advance)
	if !ok && s.Advance != nil {
		diag.Raise(diag.Errorf(s.Advance.Pos(), "advance must be a string").Hint("write it like this: advance='no'"))
	}
	return &Print{s.Node, format, advance, b.items(s.Items)}
}

func stringLiteral(e parser.Expr) (string, bool) {
	if literal, ok := e.(*parser.Literal); ok && literal.Kind == parser.StringLiteral {
		return literal.Text, true
	}
	return "", false
}

func (b *builder) items(source []parser.Expr) []Stmt {
	items := make([]Stmt, len(source))
	for i, item := range source {
		items[i] = b.item(item)
	}
	return items
}

func (b *builder) item(item parser.Expr) Stmt {
	at := parser.Node{At: item.Pos()}
	if text, ok := stringLiteral(item); ok {
		return &Put{Node: at, Text: text}
	}
	if implied, ok := item.(*parser.ImpliedDo); ok {
		loop := &Do{Node: at}
		b.control(loop, &implied.LoopControl)
		b.inside(loop, func() { loop.Body = b.items(implied.Items) })
		return loop
	}
	if v, subscripts, ok := b.sectionOf(item); ok {
		b.noteRead(v.Name)
		return b.section(reference(v, at.At, make([]Expr, v.Rank())), subscripts)
	}
	return &Put{Node: at, Value: b.expr(item)}
}

// section prints ref with a loop for each range, the last one outermost.
func (b *builder) section(ref *Ref, subscripts []parser.Expr) Stmt {
	if len(subscripts) == 0 {
		return &Put{Node: ref.Node, Value: ref}
	}
	dim := len(subscripts) - 1
	span, ok := subscripts[dim].(*parser.Range)
	if !ok {
		ref.Subscripts[dim] = b.integer(subscripts[dim], "a subscript")
		return b.section(ref, subscripts[:dim])
	}
	t := b.triplet(ref.Var, dim, span)
	loop := &Do{Node: ref.Node, First: t.first, Last: t.last}
	if span.Step != nil {
		loop.Step = t.step
	}
	loop.Index = b.temporary("i", fortran.DefaultInteger, ref.At)
	index := reference(loop.Index, ref.At, nil)
	index.Loop, ref.Subscripts[dim] = loop, index
	b.inside(loop, func() { loop.Body = []Stmt{b.section(ref, subscripts[:dim])} })
	return loop
}

// temporary makes a variable that is outside the user's scope.
func (b *builder) temporary(stem string, t fortran.Type, at diag.Pos) *Var {
	v := b.newVar(fmt.Sprintf("ds_%s%d", stem, len(b.Vars)), at, t)
	v.Assigned = true
	return v
}
