package parser

import (
	"fmt"
	"slices"

	"distsim/internal/diag"
)

var (
	doForm     = form{"do statement", "do i = 1, n, or do while (x > 0)"}
	ifForm     = form{"if statement", "if (i > 1) then"}
	elseIfForm = form{"else if statement", "else if (i > 1) then"}
)

// construct is an open do or if.
type construct struct {
	statement
	body    *[]Stmt
	label   int // of the statement that ends a do, or 0
	lastArm *If // nil once the else has been seen
}

func (b *builder) push(c construct) {
	if len(b.open) == maxNesting {
		diag.Raise(diag.Errorf(c.At, "loops and conditions nest more than %d deep here", maxNesting).Hint("flatten the nest"))
	}
	b.open = append(b.open, c)
}

type doSyntax struct {
	Index identifier `parser:"(@@ '='"`
	First Expr       `parser:"@@ ','"`
	Last  Expr       `parser:"@@"`
	Step  Expr       `parser:"(',' @@)?)?"`
}

type conditionSyntax struct {
	Condition Expr `parser:"'(' @@ ')'"`
}

func (b *builder) openDo(s statement) {
	loop := &Do{Node: s.Node}
	if s.name != nil {
		loop.Name = s.name.Text
	}
	label := 0
	if first := s.rest[0]; first.Type == integerToken {
		label, s.rest = labelOf(first.Value, b.at(first.Pos)), s.rest[1:]
	}
	if s.rest[0].Value == "," {
		s.rest = s.rest[1:]
	}
	switch first := s.rest[0]; {
	case first.Value == "while" && s.rest[1].Value == "(":
		loop.While = parse[conditionSyntax](b.reader, doForm, s.rest[1:]).Condition
	case !first.EOF():
		syntax := parse[doSyntax](b.reader, doForm, s.rest)
		loop.Control = &LoopControl{nameOf(syntax.Index), syntax.First, syntax.Last, syntax.Step}
	}
	b.append(loop)
	b.push(construct{statement: s, body: &loop.Body, label: label})
}

func (b *builder) openIf(s statement) {
	head, tail := cut(s.rest, skipBrackets(s.rest, 0))
	branch := &If{Node: s.Node, Condition: parse[conditionSyntax](b.reader, ifForm, head).Condition}
	if tail[0].EOF() {
		b.unexpected(&tail[0], "then, or a statement")
	}
	b.append(branch)
	if tail[0].Value == "then" && tail[1].EOF() {
		b.push(construct{statement: s, body: &branch.Then, lastArm: branch})
		return
	}
	inner := b.classify(tail)
	action, ok := b.action(inner)
	if !ok {
		diag.Raise(diag.Errorf(inner.At, "a %s statement cannot follow an if on one line", inner.keyword).Hint("use if (...) then ... end if"))
	}
	if action != nil {
		branch.Then = []Stmt{action}
	}
}

type elseIfSyntax struct {
	Condition Expr       `parser:"'(' @@ ')' 'then'"`
	Name      identifier `parser:"@@?"`
}

func (b *builder) divideIf(s statement) {
	c := b.innermost(s, "if")
	if c.lastArm == nil {
		diag.Raise(diag.Errorf(s.At, "this %s follows the else of its if", s.keyword).Hint("make else the last branch"))
	}
	c.body = &c.lastArm.Else
	c.lastArm = nil
	if s.keyword == "else" {
		c.requireName(b.trailingName(s))
		return
	}
	syntax := parse[elseIfSyntax](b.reader, elseIfForm, s.rest)
	c.requireName(nameOf(syntax.Name))
	c.lastArm = &If{Node: s.Node, Condition: syntax.Condition}
	b.append(c.lastArm)
	c.body = &c.lastArm.Then
}

func (b *builder) close(s statement, keyword string) {
	b.innermost(s, keyword).requireName(b.trailingName(s))
	b.open = b.open[:len(b.open)-1]
}

// innermost is the open construct, which s needs to be of the given kind.
func (b *builder) innermost(s statement, keyword string) *construct {
	if !slices.ContainsFunc(b.open, func(c construct) bool { return c.keyword == keyword }) {
		diag.Raise(diag.Errorf(s.At, "this %s has no %s to belong to", s.keyword, keyword).Hint("remove it, or add the %s", keyword))
	}
	c := &b.open[len(b.open)-1]
	if c.keyword != keyword {
		b.requireClosed()
	}
	return c
}

func (c *construct) requireName(given *Name) {
	if given != nil && (c.name == nil || c.name.Text != given.Text) {
		diag.Raise(diag.Errorf(given.At, "the %s on line %d is not called %s", c.keyword, c.At.Line(), given.Text).
			Hint("give both statements the same name, or none"))
	}
}

func (b *builder) requireClosed() {
	if len(b.open) > 0 {
		c := b.open[len(b.open)-1]
		end := "end " + c.keyword
		if c.label != 0 {
			end = fmt.Sprint(c.label, " continue")
		}
		diag.Raise(diag.Errorf(c.At, "this %s is never closed", c.keyword).Hint("add the missing %s", end))
	}
}
