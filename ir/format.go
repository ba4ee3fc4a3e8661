package ir

import (
	"strings"

	"distsim/internal/fortran"
)

// Style writes expressions as Fortran. The zero Style writes them as the user did.
type Style struct {
	// Ref writes a reference in another way, unless it returns "".
	Ref func(*Ref) string
	// Name replaces the name of a variable or a constant.
	Name func(string) string
	// Expand writes what a temporary stands for, in place of its name.
	Expand bool
	// Tight leaves out blanks, as in a subscript.
	Tight bool
}

// Format writes e as the user did.
func Format(e Expr) string { return Style{}.Format(e) }

// Format writes e.
func (s Style) Format(e Expr) string {
	f := formatter{Style: s}
	f.write(e)
	return f.String()
}

// Subscript writes e without blanks.
func (s Style) Subscript(e Expr) string {
	s.Tight = true
	return s.Format(e)
}

// Header writes i = first, last, step.
func (s Style) Header(loop *Do) string {
	var bounds []string
	for _, bound := range loop.Exprs() {
		bounds = append(bounds, s.Subscript(bound))
	}
	return s.name(loop.Index.Name) + " = " + strings.Join(bounds, ", ")
}

func (s Style) name(name string) string {
	if s.Name == nil {
		return name
	}
	return s.Name(name)
}

// Items writes the list of a print statement. An item that may be skipped
// stands in an implied loop of one trip or none, over the variable spare.
func (s Style) Items(items []Stmt, spare func(depth int) string) []string {
	return s.items(items, spare, 1)
}

func (s Style) items(items []Stmt, spare func(int) string, depth int) (texts []string) {
	implied := func(body []Stmt, control string) string {
		return "(" + strings.Join(append(s.items(body, spare, depth+1), control), ", ") + ")"
	}
	for _, item := range items {
		switch item := item.(type) {
		case *Put:
			if item.Value == nil {
				texts = append(texts, item.Text)
			} else {
				texts = append(texts, s.Format(item.Value))
			}
		case *Do:
			texts = append(texts, implied(item.Body, s.Header(item)))
		case *If:
			texts = append(texts, implied(item.Then, spare(depth)+" = 1, merge(1, 0, "+s.Format(item.Condition)+")"))
		}
	}
	return texts
}

// Jump writes an exit, a cycle or a stop.
func (s Style) Jump(j *Jump) string {
	if j.Kind == Stop {
		return j.Text
	}
	return strings.TrimSpace([]string{Exit: "exit ", Cycle: "cycle "}[j.Kind] + s.name(j.Loop.Name))
}

// Opening writes the start of a loop, with its name and the given control.
func (s Style) Opening(loop *Do, control string) string {
	if loop.Name == "" {
		return strings.TrimSpace("do " + control)
	}
	return strings.TrimSpace(s.name(loop.Name) + ": do " + control)
}

// Closing writes the end of a loop.
func (s Style) Closing(loop *Do) string { return strings.TrimSpace("end do " + s.name(loop.Name)) }

type formatter struct {
	strings.Builder
	Style
}

func (f *formatter) write(e Expr) {
	switch e := e.(type) {
	case *Const:
		text := f.name(e.Text)
		if text == "" {
			if text = e.typ.Literal(e.Value); text[0] == '-' {
				text = "(" + text + ")"
			}
		}
		f.WriteString(text)
	case *Ref:
		f.ref(e)
	case *Op:
		f.op(e)
	}
}

func (f *formatter) ref(ref *Ref) {
	if f.Ref != nil {
		if name := f.Ref(ref); name != "" {
			f.WriteString(name)
			return
		}
	}
	f.WriteString(f.name(ref.Var.Name))
	if ref.Subscripts != nil {
		outer := f.Tight
		f.Tight = true
		f.list(ref.Subscripts)
		f.Tight = outer
	}
}

func (f *formatter) list(items []Expr) {
	f.WriteByte('(')
	for i, item := range items {
		if i > 0 {
			f.WriteByte(',')
			f.blank()
		}
		f.write(item)
	}
	f.WriteByte(')')
}

func (f *formatter) blank() {
	if !f.Tight {
		f.WriteByte(' ')
	}
}

func (f *formatter) op(op *Op) {
	switch {
	case op.Form == Named && !f.Expand:
		f.WriteString(f.name(op.Name))
	case op.Form == Conversion:
		f.write(op.Args[0])
	case op.Form == Parentheses || op.Form == Named:
		f.list(op.Args)
	case op.Form == Call:
		f.WriteString(op.Name)
		f.list(append(op.Args[:len(op.Args):len(op.Args)], present(op.Kind)...))
	case len(op.Args) == 1:
		f.WriteString(op.Name)
		if op.typ.Base == fortran.Logical {
			f.blank()
		}
		f.write(op.Args[0])
	default:
		f.write(op.Args[0])
		if op.Name == "**" {
			f.WriteString(op.Name)
		} else {
			f.blank()
			f.WriteString(op.Name)
			f.blank()
		}
		f.write(op.Args[1])
	}
}
