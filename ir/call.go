package ir

import (
	"math"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

var arrayIntrinsics = []string{
	"sum", "product", "maxval", "minval", "maxloc", "minloc", "count", "any", "all",
	"dot_product", "matmul", "transpose", "cshift", "eoshift", "spread", "reshape",
}

// call lowers a call of an intrinsic, or returns nil if there is none by that name.
func (b *builder) call(e *parser.Apply) Expr {
	if intrinsic, ok := fortran.LookupIntrinsic(e.Name); ok {
		return b.elemental(e, intrinsic)
	}
	if slices.Contains(arrayIntrinsics, e.Name) {
		diag.Raise(diag.Errorf(e.At, "distsim does not read the array intrinsic %s", e.Name).Hint("write it as a loop"))
	}
	flops := b.flops
	defer func() { b.flops = flops }()
	return b.inquiry(e)
}

// arguments matches the actual arguments to the named ones. The first
// required of them must be given; the others are nil if they are not.
func arguments(e *parser.Apply, required int, names ...string) []parser.Expr {
	args := make([]parser.Expr, len(names))
	for place, arg := range e.Args {
		if keyword, ok := arg.(*parser.Keyword); ok {
			place, arg = slices.Index(names, keyword.Name), keyword.Value
		}
		if place < 0 || place >= len(names) || args[place] != nil {
			diag.Raise(diag.Errorf(arg.Pos(), "%s has no place for this argument", e.Name).Hint("give it %s, in order", diag.Count(required, "argument")))
		}
		args[place] = arg
	}
	if slices.Contains(args[:required], nil) {
		diag.Raise(diag.Errorf(e.At, "%s needs %s", e.Name, diag.Count(required, "argument")).Hint("add what is missing"))
	}
	return args
}

func (b *builder) elemental(e *parser.Apply, intrinsic fortran.Intrinsic) Expr {
	arity := intrinsic.Arity
	if intrinsic.Variadic {
		arity = max(arity, len(e.Args))
	}
	names := make([]string, arity)
	if intrinsic.Gives.Base != 0 {
		names = append(names, "kind")
	}
	written := arguments(e, arity, names...)
	args := make([]Expr, arity)
	for i := range args {
		args[i] = b.expr(written[i])
	}
	var kind Expr
	var result fortran.Type
	if len(written) > arity && written[arity] != nil {
		result = withKind(intrinsic.Gives.Base, b.integerConstant(written[arity]), written[arity].Pos())
		kind = b.integer(written[arity], "a kind")
	}
	operation, err := intrinsic.Resolve(typesOf(args), result.Kind)
	if err != nil {
		diag.Raise(diag.Errorf(e.At, "%v", err).Hint("convert the arguments with real() or int()"))
	}
	op := newOp(Call, intrinsic.Name, e.At, operation, args)
	op.Kind = kind
	return op
}

// inquiry answers an intrinsic that asks about a type or a shape.
func (b *builder) inquiry(e *parser.Apply) Expr {
	switch e.Name {
	case "number_of_processors":
		return b.numberOfProcessors(e)
	case "kind":
		return integerLiteral(int64(b.typeOfArgument(e).Kind), e.At)
	case "digits", "precision", "range", "bit_size":
		return numericModel(e, b.typeOfArgument(e))
	case "huge", "tiny", "epsilon":
		return numericLimit(e, b.typeOfArgument(e))
	case "size", "lbound", "ubound":
		return integerLiteral(b.shapeInquiry(e), e.At)
	case "selected_int_kind":
		digits := b.integerConstant(arguments(e, 1, "r")[0])
		return integerLiteral(firstKind(digits <= 2, digits <= 4, digits <= 9, digits <= 18), e.At)
	case "selected_real_kind":
		var asked [2]int64
		for i, arg := range arguments(e, 0, "p", "r") {
			if arg != nil {
				asked[i] = b.integerConstant(arg)
			}
		}
		return integerLiteral(firstKind(false, false, asked[0] <= 6 && asked[1] <= 37, asked[0] <= 15 && asked[1] <= 307), e.At)
	}
	return nil
}

// firstKind is the first of the kinds 1, 2, 4 and 8 that suffices, else 16.
func firstKind(suffices ...bool) int64 {
	return 1 << slices.Index(append(suffices, true), true)
}

func (b *builder) typeOfArgument(e *parser.Apply) (t fortran.Type) {
	arg := arguments(e, 1, "x")[0]
	if name, ok := arg.(*parser.Name); ok {
		return b.use(name.Text, name.At).Type
	}
	b.within(context{directive: b.context.directive}, func() { t = b.expr(arg).Type() })
	return t
}

func numericLimit(e *parser.Apply, t fortran.Type) Expr {
	if !t.Numeric() || t.Base == fortran.Integer && e.Name != "huge" {
		diag.Raise(diag.Errorf(e.At, "%s does not apply to the type %s", e.Name, t).Hint("give it a real value"))
	}
	limit := &Const{typed{e.Node, t, false}, t.Huge(), e.Name + "(" + t.Literal(0) + ")"}
	exponents := map[string][2]int{"tiny": {-126, -1022}, "epsilon": {-23, -52}}
	if exponent, ok := exponents[e.Name]; ok {
		limit.Value = fortran.Float(math.Ldexp(1, exponent[t.Kind/8]))
	}
	return limit
}

func numericModel(e *parser.Apply, t fortran.Type) Expr {
	bits := 8 * t.Bytes()
	answers := map[string]int64{"digits": bits - 1, "bit_size": bits, "range": int64(math.Log10(float64(t.Huge())))}
	switch t {
	case fortran.DefaultReal:
		answers = map[string]int64{"digits": 24, "precision": 6, "range": 37}
	case fortran.Double:
		answers = map[string]int64{"digits": 53, "precision": 15, "range": 307}
	}
	if answers[e.Name] == 0 || !t.Numeric() {
		diag.Raise(diag.Errorf(e.At, "%s does not apply to the type %s", e.Name, t).Hint("check the declaration"))
	}
	return integerLiteral(answers[e.Name], e.At)
}

func (b *builder) shapeInquiry(e *parser.Apply) int64 {
	required := 2
	if e.Name == "size" {
		required = 1
	}
	args := arguments(e, required, "array", "dim")
	name, _ := args[0].(*parser.Name)
	if name == nil || b.Lookup(name.Text) == nil || b.Lookup(name.Text).Rank() == 0 || b.Lookup(name.Text).Inferred {
		diag.Raise(diag.Errorf(args[0].Pos(), "%s needs the name of a declared array", e.Name).Hint("write it like this: %s(a, 1)", e.Name))
	}
	array := b.Lookup(name.Text)
	if args[1] == nil {
		return array.Size()
	}
	dim := b.integerConstant(args[1]) - 1
	if dim < 0 || dim >= int64(array.Rank()) {
		diag.Raise(diag.Errorf(args[1].Pos(), "%s has no dimension %d", array.Name, dim+1).Hint("give a number from 1 to %d", array.Rank()))
	}
	return map[string]int64{"size": array.Extent(int(dim)), "lbound": array.Dims[dim].Low, "ubound": array.Dims[dim].High}[e.Name]
}
