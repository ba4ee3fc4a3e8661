package ir

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

// A reduction is the loop that accumulates it, in array element order.

// shortList bounds the integer reductions that are done while lowering, as in product(shape(a)).
const shortList = 16

// visitor goes through the elements that one result comes from.
type visitor func(visit func(position []Expr))

func (b *builder) reduction(e *parser.Apply) *value {
	switch e.Name {
	case "sum", "product", "maxval", "minval", "maxloc", "minloc":
		return b.maskedReduction(e)
	case "count", "any", "all", "norm2":
		args := arguments(e, 1, "", "dim", "kind")
		return b.reduced(e, b.array(e, args[0]), args[1], nil)
	case "dot_product":
		args := arguments(e, 2, "vector_a", "vector_b")
		x, y := b.array(e, args[0]), b.array(e, args[1])
		if x.typ.Base == fortran.Complex {
			x = b.elementwise(e.At, func(z []Expr) Expr { return costed(intrinsicCall("conjg", e.At, z[0])) }, x)
		}
		products := b.elementwise(e.At, func(z []Expr) Expr { return productOf(z[0], z[1], e.At) }, x, y)
		return b.reduced(&parser.Apply{Node: e.Node, Name: totalOf(products.typ)}, products, nil, nil)
	case "matmul":
		return b.matmul(e)
	}
	return nil
}

func (b *builder) array(e *parser.Apply, arg parser.Expr) *value {
	v := b.value(arg)
	if requireShape(v, arg.Pos()); v.rank() == 0 {
		diag.Raise(diag.Errorf(arg.Pos(), "%s needs an array here", e.Name).Hint("check the declaration"))
	}
	return v
}

func (b *builder) maskedReduction(e *parser.Apply) *value {
	args := arguments(e, 1, "array", "dim", "mask", "kind")
	source, dim, mask := b.array(e, args[0]), args[1], b.optional(args[2])
	if dim != nil && mask == nil {
		if second := b.optional(dim); second == nil || second.typ.Base == fortran.Logical {
			dim, mask = nil, second
		}
	}
	if mask != nil {
		conform(mask, source, "the array", e.At)
	}
	return b.reduced(e, source, dim, mask)
}

func (b *builder) reduced(e *parser.Apply, source *value, writtenDim parser.Expr, mask *value) *value {
	t, locates := source.typ, e.Name == "maxloc" || e.Name == "minloc"
	if locates || e.Name == "count" {
		t = fortran.DefaultInteger
	}
	one := func(each visitor) []Expr {
		masked := func(visit func([]Expr)) {
			each(func(position []Expr) {
				if mask == nil {
					visit(position)
					return
				}
				b.choose(e.At, b.nth(mask, position), func() { visit(position) }, func() {})
			})
		}
		if locates {
			return b.located(e, source, masked)
		}
		return []Expr{b.accumulated(e, t, masked, func(position []Expr) Expr { return b.nth(source, position) })}
	}
	if writtenDim == nil || source.rank() == 1 {
		if known := b.foldedReduction(e, t, source); known != nil && mask == nil && !locates {
			return scalar(known)
		}
		var results []Expr
		b.within(func(c *context) {
			if c.forall == 0 {
				c.home = nil
			}
		}, func() { results = one(func(visit func([]Expr)) { b.sweep(source, e.At, visit) }) })
		if locates && writtenDim == nil {
			return b.listOf(e.At, results...)
		}
		return scalar(results[0])
	}
	dim := b.dimensionOf(source, writtenDim, 0)
	result := computed(t, without(source.shape, dim), e.At, func(rest []Expr) Expr {
		results := one(func(visit func([]Expr)) {
			b.along(source, dim, e.At, func(k Expr) { visit(slices.Insert(slices.Clone(rest), dim, k)) })
		})
		return results[min(dim, len(results)-1)]
	})
	result.starts = without(source.origins(), dim)
	return result
}

func without(list []Expr, dim int) []Expr { return slices.Delete(slices.Clone(list), dim, dim+1) }

func (b *builder) foldedReduction(e *parser.Apply, t fortran.Type, source *value) Expr {
	most := int64(shortList)
	if b.folding {
		most = maxListed
	} else if source.base != nil && !source.base.Parameter || !source.typ.Discrete() {
		return nil
	}
	values, known := b.fewConstants(source, source.typ, most, e.At)
	if !known || e.Name == "maxloc" || e.Name == "minloc" || e.Name == "norm2" {
		return nil
	}
	total := neutral(e, t)
	for _, element := range values {
		folded, _ := ValueOf(combined(e, total, constant(source.typ, element, e.At)))
		total = constant(t, folded, e.At)
	}
	return total
}

// accumulator is a scalar, or within an array assignment, an element that lies with the target's.
func (b *builder) accumulator(t fortran.Type, at diag.Pos) *Ref {
	v := b.temporary("total", t, at)
	if b.home == nil || !isElement(b.home) || b.home.Var.Inferred {
		return reference(v, at, nil)
	}
	v.Like, v.Dims = b.home.Var, b.home.Var.Dims
	total := reference(v, at, b.home.Subscripts)
	total.Passed = b.home.Passed
	return total
}

