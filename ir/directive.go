package ir

import (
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

// bound is a name from Bindings that is not a constant, or any value that only has a type.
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

// directiveSymbol finds a name of the finished program, which is shared and must not change.
func (b *builder) directiveSymbol(name string) *symbol {
	v := b.Lookup(name)
	if b.bindings == nil || v == nil {
		return nil
	}
	written := &parser.Name{Node: parser.Node{At: v.Pos}, Text: name}
	seen := b.newVar(v.Name, v.Pos, v.Type, v.standing)
	seen.Dims, seen.Inferred, seen.Parameter = v.Dims, v.Inferred, v.Parameter
	if v.constant != nil {
		seen.Init = []fortran.Value{*v.constant}
	} else if v.Rank() == 0 || !v.Assigned {
		seen.Init, seen.Patches = v.Init, v.Patches
	}
	root := b.scope.routine()
	root.bind(written, whole(seen))
	return root.symbols[name]
}

func unknownInDirective(name *parser.Name) *diag.Error {
	return diag.Errorf(name.At, "%s is not known here", name.Text).
		Hint("use a coordinate, an align dummy or a named constant; if the source mentions it, add --set %s=VALUE", name.Text)
}

// inDirective lowers apart from the program, and raises plain errors.
func (p *Program) inDirective(bindings Bindings, lower func(*builder)) {
	b := newBuilder(&Program{names: p.names}, Options{})
	b.scope = &scope{outline: &outline{}, unit: &parser.Unit{}, symbols: map[string]*symbol{}}
	b.entry, b.folding, b.bindings = b.scope, true, &bindings
	if faults := located(diag.Catch(func() { lower(b) })); faults != nil {
		diag.Raise(faults[0])
	}
}

// Formula reads an integer expression of a directive. It raises its errors.
func (p *Program) Formula(e parser.Expr, bindings Bindings) (value formula.Expr) {
	p.inDirective(bindings, func(b *builder) {
		f := &formulator{opaque: func(e Expr) formula.Expr {
			diag.Raise(diag.Errorf(e.Pos(), "a directive cannot compute this").
				Hint("use integers of moderate size, with + - * /, mod, modulo, min, max and abs"))
			return formula.Expr{}
		}}
		var risky bool
		value, risky = f.translate(mapped(b.integer(e, "this"), func(part Expr) Expr {
			if ref, ok := part.(*Ref); ok {
				return constant(ref.typ, b.demand(ref, "", ""), ref.At)
			}
			return part
		}))
		if risky {
			f.opaque(integerLiteral(0, e.Pos()))
		}
	})
	return value
}

// Integer reads an integer constant of a directive. It raises its errors.
func (p *Program) Integer(e parser.Expr, bindings Bindings) (n int64) {
	p.inDirective(bindings, func(b *builder) { n = b.integerConstant(e) })
	return n
}

// Dimension reads an extent, or bounds, of a directive. It raises its errors.
func (p *Program) Dimension(e parser.Expr, bindings Bindings) (bounds formula.Interval) {
	p.inDirective(bindings, func(b *builder) { bounds = b.dimension(e) })
	return bounds
}

// Integers reads a constant vector. It raises its errors.
func (p *Program) Integers(e parser.Expr, bindings Bindings) (numbers []int64) {
	p.inDirective(bindings, func(b *builder) {
		list := b.value(e)
		if list.rank() != 1 || list.typ.Base != fortran.Integer {
			diag.Raise(diag.Errorf(e.Pos(), "a vector of integers must stand here").Hint("write one such as [3,5,2], or name a parameter"))
		}
		for _, n := range b.constants(list, fortran.LongInteger, e.Pos()) {
			numbers = append(numbers, n.Int())
		}
	})
	return numbers
}

func (b *builder) numberOfProcessors(e *parser.Apply) Expr {
	if dim := arguments(e, 0, "dim")[0]; dim != nil && b.integerConstant(dim) != 1 {
		diag.Raise(diag.Errorf(dim.Pos(), "the machine has one dimension").Hint("leave the argument out"))
	}
	if d := b.bindings; d != nil && d.Processors != nil {
		return integerLiteral(int64(d.Processors()), e.At)
	}
	b.CountsProcessors = true
	return integerLiteral(int64(b.Processors), e.At)
}
