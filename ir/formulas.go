package ir

import (
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/space"
	"distsim/internal/tree"
)

// formulator turns integer and logical expressions into formulas.
type formulator struct {
	opaque  func(tree.Expr) formula.Expr
	indices map[*tree.Do]formula.Expr
	atoms   map[string]formula.Expr // the current statement's opaque atoms, by text
}

func addFormulas(p *tree.Program, skipOutOfBounds bool) {
	f := &formulator{indices: map[*tree.Do]formula.Expr{}, atoms: map[string]formula.Expr{}}
	f.opaque = func(e tree.Expr) formula.Expr {
		text := tree.Format(e)
		if _, seen := f.atoms[text]; !seen {
			var depths []int
			tree.EachRef(e, func(ref *tree.Ref, _ int) {
				if ref.Loop != nil {
					depths = append(depths, ref.Loop.Depth)
				}
			})
			f.atoms[text] = formula.Opaque(len(p.Opaque), depths, rangeOf(e.Type()))
			p.Opaque = append(p.Opaque, e)
		}
		return f.atoms[text]
	}
	tree.Inspect(p.Body, f.statement)
	if skipOutOfBounds {
		guardBlock(p.Body, nil)
	}
}

func (f *formulator) statement(s tree.Stmt) {
	clear(f.atoms)
	for _, ref := range tree.Elements(s) {
		ref.Index = make([]formula.Expr, len(ref.Subscripts))
		for dim, subscript := range ref.Subscripts {
			ref.Index[dim] = f.of(subscript)
		}
	}
	switch s := s.(type) {
	case *tree.If:
		if !s.Taped && !s.Moot() {
			s.Test = f.of(s.Condition)
		}
	case *tree.Do:
		if s.Index != nil {
			f.loop(s)
		}
	}
}

func (f *formulator) loop(loop *tree.Do) {
	r := space.Loop{Slot: loop.Index.ID, Depth: loop.Depth, First: f.of(loop.First), Last: f.of(loop.Last), Step: formula.Const(1)}
	if loop.Step != nil {
		r.Step = f.of(loop.Step)
	}
	first, last := r.First.Bounds(), r.Last.Bounds()
	values := formula.Interval{Low: min(first.Low, last.Low), High: max(first.High, last.High)}
	if step := r.Step.Bounds(); step.Low > 0 {
		values = formula.Interval{Low: first.Low, High: max(first.Low, last.High)}
	} else if step.High < 0 {
		values = formula.Interval{Low: min(last.Low, first.High), High: first.High}
	}
	loop.Range, f.indices[loop] = r, formula.Index(r.Slot, r.Depth, values)
}

func rangeOf(t fortran.Type) formula.Interval {
	switch {
	case t.Base == fortran.Logical:
		return formula.Interval{High: 1}
	case t == fortran.LongInteger:
		return formula.Everything
	}
	return formula.Interval{Low: -t.Huge().Int() - 1, High: t.Huge().Int()}
}

func fits(e formula.Expr, t fortran.Type) bool {
	bounds := e.Bounds()
	return bounds.Closed() && t.Holds(bounds.Low) && t.Holds(bounds.High)
}

func (f *formulator) of(e tree.Expr) formula.Expr {
	value, _ := f.translate(e)
	return value
}

// translate also tells whether a product within e may wrap. Formulas do not
// wrap, which shows only once such a value is divided or compared; that
// operation is then left to the interpreter.
func (f *formulator) translate(e tree.Expr) (value formula.Expr, risky bool) {
	if !e.Type().Discrete() {
		return formula.Expr{}, true
	}
	if constant, ok := tree.ValueOf(e); ok {
		return formula.Const(constant.Int()), false
	}
	switch e := e.(type) {
	case *bound:
		return e.Expr, false
	case *tree.Ref:
		if e.Loop != nil {
			return f.indices[e.Loop], false
		}
		if e.Var.Rank() == 0 && !e.Unsure {
			return formula.Scalar(e.Var.ID, rangeOf(e.Typ)), false
		}
	case *tree.Op:
		if value, risky, ok := f.operation(e); ok {
			return value, risky
		}
	}
	return f.opaque(e), false
}

func (f *formulator) operation(op *tree.Op) (value formula.Expr, risky, ok bool) {
	args := make([]formula.Expr, len(op.Args))
	for i, arg := range op.Args {
		var argRisky bool
		args[i], argRisky = f.translate(arg)
		risky = risky || argRisky
	}
	switch {
	case op.Form == tree.Parentheses || op.Form == tree.Named:
		return args[0], risky, true
	case !op.Args[0].Type().Discrete():
		return value, false, false
	case op.Form == tree.Conversion || op.Name == "int":
		return args[0], false, !risky && (op.Typ.Kind >= op.Args[0].Type().Kind || fits(args[0], op.Typ))
	case op.Name == "+" || op.Name == "-":
		last := args[len(args)-1]
		if op.Name == "-" {
			last = last.Scale(-1)
		}
		if len(args) == 2 {
			last = last.Add(args[0])
		}
		return last, risky, true
	case op.Name == "*":
		value = formula.Apply(formula.OpMul, args[0], args[1])
		return value, risky || !fits(value, op.Typ), true
	case risky:
		return value, false, false
	}
	value, ok = nonLinear(op.Name, args)
	return value, false, ok
}

var formulaOps = map[string]formula.Op{
	"/": formula.OpQuotient, "mod": formula.OpRemainder, "modulo": formula.OpModulo,
	"min": formula.OpMin, "max": formula.OpMax, ".and.": formula.OpMin, ".or.": formula.OpMax,
}

func nonLinear(name string, args []formula.Expr) (formula.Expr, bool) {
	x, y := args[0], args[len(args)-1]
	switch name {
	case "abs":
		return formula.Apply(formula.OpAbs, x, formula.Expr{}), true
	case "iand":
		// A mask of the low bits is a power of two, less one.
		return formula.Modulo(x, y.Const+1), y.Constant() && y.Const > 0 && y.Const&(y.Const+1) == 0 && y.Const < formula.Endless
	case "merge":
		return formula.Apply(formula.OpMul, x.Sub(args[1]), y).Add(args[1]), true
	case ".not.":
		return formula.Not(x), true
	case "==", ".eqv.":
		return formula.Equal(x, y), true
	case "/=", ".neqv.":
		return formula.Not(formula.Equal(x, y)), true
	case ">=":
		return formula.AtLeast(x, y), true
	case "<=":
		return formula.AtLeast(y, x), true
	case ">":
		return formula.AtLeast(x, y.Plus(1)), true
	case "<":
		return formula.AtLeast(y, x.Plus(1)), true
	}
	op, ok := formulaOps[name]
	if !ok {
		return x, false
	}
	for _, arg := range args[1:] {
		x = formula.Apply(op, x, arg)
	}
	return x, true
}
