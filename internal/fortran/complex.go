package fortran

import "errors"

func needsComplex([]Type) (Operation, error) { return Operation{}, errors.New("a complex number") }

// orComplex extends a rule of one argument to complex numbers.
func (r rule) orComplex(f func(complex128) complex128) rule {
	return func(args []Type) (Operation, error) {
		if t := args[0]; t.Base == Complex {
			return Operation{Params: args, Result: t, Unary: func(z Value) Value { return t.roundParts(f(z.Complex())) }}, nil
		}
		return r(args)
	}
}

// orPart is orComplex for a function whose result is real.
func (r rule) orPart(f func(complex128) float64) rule {
	return func(args []Type) (Operation, error) {
		if t := args[0]; t.Base == Complex {
			return Operation{Params: args, Result: t.Part(), Unary: func(z Value) Value { return t.round(f(z.Complex())) }}, nil
		}
		return r(args)
	}
}

// orComplexPair is orComplex for two arguments.
func (r rule) orComplexPair(f func(a, b complex128) complex128) rule {
	return func(args []Type) (Operation, error) {
		t, err := common(args)
		if err != nil || t.Base != Complex {
			return r(args)
		}
		op := uniform(t, 2)
		op.Binary = func(a, b Value) Value { return t.roundParts(f(a.Complex(), b.Complex())) }
		return op, nil
	}
}

func analytic(f func(float64) float64, continued func(complex128) complex128) Intrinsic {
	return Intrinsic{Arity: 1, rule: unary(nil, f).orComplex(continued)}
}

func makeComplex(args []Type) (Operation, error) {
	if len(args) == 1 {
		return unaryOperators["+"](args)
	}
	if t, err := common(args); err != nil || t.Base == Complex {
		return Operation{}, errOrdered
	}
	return Operation{Params: []Type{Double, Double}, Result: DoubleComplex, Binary: func(re, im Value) Value { return Value{re.Low, im.Low} }}, nil
}

func complexPower(args []Type) Operation {
	t := args[0]
	return Operation{Params: args, Result: t, Binary: func(a, b Value) Value {
		result, base := complex128(1), a.Complex()
		for n := uint64(max(b.Int(), -b.Int())); n > 0; n, base = n>>1, t.roundParts(base*base).Complex() {
			if n&1 == 1 {
				result = t.roundParts(result * base).Complex()
			}
		}
		if b.Int() < 0 {
			result = 1 / result
		}
		return t.roundParts(result)
	}}
}
