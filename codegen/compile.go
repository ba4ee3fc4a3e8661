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

// Choices are what the user, or a tuner, decides about a node program.
type Choices struct {
	Strategy Strategy
	// Strip is the number of iterations in a strip of a pipeline. With 0, no loop is cut.
	Strip int64
	// KeepOrder leaves floating-point sums and products in their order.
	KeepOrder bool
}

// Lower builds the node program.
func (c *Compiler) Lower(layout *distribute.Layout, choices Choices) *Program {
	l := newLowerer(c.source, layout, choices)
	if choices.Strategy == Vector || c.source.Remapped {
		l.Analysis = c.analysis()
	}
	if l.lower(); choices.Strategy == Tiles {
		l.findTilings()
	}
	if choices.Strategy != Vector {
		return l.Program
	}
	pipelines, splits := l.findPipelines(), l.findSplits()
	for _, p := range pipelines {
		l.Widest = max(l.Widest, min(p.across.Range.Last.Sub(p.across.Range.First).Scale(p.across.Range.Step.Const).Bounds().High, longestStrip)+1)
	}
	if choices.Strip == 0 {
		pipelines = nil
	}
	if splits == nil && pipelines == nil {
		return l.Program
	}
	return l.revised(pipelines, splits)
}

const longestStrip = 1 << 20

func (l *lowerer) revised(pipelines []pipeline, splits []split) *Program {
	revision := l.Source.Revise()
	next := newLowerer(revision.Program, l.Layout, l.Choices)
	next.Original, next.Widest = l.Source, l.Widest
	for _, p := range pipelines {
		revision.Strip(p.across, p.along, l.Strip)
		for _, loop := range p.along {
			next.Pipelines = append(next.Pipelines, loop.At)
		}
		for _, sum := range p.sums {
			next.reassociate(sum.At, sum.Target.Var)
		}
		splits = slices.DeleteFunc(splits, func(sp split) bool { return l.overlaps(sp.loop, p.across) })
	}
	places := map[*ir.Assign]int{} // of the anchor among the elements
	for _, sp := range splits {
		how := ir.AccumulationOf(sp.assign)
		loop, a := revision.Split(sp.loop, sp.assign, how, sp.dims)
		r := &Reduction{At: a.At, How: how, Vars: []*ir.Var{a.Target.Var}, Untimed: !a.Timed()}
		var mapping *distribute.Mapping
		mapping, r.Axes = l.partialMapping(sp, a.Target.Var)
		next.Layout.Place(a.Target.Var, mapping)
		next.reductions[loop], next.reducing[a], next.Partials[a.Target.Var] = append(next.reductions[loop], r), r, true
		places[a] = slices.Index(operandsOf(sp.assign), sp.anchor)
	}
	next.Analysis = depend.Analyse(revision.Finish())
	for a, place := range places {
		next.anchors[a] = next.holders(operandsOf(a)[place])
	}
	next.lower()
	return next.Program
}

// operandsOf lists the elements on an assignment's right side, other than its target and those in the subscripts of that.
func operandsOf(a *ir.Assign) (operands []*ir.Ref) {
	var visit func(e ir.Expr)
	visit = func(e ir.Expr) {
		switch e := e.(type) {
		case *ir.Op:
			for _, arg := range e.Args {
				visit(arg)
			}
		case *ir.Ref:
			if e.Var != a.Target.Var {
				ir.EachRef(e, func(ref *ir.Ref, _ int) { operands = append(operands, ref) })
			}
		}
	}
	visit(a.Value)
	for _, subscript := range a.Target.Subscripts {
		if readsElements(subscript) {
			visit(subscript)
		}
	}
	return operands
}

func (l *lowerer) overlaps(a, b *ir.Do) bool {
	return l.Site(a).Start < l.Site(b).End && l.Site(b).Start < l.Site(a).End
}
