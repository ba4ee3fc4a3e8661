package ir

import (
	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/internal/syntax"
	"distsim/internal/tree"
	"distsim/internal/words"
)

var baseTypes = map[string]fortran.Type{
	"integer": fortran.DefaultInteger, "real": fortran.DefaultReal, "double precision": fortran.Double, "complex": fortran.DefaultComplex,
	"double complex": fortran.DoubleComplex, "logical": fortran.DefaultLogical, "character": fortran.String(1),
}

// typeOf reads a type. A length, which may be nil, overrides that of the type.
func (b *builder) typeOf(spec *syntax.TypeSpec, length syntax.Expr) fortran.Type {
	t, known := baseTypes[spec.Base]
	if !known {
		refuse(diag.Errorf(spec.At, "distsim does not run derived types").Hint("keep each component in an array of its own, or start inside with --entry"))
	}
	if t.Base == fortran.Character {
		return b.stringType(firstOf(length, spec.Length, spec.Bytes))
	}
	if bytes := firstOf(length, spec.Bytes); bytes != nil {
		return withKind(t.Base, b.integerConstant(bytes)*int64(t.Kind)/t.Bytes(), bytes.Pos())
	}
	if spec.Kind != nil {
		return withKind(t.Base, b.integerConstant(spec.Kind), spec.Kind.Pos())
	}
	return t
}

// lengthWritten is what a declaration gives as a string's length.
func (d *declaration) lengthWritten() syntax.Expr {
	if d.typ == nil {
		return d.Length
	}
	return firstOf(d.Length, d.typ.Length, d.typ.Bytes)
}

func firstOf(exprs ...syntax.Expr) syntax.Expr {
	for _, e := range exprs {
		if e != nil {
			return e
		}
	}
	return nil
}

func (b *builder) stringType(length syntax.Expr) fortran.Type {
	switch length.(type) {
	case nil:
		return fortran.String(1)
	case *syntax.Star, *syntax.Range:
		return fortran.String(fortran.AnyLength)
	}
	size := b.size(length)
	if _, known := tree.ValueOf(size); !known && b.lacking(size) == nil && b.bindings == nil {
		return fortran.String(fortran.AnyLength)
	}
	n := b.integerConstant(length)
	if n > fortran.MaxLength {
		refuse(diag.Errorf(length.Pos(), "a string cannot have more than %d characters", fortran.MaxLength).Hint("make it shorter"))
	}
	return fortran.String(int(max(n, 0)))
}

func withKind(base fortran.Base, kind int64, at diag.Pos) fortran.Type {
	t, ok := fortran.WithKind(base, kind)
	if !ok {
		err := diag.Errorf(at, "distsim has no %s kind %d", base, kind).Hint("use kind 4 or 8")
		if kind == 10 || kind == 16 { // which gfortran has
			refuse(err)
		}
		diag.Raise(err)
	}
	return t
}

// declaredType is that of a symbol's declaration, or else of its first letter.
func (b *builder) declaredType(sym *symbol) fortran.Type {
	if sym.declaration.typ != nil {
		return b.typeOf(sym.declaration.typ, sym.Length)
	}
	letter := sym.name()[0]
	for s := sym.scope; s != nil; s = s.host {
		for _, implicit := range s.implicit {
			if implicit.Rules == nil {
				diag.Raise(diag.Errorf(sym.Name.At, "%s has no type, and the program says implicit none", sym.name()).
					Hint("%s", words.Suggest(sym.name(), b.visibleNames(sym.name()), "declare it")))
			}
			for _, rule := range implicit.Rules {
				if rule.From <= letter && letter <= rule.To {
					return b.typeOf(rule.Type, sym.Length)
				}
			}
		}
	}
	if 'i' <= letter && letter <= 'n' {
		return fortran.DefaultInteger
	}
	return fortran.DefaultReal
}
