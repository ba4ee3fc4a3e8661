package parser

import (
	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

var (
	whereForm  = form{"where statement", "where (a > 0) b = 1 / a"}
	forallForm = form{"list of indices", "forall (i = 1:n, j = 1:n, i /= j)"}
)

// maskedHead parses the part in parentheses of a where or a forall, and points at the body.
func (r *reader) maskedHead(s statement, head []lexer.Token) (Stmt, *[]Stmt) {
	if s.keyword == "where" {
		where := &Where{Node: s.Node, Condition: parse[conditionSyntax](r, whereForm, head).Condition}
		return where, &where.Then
	}
	forall := r.forall(s.Node, head)
	return forall, &forall.Body
}

type forallSyntax struct {
	Items []argument `parser:"@@ (',' @@)* ')'"`
}

// forall = "(" [ type "::" ] index "=" range { "," index "=" range } [ "," mask ] ")"
func (r *reader) forall(at Node, head []lexer.Token) *Forall {
	head = r.lead(forallForm, head, func(p *exprParser) {
		p.expect("(")
		p.typePrefix()
	})
	forall := &Forall{Node: at}
	for _, item := range parse[forallSyntax](r, forallForm, head).Items {
		index, named := item.(*Keyword)
		if !named && forall.Mask == nil && forall.Controls != nil {
			forall.Mask = item
			continue
		}
		var bounds *Range
		if named {
			bounds, _ = index.Value.(*Range)
		}
		if bounds == nil || bounds.Low == nil || bounds.High == nil {
			diag.Raise(diag.Errorf(item.Pos(), "an index with its bounds must stand here").Hint("write it like this: %s", forallForm.example))
		}
		forall.Controls = append(forall.Controls, LoopControl{&Name{index.Node, index.Name}, bounds.Low, bounds.High, bounds.Step})
	}
	return forall
}

// masked parses a where or a forall on one line.
func (b *builder) masked(s statement) Stmt {
	head, tail := splitHead(s.rest)
	masked, body := b.maskedHead(s, head)
	*body = b.trailingAction(tail)
	return masked
}

// openMasked reports false for a where or a forall on one line.
func (b *builder) openMasked(s statement) bool {
	head, tail := splitHead(s.rest)
	if !tail[0].EOF() {
		return false
	}
	masked, body := b.maskedHead(s, head)
	where, _ := masked.(*Where)
	b.push(masked, construct{statement: s, body: body, lastArm: (*If)(where)})
	return true
}

type elseWhereSyntax struct {
	Mask Expr       `parser:"('(' @@ ')')?"`
	Name identifier `parser:"@@?"`
}

func (b *builder) divideWhere(s statement) {
	c, syntax := b.nextArm(s, "where"), parse[elseWhereSyntax](b.reader, whereForm, s.rest)
	if c.requireName(nameOf(syntax.Name)); syntax.Mask != nil {
		c.lastArm = &If{Node: s.Node, Condition: syntax.Mask}
		b.append((*Where)(c.lastArm))
		c.body = &c.lastArm.Then
	}
}

// openConcurrent writes a do concurrent as a block of plain loops, the first index innermost.
func (b *builder) openConcurrent(innermost *Do, c construct, tokens []lexer.Token) {
	head, _ := splitHead(tokens) // what follows only says which variables are local
	header := b.forall(c.Node, head)
	if header.Mask != nil {
		test := &If{Node: c.Node, Condition: header.Mask}
		innermost.Body, c.body = []Stmt{test}, &test.Then
	}
	indices, loop := &Declaration{Node: c.Node, Type: &TypeSpec{Node: c.Node, Base: "integer"}}, innermost
	for i := range header.Controls {
		if i > 0 {
			loop = &Do{Node: c.Node, Body: []Stmt{loop}}
		}
		loop.Control = &header.Controls[i]
		indices.Entities = append(indices.Entities, Entity{Name: loop.Control.Index})
	}
	b.push(&Block{Node: c.Node, Specification: []Stmt{indices}, Body: []Stmt{loop}}, c)
}
