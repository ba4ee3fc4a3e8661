package ir

import (
	"strings"

	"distsim/internal/fortran"
)

// Format writes e as Fortran, as the user did.
func Format(e Expr) string { return FormatWith(e, nil) }

// FormatWith is Format, but writes a reference as rename says, unless that is "".
func FormatWith(e Expr, rename func(*Ref) string) string {
	f := formatter{rename: rename}
	f.write(e)
	return f.String()
}

// FormatSubscript is Format without blanks.
func FormatSubscript(e Expr) string { return formatTight(e, nil) }

func formatTight(e Expr, rename func(*Ref) string) string {
	f := formatter{rename: rename, tight: true}
	f.write(e)
	return f.String()
}

// Header writes i = first, last, step.
func (d *Do) Header(rename func(*Ref) string) string {
	var bounds []string
	for _, bound := range d.Exprs() {
		bounds = append(bounds, formatTight(bound, rename))
	}
	return d.Index.Name + " = " + strings.Join(bounds, ", ")
}

type formatter struct {
	strings.Builder
	rename func(*Ref) string
	tight  bool // no blanks, as in a subscript
}

func (f *formatter) write(e Expr) {
	switch e := e.(type) {
	case *Const:
		text := e.Text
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
	if f.rename != nil {
		if name := f.rename(ref); name != "" {
			f.WriteString(name)
			return
		}
	}
	f.WriteString(ref.Var.Name)
	if ref.Subscripts != nil {
		outer := f.tight
		f.tight = true
		f.list(ref.Subscripts)
		f.tight = outer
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
	if !f.tight {
		f.WriteByte(' ')
	}
}

func (f *formatter) op(op *Op) {
	switch {
	case op.Form == Named:
		f.WriteString(op.Name)
	case op.Form == Conversion:
		f.write(op.Args[0])
	case op.Form == Parentheses:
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
