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
	Names      map[string]formula.Expr
	Processors func() int // answers number_of_processors()
}

func (outer *Bindings) with(name string, value formula.Expr) *Bindings {
	inner := &Bindings{Names: map[string]formula.Expr{}}
	if outer != nil {
		maps.Copy(inner.Names, outer.Names)
		inner.Processors = outer.Processors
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
	return &bound{typed{name.Node, fortran.LongInteger, false}, value}
}

func (b *builder) directiveSymbol(name string, at diag.Pos) *symbol {
	s := b.scope[name]
	if s == nil {
		diag.Raise(diag.Errorf(at, "%s is not known here", name).
			Hint("use a coordinate, an align dummy or a named constant; if the source mentions it, add --set %s=VALUE", name))
	}
	return s
}

func (p *Program) directiveBuilder(bindings Bindings) *builder {
	return &builder{Program: p, context: context{constant: true, directive: &bindings}}
}

// Formula reads an integer expression of a directive. It raises its errors.
func (p *Program) Formula(e parser.Expr, bindings Bindings) formula.Expr {
	b := p.directiveBuilder(bindings)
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
	return p.directiveBuilder(bindings).integerConstant(e)
}

// Dimension reads an extent, or bounds, of a directive. It raises its errors.
func (p *Program) Dimension(e parser.Expr, bindings Bindings) formula.Interval {
	return p.directiveBuilder(bindings).dimension(e)
}

// Integers reads a constructor, or the name of a constant vector. It raises its errors.
func (p *Program) Integers(e parser.Expr, bindings Bindings) []int64 {
	b := p.directiveBuilder(bindings)
	var numbers []int64
	if list, ok := e.(*parser.Constructor); ok {
		for _, value := range b.listValues(fortran.LongInteger, list.Items, nil) {
			numbers = append(numbers, value.Int())
		}
		return numbers
	}
	v := p.Lookup(baseName(e))
	if _, named := e.(*parser.Name); !named || v == nil || v.Rank() != 1 || v.Type.Base != fortran.Integer || v.Size() > maxListed {
		diag.Raise(diag.Errorf(e.Pos(), "a vector of integers must stand here").Hint("write one such as [3,5,2], or name a parameter"))
	}
	for offset := range v.Size() {
		value, given := v.InitialValue(offset)
		if !given || v.Assigned {
			diag.Raise(notConstant(e.Pos(), v.Name))
		}
		numbers = append(numbers, value.Int())
	}
	return numbers
}

func (b *builder) numberOfProcessors(e *parser.Apply) Expr {
	if dim := arguments(e, 0, "dim")[0]; dim != nil && b.integerConstant(dim) != 1 {
		diag.Raise(diag.Errorf(dim.Pos(), "the machine has one dimension").Hint("leave the argument out"))
	}
	if d := b.context.directive; d != nil && d.Processors != nil {
		return integerLiteral(int64(d.Processors()), e.At)
	}
	b.CountsProcessors = true
	return integerLiteral(int64(b.processors), e.At)
}