func (b *builder) accumulated(e *parser.Apply, t fortran.Type, each visitor, element func(position []Expr) Expr) Expr {
	total := b.accumulator(t, e.At)
	b.store(total, neutral(e, t))
	b.know(total.Var, unknown)
	each(func(position []Expr) { b.store(total, combined(e, total, element(position))) })
	if b.lastTotal = total.Var; e.Name == "norm2" {
		return costed(intrinsicCall("sqrt", e.At, total))
	}
	return total
}

func neutral(e *parser.Apply, t fortran.Type) Expr {
	logical := e.Name == "any" || e.Name == "all"
	if ordered := e.Name[0] == 'm'; logical != (t.Base == fortran.Logical) || t.Base == fortran.Character || ordered && t.Base == fortran.Complex {
		diag.Raise(diag.Errorf(e.At, "%s does not apply to the type %s", e.Name, t).Hint("check the declaration"))
	}
	switch e.Name {
	case "any", "all":
		return constant(t, fortran.Bool(e.Name == "all"), e.At)
	case "product":
		return exactly(integerLiteral(1, e.At), t)
	case "minval", "minloc":
		return constant(t, t.Huge(), e.At)
	case "maxval", "maxloc":
		if t.Base == fortran.Integer {
			return constant(t, fortran.Int(-t.Huge().Int()-1), e.At)
		}
		return constant(t, fortran.Float(-t.Huge().Float()), e.At)
	}
	return exactly(integerLiteral(0, e.At), t)
}

func combined(e *parser.Apply, total, element Expr) Expr {
	switch e.Name {
	case "maxval", "minval":
		return costed(intrinsicCall(e.Name[:3], e.At, total, element))
	case "count":
		element = intrinsicCall("merge", e.At, integerLiteral(1, e.At), integerLiteral(0, e.At), element)
	case "norm2":
		element = costed(operator("**", e.At, grouped(element), integerLiteral(2, e.At)))
	}
	symbol := map[string]string{"product": "*", "any": ".or.", "all": ".and."}[e.Name]
	if symbol == "" {
		symbol = "+"
	}
	return costed(operator(symbol, e.At, total, grouped(element)))
}

// located finds the position of the first extreme element.
func (b *builder) located(e *parser.Apply, source *value, each visitor) []Expr {
	best := reference(b.temporary("best", source.typ, e.At), e.At, nil)
	b.store(best, neutral(e, source.typ))
	b.know(best.Var, unknown)
	places := make([]Expr, source.rank())
	for dim := range places {
		place := reference(b.temporary("place", fortran.DefaultInteger, e.At), e.At, nil)
		b.store(place, integerLiteral(0, e.At))
		b.know(place.Var, unknown)
		places[dim] = place
	}
	each(func(position []Expr) {
		better := costed(operator(map[string]string{"maxloc": ">", "minloc": "<"}[e.Name], e.At, grouped(b.nth(source, position)), best))
		b.choose(e.At, operator(".or.", e.At, better, operator("==", e.At, places[0], integerLiteral(0, e.At))), func() {
			b.store(best, b.nth(source, position))
			for dim, place := range places {
				b.store(place, position[dim])
			}
		}, func() {})
	})
	return places
}

func productOf(x, y Expr, at diag.Pos) Expr {
	if x.Type().Base == fortran.Logical {
		return costed(operator(".and.", at, grouped(x), grouped(y)))
	}
	return costed(operator("*", at, grouped(x), grouped(y)))
}

func totalOf(t fortran.Type) string {
	if t.Base == fortran.Logical {
		return "any"
	}
	return "sum"
}

func (b *builder) matmul(e *parser.Apply) *value {
	args := arguments(e, 2, "matrix_a", "matrix_b")
	x, y := b.array(e, args[0]), b.array(e, args[1])
	if x.rank() > 2 || y.rank() > 2 || x.rank()+y.rank() < 3 {
		diag.Raise(diag.Errorf(e.At, "matmul needs a matrix, and a matrix or a vector").Hint("use dot_product for two vectors"))
	}
	rows := x.rank() - 1
	conform(&value{shape: y.shape[:1]}, &value{shape: x.shape[rows:]}, "the last of the first argument", args[1].Pos())
	t := productOf(&bound{typed: typed{typ: x.typ}}, &bound{typed: typed{typ: y.typ}}, e.At).Type()
	return computed(t, slices.Concat(x.shape[:rows], y.shape[1:]), e.At, func(position []Expr) Expr {
		each := func(visit func([]Expr)) { b.along(x, rows, e.At, func(k Expr) { visit([]Expr{k}) }) }
		return b.accumulated(&parser.Apply{Node: e.Node, Name: totalOf(t)}, t, each, func(k []Expr) Expr {
			return productOf(b.nth(x, slices.Concat(position[:rows], k)), b.nth(y, slices.Concat(k, position[rows:])), e.At)
		})
	})
}
