package ir

import (
	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/parser"
)

func (b *builder) expr(e parser.Expr) Expr {
	if b.context.axes != nil && !b.context.constant {
		if v, subscripts, ok := b.sectionOf(e); ok {
			b.noteRead(v.Name)
			return b.sectionElement(v, subscripts, e.Pos())
		}
	}
	switch e := e.(type) {
	case *parser.Literal:
		return b.literal(e)
	case *parser.Name:
		return b.name(e)
	case *parser.Apply:
		return b.apply(e)
	case *parser.Unary:
		if e.Op == ".not." || !leadsWithLiteral(e.X) {
			b.flops++
		}
		return operator(e.Op, e.At, b.expr(e.X))
	case *parser.Binary:
		b.flops++
		return operator(e.Op, e.At, b.expr(e.X), b.expr(e.Y))
	case *parser.Group:
		if len(e.Items) == 1 {
			return identity(Parentheses, "", e.At, b.expr(e.Items[0]))
		}
	}
	diag.Raise(diag.Errorf(e.Pos(), "a single value must stand here").
		Hint("distsim does not read sections, lists or complex numbers here: write a loop over the elements"))
	return nil
}

// leadsWithLiteral tells that the sign of -2*x is the literal's, although
// Fortran applies it to the product.
func leadsWithLiteral(e parser.Expr) bool {
	for {
		product, ok := e.(*parser.Binary)
		if !ok || product.Op != "*" && product.Op != "/" {
			_, literal := e.(*parser.Literal)
			return literal
		}
		e = product.X
	}
}

// integer lowers an expression whose arithmetic costs nothing.
func (b *builder) integer(e parser.Expr, role string) Expr {
	var lowered Expr
	scalar := b.context
	scalar.axes = nil
	b.within(scalar, func() { lowered = b.expr(e) })
	if t := lowered.Type(); t.Base != fortran.Integer {
		hint := "use integers alone"
		if ref, ok := lowered.(*Ref); ok {
			hint = "declare it: integer " + ref.Var.Name
		}
		diag.Raise(diag.Errorf(e.Pos(), "%s must be an integer, and %s is %s", role, Format(lowered), t).Hint("%s", hint))
	}
	return lowered
}

func reference(v *Var, at diag.Pos, subscripts []Expr) *Ref {
	return &Ref{typed: typed{parser.Node{At: at}, v.Type, !v.Parameter || v.Rank() > 0}, Var: v, Subscripts: subscripts}
}

func (b *builder) scalar(name string, at diag.Pos) *symbol {
	s := b.use(name, at)
	if s.Rank() > 0 {
		diag.Raise(diag.Errorf(at, "%s is an array, and a single value must stand here", name).Hint("give it subscripts, or write a loop over its elements"))
	}
	return s
}

func (b *builder) name(e *parser.Name) Expr {
	if bound := b.context.directive.lookup(e); bound != nil {
		return bound
	}
	s := b.scalar(e.Text, e.At)
	b.noteRead(e.Text)
	ref := reference(s.Var, e.At, nil)
	switch {
	case s.known != nil:
		return &Const{ref.typed, *s.known, e.Text}
	case b.definitions[e.Text] != nil && !b.context.constant:
		return defined(e, b.definitions[e.Text])
	case !b.context.constant:
		ref.Loop, ref.variable = s.indexes, s.indexes == nil
		return ref
	case len(s.Init) == 1:
		return &Const{ref.typed, s.Init[0], e.Text}
	case b.context.directive != nil:
		diag.Raise(notConstant(e.At, e.Text))
	}
	b.missing = append(b.missing, ref)
	return convert(integerLiteral(1, e.At), s.Type)
}

func (b *builder) apply(e *parser.Apply) Expr {
	if s := b.scope[e.Name]; e.Square || s != nil && s.Rank() > 0 {
		ref := b.element(e)
		b.noteRead(e.Name)
		if b.context.constant {
			return constantElement(ref)
		}
		return ref
	}
	if call := b.call(e); call != nil {
		b.flops++
		return call
	}
	return b.element(e)
}

func (b *builder) element(e *parser.Apply) *Ref {
	if e.Square && b.context.directive == nil {
		b.inferArray(e)
	}
	if s := b.scope[e.Name]; s == nil || s.Rank() == 0 {
		diag.Raise(diag.Errorf(e.At, "%s is neither a declared array nor a function that distsim knows", e.Name).
			Hint("%s", diag.Suggest(e.Name, b.namesBut(e.Name), "declare it with its bounds, or write the function's formula in its place")))
	}
	v := b.use(e.Name, e.At).Var
	b.requireSubscripts(v, len(e.Args), e.At)
	subscripts := make([]Expr, len(e.Args))
	for dim, arg := range e.Args {
		subscripts[dim] = b.integer(arg, "a subscript")
	}
	return reference(v, e.At, subscripts)
}

// inferArray enters an undeclared array. It has no elements until the loops
// have been surveyed.
func (b *builder) inferArray(e *parser.Apply) {
	s := b.symbol(e.Name, e.At)
	if s.Rank() > 0 || s.used {
		return
	}
	requireRank(len(e.Args), e.At)
	s.Inferred = true
	for range e.Args {
		s.Dims = append(s.Dims, formula.Interval{Low: 1, High: 0})
	}
}

func (b *builder) requireSubscripts(v *Var, count int, at diag.Pos) {
	if count != v.Rank() {
		diag.Raise(diag.Errorf(at, "%s has %s, but %s here", v.Name, diag.Count(v.Rank(), "dimension"), diag.Count(count, "subscript")).
			Hint("give one subscript for each dimension; see line %d", v.Pos.Line()))
	}
}

func typesOf(args []Expr) []fortran.Type {
	types := make([]fortran.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	return types
}

func operator(symbol string, at diag.Pos, args ...Expr) Expr {
	operation, err := fortran.Operator(symbol, typesOf(args))
	if err != nil {
		diag.Raise(diag.Errorf(at, "%v", err).Hint("check the types of its operands; logical values compare with .eqv."))
	}
	return newOp(Operator, symbol, at, operation, args)
}

func identity(form OpForm, name string, at diag.Pos, e Expr) *Op {
	same, _ := fortran.Conversion(e.Type(), e.Type())
	return newOp(form, name, at, same, []Expr{e})
}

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

func newOp(form OpForm, name string, at diag.Pos, operation fortran.Operation, args []Expr) *Op {
	op := &Op{typed: typed{parser.Node{At: at}, operation.Result, false}, Form: form, Name: name, Operation: operation, Args: args}
	for i, arg := range args {
		args[i] = convert(arg, operation.Params[i])
		op.variable = op.variable || arg.varies()
	}
	op.fold()
	return op
}
