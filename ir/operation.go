package ir

import (
	"math"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

func reference(v *Var, at diag.Pos, subscripts []Expr) *Ref {
	return &Ref{typed: typed{parser.Node{At: at}, v.Type, !v.Parameter || v.Rank() > 0}, Var: v, Subscripts: subscripts}
}

func indexOf(loop *Do, at diag.Pos) *Ref {
	index := reference(loop.Index, at, nil)
	index.Loop, index.variable = loop, false
	return index
}

func typesOf(args []Expr) []fortran.Type {
	types := make([]fortran.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	return types
}

func operator(symbol string, at diag.Pos, args ...Expr) *Op {
	operation, err := fortran.Operator(symbol, typesOf(args))
	if err != nil {
		diag.Raise(diag.Errorf(at, "%v", err).Hint("check the types of its operands; logical values compare with .eqv."))
	}
	return newOp(Operator, symbol, at, operation, args)
}

func intrinsicCall(name string, at diag.Pos, args ...Expr) *Op { return kindCall(name, 0, at, args...) }

// kindCall applies an elemental intrinsic. The kind of its result is 0 for the default.
func kindCall(name string, kind uint8, at diag.Pos, args ...Expr) *Op {
	intrinsic, _ := fortran.LookupIntrinsic(name)
	operation, err := intrinsic.Resolve(typesOf(args), kind)
	if err != nil {
		diag.Raise(diag.Errorf(at, "%v", err).Hint("convert the arguments with real() or int()"))
	}
	op := newOp(Call, intrinsic.Name, at, operation, args)
	if kind != 0 {
		op.Kind = integerLiteral(int64(kind), at)
	}
	return op
}

func identity(form OpForm, at diag.Pos, e Expr) *Op {
	same, _ := fortran.Conversion(e.Type(), e.Type())
	return newOp(form, "", at, same, []Expr{e})
}

// convert changes a type as an assignment does, without a word.
func convert(e Expr, to fortran.Type) Expr {
	if e.Type() == to {
		return e
	}
	conversion, ok := fortran.Conversion(e.Type(), to)
	if !ok {
		diag.Raise(diag.Errorf(e.Pos(), "this value is %s, where %s is needed", e.Type(), to).Hint("check the declarations"))
	}
	return newOp(Conversion, "", e.Pos(), conversion, []Expr{e})
}

// exactly is convert for a value that no assignment will convert, so it is written out.
func exactly(e Expr, to fortran.Type) Expr {
	converted := convert(e, to)
	if known, ok := ValueOf(converted); e.Type() == to {
		return e
	} else if ok && to.Finite(known) && flopsOf(e) == 0 {
		return constant(to, known, e.Pos())
	}
	if to.Base == fortran.Character {
		blanks := constant(to, fortran.Text(fortran.Fit("", int(to.Len))), e.Pos())
		return substring(operator("//", e.Pos(), e, blanks), integerLiteral(1, e.Pos()), integerLiteral(int64(to.Len), e.Pos()))
	}
	names := map[fortran.Base]string{fortran.Integer: "int", fortran.Real: "real", fortran.Complex: "cmplx", fortran.Logical: "logical"}
	return kindCall(names[to.Base], to.Kind, e.Pos(), e)
}

// explicit writes out the conversion that an assignment would make.
func explicit(e Expr) Expr {
	if op, ok := e.(*Op); ok && op.Form == Conversion {
		return exactly(op.Args[0], op.typ)
	}
	return e
}

func newOp(form OpForm, name string, at diag.Pos, operation fortran.Operation, args []Expr) *Op {
	op := &Op{typed: typed{parser.Node{At: at}, operation.Result, false}, Form: form, Name: name, Operation: operation, Args: args}
	for i, arg := range args {
		args[i] = convert(arg, operation.Params[i])
		op.variable = op.variable || arg.varies()
	}
	op.fold()
	return op
}

// fold evaluates an operation on constants. One that faults is left for the
// run, which may never reach it.
func (op *Op) fold() {
	values := make([]fortran.Value, len(op.Args))
	for i, arg := range op.Args {
		var constant bool
		if values[i], constant = ValueOf(arg); !constant {
			return
		}
	}
	op.folded = op.Name != fortran.Clock && fortran.Attempt(func() { op.value = op.Operation.Apply(values) }) == ""
	if !op.folded || op.typ.Base != fortran.Integer || !op.overflows(values) {
		return
	}
	// With a variable in it, gfortran accepts it, and it wraps at run time.
	if op.folded = false; !op.variable {
		diag.Raise(diag.Errorf(op.At, "the value of %s does not fit the type %s", diag.Clip(Format(op), 60), op.typ).
			Hint("use smaller values, or integer(8)"))
	}
}

func (op *Op) overflows(values []fortran.Value) bool {
	if op.Form == Conversion && op.Args[0].Type().Base == fortran.Integer {
		return values[0] != op.value
	}
	if op.Form != Operator || op.Name == "/" || len(values) != 2 || op.Name == "**" && values[1].Int() < 0 {
		return false
	}
	// The same operation on reals cannot wrap, and is near enough to show it.
	estimate, _ := fortran.Operator(op.Name, []fortran.Type{fortran.Double, fortran.Double})
	exact := estimate.Binary(fortran.Float(float64(values[0].Int())), fortran.Float(float64(values[1].Int()))).Float()
	return math.Abs(exact-float64(op.value.Int())) > float64(op.typ.Huge().Int())
}
