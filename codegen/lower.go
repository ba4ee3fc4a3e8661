package codegen

import (
	"slices"

	"distsim/distribute"
	"distsim/ir"
)

// Lower builds the node program.
func Lower(source *ir.Program, layout *distribute.Layout, strategy Strategy) *Program {
	l := &lowerer{Program: &Program{Source: source, Layout: layout, Strategy: strategy}}
	l.everyone = Holders{Mapping: layout.Everywhere}
	l.first = Holders{Mapping: &distribute.Mapping{Span: 1}}
	l.Body = l.block(source.Body)
	return l.Program
}

type lowerer struct {
	*Program
	everyone, first Holders
	inOutput        bool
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
		action.Flops, action.Stores = s.Flops, 1
		return &Compute{s, action}
	case *ir.Do:
		return &Loop{s, l.action(s, l.everyone), l.block(s.Body)}
	case *ir.If:
		action := l.action(s, l.everyone)
		action.Flops, action.Untimed = s.Flops, action.Untimed || s.Guards != nil
		return &Branch{s, action, l.block(s.Then), l.block(s.Else)}
	case *ir.Print:
		l.inOutput = true
		defer func() { l.inOutput = false }()
		return &Output{s, l.block(s.Items)}
	case *ir.Put:
		return &Put{s, l.action(s, l.first)}
	}
	jump, _ := s.(*ir.Jump)
	return &Jump{jump}
}

func (l *lowerer) holders(ref *ir.Ref) Holders {
	mapping := l.Layout.Of(ref.Var)
	return Holders{ref, mapping, mapping.Owner.Substitute(ref.Index)}
}

// action resolves a statement's operands at run time.
func (l *lowerer) action(s ir.Stmt, executors Holders) Action {
	action := Action{Stages: []Stage{{Readers: executors}}, Untimed: l.inOutput}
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
