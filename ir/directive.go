package ir

import (
	"maps"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/parser"
)

// Bindings are the names that a directive's expression may use besides the
// program's constants.
type Bindings struct {
	Names map[string]formula.Expr
}

func (outer *Bindings) with(name string, value formula.Expr) *Bindings {
	inner := &Bindings{Names: map[string]formula.Expr{}}
	if outer != nil {
		maps.Copy(inner.Names, outer.Names)
	}
	inner.Names[name] = value
	return inner
}

// bound is a name from Bindings that is not a constant.
type bound struct {
	typed
	formula.Expr
}

func (outer *Bindings) lookup(name *parser.Name) Expr {
	if outer == nil {
		return nil
	}
	value, ok := outer.Names[name.Text]
	switch {
	case !ok:
		return nil
	case value.Constant():
		return integerLiteral(value.Const, name.At)
	}
	return &bound{typed{name.Node, fortran.LongInteger}, value}
}

func (b *builder) directiveSymbol(name string, at diag.Pos) *symbol {
	s := b.scope[name]
	if s == nil {
		diag.Raise(diag.Errorf(at, "%s is not known here", name).
			Hint("use a coordinate of the mask or a named constant; if the source mentions it, add --set %s=VALUE", name))
	}
	return s
}

// Formula reads an integer expression of a directive. It raises its errors.
func (p *Program) Formula(e parser.Expr, bindings Bindings) formula.Expr {
	b := &builder{Program: p, context: context{constant: true, directive: &bindings}}
	f := &formulator{opaque: func(e Expr) formula.Expr {
		diag.Raise(diag.Errorf(e.Pos(), "a directive cannot compute this").
			Hint("use integers of moderate size, with + - * /, mod, modulo, min, max and abs"))
		return formula.Expr{}
	}}
	value, risky := f.translate(b.integer(e, "this"))
	if risky {
		f.opaque(integerLiteral(0, e.Pos()))
	}
	return value
}

// Integer reads an integer constant of a directive. It raises its errors.
func (p *Program) Integer(e parser.Expr, bindings Bindings) int64 {
	b := &builder{Program: p, context: context{directive: &bindings}}
	return b.integerConstant(e)
}
