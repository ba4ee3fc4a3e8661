package codegen

import (
	"slices"
	"sync"

	"distsim/distribute"
	"distsim/internal/depend"
	"distsim/ir"
)

// Compiler lowers one program under any layouts. Goroutines may share it.
type Compiler struct {
	source   *ir.Program
	analysis func() *depend.Analysis
}

// NewCompiler analyses the program when that is first needed.
func NewCompiler(source *ir.Program) *Compiler {
	return &Compiler{source, sync.OnceValue(func() *depend.Analysis { return depend.Analyse(source) })}
}

// Lower builds the node program.
func (c *Compiler) Lower(layout *distribute.Layout, strategy Strategy) *Program {
	l := &lowerer{Program: &Program{Source: c.source, Layout: layout, Strategy: strategy}}
	l.everyone = Holders{Mapping: layout.Everywhere}
	l.first = Holders{Mapping: &distribute.Mapping{Span: 1}}
	if strategy == Vector {
		l.placer = &placer{Analysis: c.analysis(), points: map[*ir.Ref]point{}, rounds: map[ir.Stmt][][]*Need{}}
	}
	if l.Body = l.block(c.source.Body); strategy == Vector {
		l.Needs = map[*ir.Ref]*Need{}
		l.Body = (&inserter{l.placer, map[*ir.Var][]delivery{}, l.Needs}).block(l.Body)
		cutLoops(l.Body)
	}
	return l.Program
}

type lowerer struct {
	*Program
	everyone, first Holders
	inTransfer      bool
	placer          *placer // nil under run-time resolution
}

func (l *lowerer) block(body []ir.Stmt) []Node {
	nodes := make([]Node, len(body))
	for i, s := range body {
		nodes[i] = l.statement(s)
	}
	return nodes
}

func (l *lowerer) statement(s ir.Stmt) Node {
	switch s := s.(type) {
	case *ir.Assign:
		action := l.action(s, l.holders(s.Target))
		if action.Flops = s.Flops; !s.Free {
			action.Stores = 1
		}
		return &Compute{s, action}
	case *ir.Do:
		return &Loop{Do: s, Action: l.action(s, l.everyone), Body: l.block(s.Body)}
	case *ir.If:
		action := l.action(s, l.everyone)
		action.Flops = s.Flops
		return &Branch{s, action, l.block(s.Then), l.block(s.Else)}
	case *ir.Print:
		return &Output{s, l.items(s.Items)}
	case *ir.Read:
		return &Input{s, l.items(s.Items)}
	case *ir.Seek:
		return &Seek{s}
	case *ir.Refusal:
		return &Refusal{s}
	case *ir.Put:
		return &Put{s, l.action(s, l.first)}
	}
	jump, _ := s.(*ir.Jump)
	return &Jump{jump}
}

// items fetches each element on its own, under either strategy.
func (l *lowerer) items(body []ir.Stmt) []Node {
	defer func(outer bool) { l.inTransfer = outer }(l.inTransfer)
	l.inTransfer = true
	return l.block(body)
}

func (l *lowerer) holders(ref *ir.Ref) Holders {
	mapping := l.Layout.Of(ref.Var)
	return Holders{ref, mapping, mapping.Owner.Substitute(ref.Index)}
}

func (l *lowerer) action(s ir.Stmt, executors Holders) Action {
	lower := l.runtimeAction
	if branch, _ := s.(*ir.If); l.Strategy == Vector && !l.inTransfer && (branch == nil || branch.Guards == nil) {
		lower = l.vectorAction
	}
	action := lower(s, executors)
	action.Untimed = !s.Timed()
	return action
}

// runtimeAction has each distributed operand fetched by the instance that reads it.
func (l *lowerer) runtimeAction(s ir.Stmt, executors Holders) Action {
	action := Action{Stages: []Stage{{Readers: executors}}}
	if executors.Ref != nil && executors.Mapping != l.Layout.Everywhere {
		action.Guards++
	}
	ir.EachRead(s, func(ref *ir.Ref, level int) {
		if ref.Var.Rank() == 0 {
			return
		}
		operand := Operand{Holders: l.holders(ref)}
		if operand.Fetched = operand.Mapping != l.Layout.Everywhere; operand.Fetched {
			action.Guards++
		}
		for level >= len(action.Stages) {
			action.Stages = append(action.Stages, Stage{Readers: l.everyone})
		}
		action.Stages[level].Operands = append(action.Stages[level].Operands, operand)
	})
	slices.Reverse(action.Stages)
	return action
}
