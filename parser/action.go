package parser

import "distsim/internal/diag"

var (
	assignForm   = form{"assignment", "a(i,j) = b(i,j-1) + 1.0"}
	printForm    = form{"input or output statement", "print *, x, a(i)"}
	continueForm = form{"continue statement", "continue"}
)

// action parses a statement that may stand behind an if on one line. It
// returns nil for one that does nothing, and false for any other kind.
func (r *reader) action(s statement) (Stmt, bool) {
	switch s.keyword {
	case "":
		syntax := parse[assignSyntax](r, assignForm, s.rest)
		return &Assign{s.Node, syntax.Target, syntax.Value}, true
	case "exit", "cycle", "stop", "error stop":
		return &Jump{s.Node, s.keyword, parse[jumpSyntax](r, form{s.keyword + " statement", s.keyword}, s.rest).Operand}, true
	case "print", "write", "read":
		return r.transfer(s), true
	case "continue":
		r.form = continueForm
		if !s.rest[0].EOF() {
			r.unexpected(&s.rest[0], "")
		}
		return nil, true
	}
	return nil, false
}

type assignSyntax struct {
	Target designator `parser:"@@ '='"`
	Value  Expr       `parser:"@@"`
}

type jumpSyntax struct {
	Operand Expr `parser:"@@?"`
}

type printSyntax struct {
	Format argument `parser:"@@"`
	Items  []Expr   `parser:"(',' @@)*"`
}

type writeSyntax struct {
	Control []argument `parser:"'(' @@ (',' @@)* ')' ','?"`
	Items   []Expr     `parser:"(@@ (',' @@)*)?"`
}

func (r *reader) transfer(s statement) Stmt {
	t := &Transfer{Node: s.Node, Input: s.keyword == "read"}
	if s.keyword == "print" || t.Input && s.rest[0].Value != "(" {
		syntax := parse[printSyntax](r, printForm, s.rest)
		t.Format, t.Items = syntax.Format, syntax.Items
		return t
	}
	syntax := parse[writeSyntax](r, printForm, s.rest)
	t.Items = syntax.Items
	for i, item := range syntax.Control {
		value, role := Expr(item), [...]string{"unit", "fmt", ""}[min(i, 2)]
		if keyword, ok := item.(*Keyword); ok {
			value, role = keyword.Value, keyword.Name
		}
		switch {
		case role == "fmt":
			t.Format = value
		case role == "advance":
			t.Advance = value
		case role != "unit" || !standardUnit(value):
			diag.Raise(diag.Errorf(item.Pos(), "distsim reads only a standard unit, a format and advance here").
				Hint("write it like this: %s(*,*) x", s.keyword))
		}
	}
	if t.Format == nil {
		diag.Raise(diag.Errorf(s.At, "this %s statement has no format", s.keyword).Hint("write it like this: %s(*,*) x", s.keyword))
	}
	return t
}

func standardUnit(unit Expr) bool {
	if literal, ok := unit.(*Literal); ok {
		return literal.Text == "5" || literal.Text == "6"
	}
	if name, ok := unit.(*Name); ok {
		return name.Text == "input_unit" || name.Text == "output_unit"
	}
	_, star := unit.(*Star)
	return star
}
