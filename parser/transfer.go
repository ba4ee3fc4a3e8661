package parser

import (
	"strings"

	"distsim/internal/diag"
)

var transferForm = form{"input or output statement", "print *, x, a(i)"}

var transferKeywords = strings.Split("print,write,read,open,close,inquire,rewind,backspace,flush,end file", ",")

type shortTransferSyntax struct {
	First argument `parser:"@@"`
	Items []Expr   `parser:"(',' @@)*"`
}

type transferSyntax struct {
	Control []argument `parser:"'(' @@ (',' @@)* ')' ','?"`
	Items   []Expr     `parser:"(@@ (',' @@)*)?"`
}

func (r *reader) transfer(s statement) Stmt {
	t := &Transfer{Node: s.Node, Keyword: s.keyword}
	var control []argument
	if s.keyword == "print" || s.rest[0].Value != "(" {
		syntax := parse[shortTransferSyntax](r, transferForm, s.rest)
		if control, t.Items = []argument{syntax.First}, syntax.Items; s.keyword == "print" || s.keyword == "read" {
			control = []argument{&Star{s.Node}, syntax.First}
		}
	} else {
		syntax := parse[transferSyntax](r, transferForm, s.rest)
		control, t.Items = syntax.Control, syntax.Items
	}
	if s.keyword == "print" {
		t.Keyword = "write"
	}
	for place, item := range control {
		t.addSpec(place, item)
	}
	if t.Spec("unit") == nil && t.Spec("newunit") == nil && s.keyword != "inquire" {
		diag.Raise(diag.Errorf(s.At, "this %s statement has no unit", s.keyword).Hint("give it first, as in write(*,*) x"))
	}
	return t
}

func (t *Transfer) addSpec(place int, item Expr) {
	spec, named := item.(*Keyword)
	switch {
	case !named && place > 1:
		diag.Raise(diag.Errorf(item.Pos(), "only a unit and a format may stand without a keyword").Hint("write it like this: iostat=status"))
	case !named:
		t.Specs = append(t.Specs, &Keyword{Node{item.Pos()}, [...]string{"unit", "fmt"}[place], item})
	case spec.Name == "end":
		t.OnEnd = gotoLabel(spec.Value)
	case spec.Name == "err":
		t.OnError = gotoLabel(spec.Value)
	default:
		t.Specs = append(t.Specs, spec)
	}
}
