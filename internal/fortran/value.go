// Package fortran is Fortran's arithmetic: types, values, operators and
// elemental intrinsics. Constant folding and every executor use these same
// functions, so they cannot disagree.
//
// Results are rounded to their kind after each operation, and integers wrap,
// as in unoptimised gfortran code.
package fortran

import (
	encoding "encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Base is a type without its kind.
type Base uint8

// The bases.
const (
	Integer Base = iota + 1
	Real
	Logical
)

func (b Base) String() string {
	return [...]string{"untyped", "integer", "real", "logical"}[b]
}

// Type is a base and a kind, which is its size in bytes.
type Type struct {
	Base Base
	Kind uint8
}

// The default types.
var (
	DefaultInteger = Type{Integer, 4}
	LongInteger    = Type{Integer, 8}
	DefaultReal    = Type{Real, 4}
	Double         = Type{Real, 8}
	DefaultLogical = Type{Logical, 4}
)

// WithKind returns the type of that base and kind, if there is one.
func WithKind(base Base, kind int64) (Type, bool) {
	valid := kind == 4 || kind == 8 || base != Real && (kind == 1 || kind == 2)
	return Type{base, uint8(kind)}, valid
}

// Bytes is the size of one value.
func (t Type) Bytes() int64 { return int64(t.Kind) }

// Numeric reports whether arithmetic applies.
func (t Type) Numeric() bool { return t.Base == Integer || t.Base == Real }

func (t Type) String() string {
	switch {
	case t == Double:
		return "double precision"
	case t.Kind == 4:
		return t.Base.String()
	}
	return fmt.Sprintf("%s(%d)", t.Base, t.Kind)
}

// Huge is the largest value of a numeric type.
func (t Type) Huge() Value {
	switch t {
	case DefaultReal:
		return Float(math.MaxFloat32)
	case Double:
		return Float(math.MaxFloat64)
	}
	return Value(math.MaxInt64 >> (64 - 8*t.Kind))
}

// Holds reports whether an integer type can represent n.
func (t Type) Holds(n int64) bool { return t.wrap(n).Int() == n }

func (t Type) wrap(n int64) Value {
	unused := (64 - 8*t.Kind) & 63
	return Value(n << unused >> unused)
}

func (t Type) round(x float64) Value {
	if t.Kind == 4 {
		x = float64(float32(x))
	}
	return Float(x)
}

// Value is one value of a type that is known from elsewhere. An integer is
// itself, and a logical is 0 or 1.
type Value int64

// Float is the value of a real.
func Float(x float64) Value { return Value(math.Float64bits(x)) }

// Bool is the value of a logical.
func Bool(b bool) Value {
	if b {
		return 1
	}
	return 0
}

// Int reads an integer.
func (v Value) Int() int64 { return int64(v) }

// Float reads a real.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v)) }

// Bool reads a logical.
func (v Value) Bool() bool { return v != 0 }

// Decode reads a value of type t as this machine stores it.
func (t Type) Decode(stored []byte) Value {
	switch {
	case t == DefaultReal:
		return Float(float64(math.Float32frombits(encoding.NativeEndian.Uint32(stored))))
	case t.Kind == 8:
		return Value(encoding.NativeEndian.Uint64(stored))
	case t.Kind == 4:
		return Value(int32(encoding.NativeEndian.Uint32(stored)))
	case t.Kind == 2:
		return Value(int16(encoding.NativeEndian.Uint16(stored)))
	}
	return Value(int8(stored[0]))
}

// Literal writes v as a Fortran constant of type t.
func (t Type) Literal(v Value) string {
	switch t.Base {
	case Logical:
		return "." + strconv.FormatBool(v.Bool()) + "."
	case Real:
		return realLiteral(v.Float(), t)
	case Integer:
	}
	if t == DefaultInteger {
		return strconv.FormatInt(v.Int(), 10)
	}
	return fmt.Sprintf("%d_%d", v.Int(), t.Kind)
}

func realLiteral(x float64, t Type) string {
	text := strconv.FormatFloat(x, 'g', -1, 8*int(t.Kind))
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return text
	}
	digits, exponent, scaled := strings.Cut(text, "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	switch {
	case t == Double && scaled:
		return digits + "d" + exponent
	case t == Double:
		return digits + "d0"
	case scaled:
		return digits + "e" + exponent
	}
	return digits
}

// Fault is the panic of an operation that has no result. Whoever runs the
// operation knows the place, and reports it.
type Fault string

// DivisionByZero is the fault of integer division, mod and modulo.
const DivisionByZero Fault = "integer division by zero"

// Attempt runs step and returns its fault, or "".
func Attempt(step func()) (fault Fault) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Fault:
			fault = cause
		default:
			panic(cause)
		}
	}()
	step()
	return ""
}
