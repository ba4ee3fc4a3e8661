package parser

import (
	"slices"
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

var (
	assignForm   = form{"assignment", "a(i,j) = b(i,j-1) + 1.0"}
	continueForm = form{"continue statement", "continue"}
	callForm     = form{"call statement", "call solve(a, n)"}
	allocateForm = form{"allocate statement", "allocate(a(n, n), stat=status)"}
	gotoForm     = form{"goto statement", "goto 10, or goto (10, 20), k"}
)

// action parses a statement that may stand behind an if on one line. It
// returns nil for one that does nothing, and false for any other kind.
func (b *builder) action(s statement) (Stmt, bool) {
	switch s.keyword {
	case "":
		return b.assignment(s), true
	case "exit", "cycle", "stop", "error stop", "return":
		return b.jump(s), true
	case "go to":
		return b.goTo(s), true
	case "call":
		return b.call(s), true
	case "allocate", "deallocate":
		return b.allocate(s), true
	case "nullify":
		return pointers(s.Node), true
	case "assign":
		return assignedGoto(s.Node), true
	case "where", "forall":
		return b.masked(s), true
	case "continue", "pause":
		if b.form = continueForm; s.keyword == "continue" && !s.rest[0].EOF() {
			b.unexpected(&s.rest[0], "")
		}
		return nil, true
	}
	if slices.Contains(transferKeywords, s.keyword) {
		return b.transfer(s), true
	}
	return nil, false
}

func pointers(at Node) *Unread {
	return &Unread{at, "pointers", "use an allocatable array, or pass the target as an argument"}
}

func assignedGoto(at Node) *Unread { return &Unread{at, "assigned labels", "use a computed goto"} }

type assignSyntax struct {
	Target designator `parser:"@@ '='"`
	Value  Expr       `parser:"@@"`
}

func (r *reader) assignment(s statement) Stmt {
	if s.rest[skipDesignator(s.rest)].Value == "=>" {
		return pointers(s.Node)
	}
	syntax := parse[assignSyntax](r, assignForm, s.rest)
	return &Assign{s.Node, syntax.Target, syntax.Value}
}

type jumpSyntax struct {
	Operand Expr `parser:"@@?"`
}

func (b *builder) jump(s statement) Stmt {
	operand := parse[jumpSyntax](b.reader, form{s.keyword + " statement", s.keyword}, s.rest).Operand
	name, _ := nameAndArgs(operand)
	for i := range b.open {
		if c := &b.open[i]; s.keyword == "exit" && c.keyword != "do" && c.name != nil && c.name.Text == name {
			c.left = true
			return &Goto{Node: s.Node, Label: c.endLabel()}
		}
	}
	return &Jump{s.Node, s.keyword, operand}
}

func gotoLabel(label Expr) []Stmt {
	number, ok := label.(*Literal)
	if !ok {
		diag.Raise(diag.Errorf(label.Pos(), "a statement's label must stand here").Hint("use a number from 1 to 99999"))
	}
	return []Stmt{&Goto{Node: number.Node, Label: labelOf(number.Text, number.At)}}
}

func integerAt(at Node, n int) *Literal { return &Literal{at, IntegerLiteral, strconv.Itoa(n)} }

type gotoSyntax struct {
	Labels   []Expr `parser:"('(' @@ (',' @@)* ')' ','?)?"`
	Selector Expr   `parser:"@@"`
}

func (r *reader) goTo(s statement) Stmt {
	if isName(&s.rest[0]) {
		return assignedGoto(s.Node)
	}
	syntax := parse[gotoSyntax](r, gotoForm, s.rest)
	if syntax.Labels == nil {
		return gotoLabel(syntax.Selector)[0]
	}
	choice := &Select{Node: s.Node, Selector: syntax.Selector}
	for i, label := range syntax.Labels {
		choice.Cases = append(choice.Cases, &Case{s.Node, []Expr{integerAt(s.Node, i+1)}, gotoLabel(label)})
	}
	return choice
}

type arithmeticIfSyntax struct {
	Negative Expr `parser:"@@ ','"`
	Zero     Expr `parser:"@@ ','"`
	Positive Expr `parser:"@@"`
}

func (r *reader) arithmeticIf(at Node, value Expr, labels []lexer.Token) Stmt {
	syntax, zero := parse[arithmeticIfSyntax](r, form{"arithmetic if", "if (x) 10, 20, 30"}, labels), integerAt(at, 0)
	return &Select{at, value, []*Case{
		{at, []Expr{zero}, gotoLabel(syntax.Zero)},
		{at, []Expr{&Range{Node: at, High: zero}}, gotoLabel(syntax.Negative)},
		{at, nil, gotoLabel(syntax.Positive)},
	}}
}

func (r *reader) call(s statement) Stmt {
	target := parse[targetSyntax](r, callForm, s.rest).Target
	name, args := nameAndArgs(target)
	if name == "" {
		return derivedType(s.Node)
	}
	return &Call{&Apply{Node: Node{target.Pos()}, Name: name, Args: args}}
}

type listSyntax struct {
	Items []argument `parser:"'(' @@ (',' @@)* ')'"`
}

func (r *reader) allocate(s statement) Stmt {
	if slices.ContainsFunc(s.rest, func(token lexer.Token) bool { return token.Value == "::" }) {
		return &Unread{s.Node, "a type in an allocate statement", "give the type in the declaration"}
	}
	return &Allocate{s.Node, s.keyword == "deallocate", expressions(parse[listSyntax](r, allocateForm, s.rest).Items)}
}
