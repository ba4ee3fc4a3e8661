package ir

import (
	"maps"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

// block lowers statements. A faulty one is reported and left out.
func (b *builder) block(source []parser.Stmt) []Stmt {
	var body []Stmt
	for _, s := range source {
		b.errors.Try(func() {
			if lowered := b.statement(s); lowered != nil {
				body = append(body, lowered)
			}
		})
		if _, declares := s.(*parser.Declaration); declares && len(b.errors) > 0 {
			break // every use of its names would seem faulty
		}
	}
	return body
}

func (b *builder) statement(s parser.Stmt) Stmt {
	switch s := s.(type) {
	case *parser.Declaration:
		b.declare(s)
	case *parser.Implicit:
		b.declareImplicit(s)
	case *parser.Use:
		b.useModule(s)
	case *parser.Assign:
		return b.assign(s)
	case *parser.Do:
		return b.do(s)
	case *parser.If:
		return b.branch(s)
	case *parser.Jump:
		return b.jump(s)
	case *parser.Transfer:
		if b.forget(s); !s.Input {
			return b.print(s)
		}
		b.read(s)
	}
	return nil
}

func (b *builder) unconditional() bool { return b.loop == nil && b.conditions == 0 }

// counted lowers an expression, and counts its operations.
func (b *builder) counted(e parser.Expr) (Expr, int64) {
	b.flops = 0
	lowered := b.expr(e)
	return lowered, b.flops
}

func (b *builder) assign(s *parser.Assign) Stmt {
	if v, subscripts, ok := b.sectionOf(s.Target); ok {
		return b.arrayAssign(s, v, subscripts)
	}
	a := &Assign{Node: s.Node, Target: b.target(s.Target)}
	a.Value, a.Flops = b.counted(s.Value)
	a.Value = convert(a.Value, a.Target.typ)
	b.overrule(a)
	b.define(a)
	target := b.scope[a.Target.Var.Name]
	if value, constant := ValueOf(a.Value); constant && target.Rank() == 0 && b.unconditional() && b.assignments[target.Name] == 1 {
		target.known = &value
	}
	return a
}

func (b *builder) target(e parser.Expr) *Ref {
	var ref *Ref
	if element, ok := e.(*parser.Apply); ok {
		ref = b.element(element)
	} else {
		ref = reference(b.scalar(baseName(e), e.Pos()).Var, e.Pos(), nil)
	}
	switch s := b.scope[ref.Var.Name]; {
	case s.Parameter:
		diag.Raise(unchangeable(s.Var, e.Pos()))
	case s.indexes != nil:
		diag.Raise(diag.Errorf(e.Pos(), "%s is the index of the loop on line %d, and cannot change inside it", s.Name, s.indexes.At.Line()).
			Hint("use another variable"))
	}
	ref.Var.Assigned = true
	return ref
}

func unchangeable(v *Var, at diag.Pos) *diag.Error {
	return diag.Errorf(at, "%s is a named constant, and cannot change", v.Name).Hint("assign to a variable")
}

func (b *builder) do(s *parser.Do) Stmt {
	loop := &Do{Node: s.Node, Name: s.Name}
	if s.Control != nil {
		b.control(loop, s.Control)
	}
	b.forget(s)
	defer b.forget(s)
	if s.Name != "" {
		b.loopNames[s.Name] = loop
		defer delete(b.loopNames, s.Name)
	}
	b.inside(loop, func() {
		if s.While != nil {
			loop.While = b.test(s.Node, s.While)
			loop.While.Else = []Stmt{&Jump{Node: s.Node, Kind: Exit, Loop: loop}}
			loop.Body, loop.Left = []Stmt{loop.While}, true
		}
		loop.Body = append(loop.Body, b.block(s.Body)...)
	})
	return loop
}

func (b *builder) control(loop *Do, control *parser.LoopControl) {
	loop.First, loop.Last = b.integer(control.First, "a loop bound"), b.integer(control.Last, "a loop bound")
	if control.Step != nil {
		loop.Step = b.integer(control.Step, "a loop's step")
		if step, constant := ValueOf(loop.Step); constant && b.unconditional() {
			requireStep(step.Int(), control.Step.Pos())
		}
	}
	index := b.target(control.Index)
	b.requireUnset(index)
	loop.Index = index.Var
	if loop.Index.Type.Base != fortran.Integer {
		diag.Raise(diag.Errorf(control.Index.At, "the loop index %s is %s, not an integer", loop.Index.Name, loop.Index.Type).
			Hint("declare it: integer %s", loop.Index.Name))
	}
}

func requireStep(step int64, at diag.Pos) {
	if step == 0 {
		diag.Raise(ZeroStep(at))
	}
}

// ZeroStep reports a loop that would never advance.
func ZeroStep(at diag.Pos) *diag.Error {
	return diag.Errorf(at, "the step of this loop is zero").Hint("use a positive or a negative step")
}

// inside lowers the body of a loop.
func (b *builder) inside(loop *Do, lower func()) {
	loop.Outer, loop.Depth = b.loop, 1
	if b.loop != nil {
		loop.Depth += b.loop.Depth
	}
	b.loop = loop
	defer func() { b.loop = loop.Outer }()
	if loop.Index != nil && b.scope[loop.Index.Name] != nil {
		index := b.scope[loop.Index.Name]
		index.indexes = loop
		defer func() { index.indexes = nil }()
	}
	lower()
}

func (b *builder) test(at parser.Node, condition parser.Expr) *If {
	branch := &If{Node: at, Static: true}
	branch.Condition, branch.Flops = b.counted(condition)
	if t := branch.Condition.Type(); t.Base != fortran.Logical {
		diag.Raise(diag.Errorf(condition.Pos(), "a condition must be logical, and this is %s", t).Hint("compare it with something, as in x /= 0"))
	}
	EachRef(branch.Condition, func(ref *Ref, _ int) { branch.Static = branch.Static && ref.Loop != nil })
	if !branch.Condition.varies() {
		branch.Flops = 0
	}
	return branch
}

func (b *builder) branch(s *parser.If) Stmt {
	branch := b.test(s.Node, s.Condition)
	b.conditions++
	before := maps.Clone(b.definitions)
	branch.Then = b.block(s.Then)
	then := b.definitions
	b.definitions = before
	branch.Else = b.block(s.Else)
	b.join(branch, then)
	b.conditions--
	return branch
}

func (b *builder) jump(s *parser.Jump) Stmt {
	jump := &Jump{Node: s.Node, Kind: Stop, Text: s.Keyword}
	if s.Keyword == "exit" || s.Keyword == "cycle" {
		jump.Kind, jump.Loop = map[string]JumpKind{"exit": Exit, "cycle": Cycle}[s.Keyword], b.loop
		if s.Operand != nil {
			jump.Loop = b.loopNames[baseName(s.Operand)]
		}
		if jump.Loop == nil {
			diag.Raise(diag.Errorf(s.At, "this %s is not inside the loop that it means", s.Keyword).Hint("move it into a do loop"))
		}
	} else if code, ok := s.Operand.(*parser.Literal); ok {
		jump.Text += " " + code.Text
	} else if s.Operand != nil {
		jump.Text += " " + fortran.DefaultInteger.Literal(b.constantOf(fortran.DefaultInteger, s.Operand))
	}
	for loop := b.loop; loop != nil; loop = loop.Outer {
		if loop.Left = true; loop == jump.Loop {
			break
		}
	}
	return jump
}
