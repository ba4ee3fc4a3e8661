package mpi

import (
	"fmt"
	"slices"
	"strings"

	"distsim/codegen"
	"distsim/internal/depend"
	"distsim/internal/formula"
	"distsim/ir"
)

func (e *emitter) exchange(x *codegen.Exchange) {
	e.plans++
	var references, inputs []string
	for _, need := range x.Needs {
		references = append(references, ir.Format(need.Operand.Ref))
	}
	for _, v := range x.Inputs {
		inputs = append(inputs, e.names.of(v.Name))
	}
	if inputs == nil {
		inputs = []string{"0"}
	}
	plan := fmt.Sprintf("ds_plans(%d)", e.plans)
	e.Line("! Exchange for line %d: %s", x.Needs[0].Operand.Ref.At.Line(), strings.Join(references, ", "))
	e.when(e.atAnEdge(x), func() {
		if x.Volatile {
			e.Line("call ds_plan_%d()", e.plans)
		} else {
			e.Line("if (ds_stale(%s, %s)) call ds_plan_%d()", plan, vector(inputs), e.plans)
		}
		e.transfer(x, plan)
	})
	e.routine(fmt.Sprintf("ds_plan_%d()", e.plans), "The plan of the exchange before line "+fmt.Sprint(x.At.Line()), func() { e.planner(x, plan) })
}

// atAnEdge spares a recurrence the planning of its many empty exchanges. Where each
// need has one sender and one reader, it gives the condition that this rank is just one of them.
func (e *emitter) atAnEdge(x *codegen.Exchange) []string {
	var edges []string
	for _, need := range x.Needs {
		if need.Depth == 0 || need.Readers.Ref == nil || need.MayFault() || e.storeFor(need) != e.parts[need.Array()] {
			return nil
		}
		var holds []string
		for _, h := range []codegen.Holders{need.Operand, need.Readers} {
			var dims []int
			for i := range h.Mapping.Cuts {
				dims = append(dims, h.Mapping.Cuts[i].Dims()...)
			}
			h.Ref = ir.Element(h.Ref.Var, h.Ref, dims)
			if len(h.Mapping.Copies) > 0 || slices.ContainsFunc(need.Scopes, func(s *depend.Scope) bool { return s.Loop == nil || writtenWith(s.Loop, h.Ref) }) {
				return nil
			}
			outer := e.expandable
			e.expandable = true
			descriptor, subscripts := e.element(h)
			holds, e.expandable = append(holds, fmt.Sprintf("ds_holds(%s, %s)", descriptor, subscripts)), outer
		}
		if edge := "(" + strings.Join(holds, " .neqv. ") + ")"; !slices.Contains(edges, edge) {
			edges = append(edges, edge)
		}
	}
	return []string{strings.Join(edges, " .or. ")}
}

// transfer hands the local arrays to the runtime for just one call. Were they
// targets for good, the compiler could not vectorise the loops over them.
func (e *emitter) transfer(x *codegen.Exchange, plan string) {
	var stores []*store
	var names []string
	for _, need := range slices.Concat(x.Needs, x.Delivered) {
		for _, s := range []*store{e.parts[need.Array()], e.storeFor(need)} {
			if !slices.Contains(stores, s) {
				stores, names = append(stores, s), append(names, s.name)
			}
		}
	}
	heading := fmt.Sprintf("ds_exchange_%d(%s)", e.plans, strings.Join(names, ", "))
	e.Line("call %s", heading)
	e.routine(heading, "The exchange before line "+fmt.Sprint(x.At.Line()), func() {
		for _, s := range stores {
			e.Line("%s, intent(inout), target :: %s(*)", s.array.Type, s.name)
		}
		for _, s := range stores {
			e.Line("call ds_bind(%s, c_loc(%s))", s.descriptor, s.name)
		}
		if x.Audience != nil {
			e.Line("call ds_broadcast(%s)", plan)
		} else {
			e.Line("call ds_exchange(%s, counted=.%t.)", plan, !x.Untimed)
		}
	})
}

// routine adds a subroutine to those that the program contains.
func (e *emitter) routine(heading, comment string, write func()) {
	passed, received, expandable := e.passed, e.received, e.expandable
	e.passed, e.received, e.expandable = nil, nil, true
	text := e.section(2, write)
	e.passed, e.received, e.expandable = passed, received, expandable
	e.routines.Line("")
	e.routines.Line("! %s", comment)
	e.routines.Line("subroutine %s", heading)
	e.routines.WriteString(text)
	e.routines.Line("end subroutine")
}

func (e *emitter) planner(x *codegen.Exchange, plan string) {
	for _, need := range slices.Concat(x.Needs, x.Delivered) {
		e.Line("call %s(ds_delivered=.%t.)", e.lister(need), slices.Contains(x.Delivered, need))
	}
	for _, need := range x.Needs {
		if s := e.storeFor(need); s != e.parts[s.array] {
			e.Line("call ds_shape(%s)", s.descriptor)
			e.Line("if (allocated(%s)) deallocate(%[1]s)", s.name)
			e.allocate(s)
		}
	}
	e.Line("call ds_complete(%s)", plan)
	if x.Audience != nil {
		e.audience(x, plan)
	}
}

// audience lists where the readers of a broadcast stand along its axes.
func (e *emitter) audience(x *codegen.Exchange, plan string) {
	var axes []string
	for _, axis := range x.Audience.Axes {
		axes = append(axes, axisText(axis))
	}
	e.Line("call ds_address(%s, %s)", plan, vector(axes))
	e.Line("block")
	e.Depth++
	for _, scope := range x.Audience.Scopes {
		if scope.Loop != nil {
			e.Line("%s :: %s", scope.Loop.Index.Type, e.names.of(scope.Loop.Index.Name))
		}
	}
	var walk func(scopes []*depend.Scope)
	walk = func(scopes []*depend.Scope) {
		switch {
		case len(scopes) == 0:
			readers, _ := e.element(x.Needs[0].Readers)
			f := e.indexed()
			f.wide = true
			e.Line("call ds_listen(%s, int(%s) + %s%%copies)", plan, f.write(x.Audience.Offset), readers)
		case scopes[0].Loop == nil:
			e.when([]string{fmt.Sprintf("(%s) .eqv. .%t.", e.text(scopes[0].Branch.Condition), scopes[0].Holds)}, func() { walk(scopes[1:]) })
		default:
			e.Line("do %s", e.style().Header(scopes[0].Loop))
			e.Indented(func() { walk(scopes[1:]) })
			e.Line("end do")
		}
	}
	walk(x.Audience.Scopes)
	e.Depth--
	e.Line("end block")
}

// lister names the routine that lists a need's elements: first those that this
// rank reads, then those that it holds.
func (e *emitter) lister(need *codegen.Need) string {
	if e.needs[need] != "" {
		return e.needs[need]
	}
	name := fmt.Sprint("ds_need_", len(e.needs)+1)
	e.needs[need] = name
	ref := need.Operand.Ref
	e.routine(name+"(ds_delivered)", fmt.Sprintf("%s, on line %d", ir.Format(ref), ref.At.Line()), func() {
		e.Line("logical, intent(in) :: ds_delivered")
		for _, scope := range need.Scopes {
			if scope.Loop != nil {
				e.Line("%s :: %s", scope.Loop.Index.Type, e.names.of(scope.Loop.Index.Name))
			}
		}
		for _, side := range []struct {
			call string
			who  codegen.Holders
		}{{"ds_want", need.Readers}, {"ds_offer", need.Operand}} {
			e.passed = nil
			l := &lister{e, need, side.call, slices.DeleteFunc(side.who.Tests(), codegen.Own.MayFault)}
			l.walk(l.ordered())
		}
	})
	return name
}

type lister struct {
	*emitter
	need  *codegen.Need
	call  string
	tests []codegen.Own
}

// ordered moves the loop along the operand's columns innermost, where it can.
func (l *lister) ordered() []*depend.Scope {
	scopes := l.need.Scopes
	for i, scope := range scopes {
		if scope.Loop != nil && l.need.Operand.Ref.Index[0].Mentions(scope.Loop.Depth) && !l.steers(scope.Loop) && !l.need.MayFault() {
			return append(slices.Delete(slices.Clone(scopes), i, i+1), scope)
		}
	}
	return scopes
}

// steers reports whether a bound or a condition depends on a loop.
func (l *lister) steers(loop *ir.Do) bool {
	return slices.ContainsFunc(l.need.Scopes, func(scope *depend.Scope) bool {
		if scope.Loop != nil {
			return scope.Loop != loop && writtenWith(loop, scope.Loop.Exprs()...)
		}
		return writtenWith(loop, scope.Branch.Condition)
	})
}

func mentions(loop *ir.Do, formulas ...formula.Expr) bool {
	return slices.ContainsFunc(formulas, func(f formula.Expr) bool { return f.Mentions(loop.Depth) })
}

func writtenWith(loop *ir.Do, exprs ...ir.Expr) (found bool) {
	for _, x := range exprs {
		ir.EachRef(x, func(ref *ir.Ref, _ int) { found = found || ref.Loop == loop })
	}
	return found
}

func (l *lister) walk(scopes []*depend.Scope) {
	if len(scopes) == 0 {
		l.line(nil, bounds{})
		return
	}
	loop := scopes[0].Loop
	if loop == nil {
		condition := l.text(scopes[0].Branch.Condition)
		if !scopes[0].Holds {
			condition = ".not. (" + condition + ")"
		}
		l.when([]string{condition}, func() { l.walk(scopes[1:]) })
		return
	}
	// A test is made in the last of the loops that it mentions.
	due := slices.DeleteFunc(slices.Clone(l.tests), func(test codegen.Own) bool {
		return !mentions(loop, test.Coordinate) || slices.ContainsFunc(scopes[1:], func(inner *depend.Scope) bool {
			return inner.Loop != nil && mentions(inner.Loop, test.Coordinate)
		})
	})
	b, rest := l.cut(loop, due, func(codegen.Own) bool { return true })
	index, subscripts := l.names.of(loop.Index.Name), slices.Concat(l.need.Operand.Ref.Index, l.readerIndex())
	if len(scopes) == 1 && plain(loop) && !l.need.MayFault() && !slices.ContainsFunc(subscripts, func(s formula.Expr) bool {
		_, linear := s.Slope(loop.Depth)
		return !linear
	}) {
		l.Line("%s = %s", index, b.first)
		l.line(loop, b)
		return
	}
	l.Line("do %s", b.header(index))
	l.Indented(func() {
		l.skipUnless(rest)
		if l.walk(scopes[1:]); !mentions(loop, subscripts...) && !l.steers(loop) {
			l.Line("exit ! the other iterations read the same")
		}
	})
	l.Line("end do")
}

func (l *lister) readerIndex() []formula.Expr {
	if l.need.Readers.Mapping == l.Layout.Everywhere {
		return []formula.Expr{{}}
	}
	return l.need.Readers.Ref.Index
}

// line lists the iterations of a loop in one call, or with nil, the current instance.
func (l *lister) line(loop *ir.Do, b bounds) {
	direction := func(subscripts []formula.Expr) string {
		slopes := make([]int64, len(subscripts))
		for dim := 0; loop != nil && dim < len(slopes); dim++ {
			slopes[dim], _ = subscripts[dim].Slope(loop.Depth)
		}
		if loop == nil || b.step == "1" {
			return numbers(slopes)
		}
		return numbers(slopes) + "*(" + b.step + ")"
	}
	count := "1"
	if loop != nil {
		count = fmt.Sprintf("ds_trips(%s, %s, %s)", l.names.of(loop.Index.Name), b.last, b.step)
	}
	_, element := l.element(l.need.Operand)
	readers, place := l.element(l.need.Readers)
	l.Line("call %s(%s, ds_delivered, %s, %s, %s, %s, %s, %s)", l.call, l.storeFor(l.need).descriptor,
		element, direction(l.need.Operand.Ref.Index), readers, place, direction(l.readerIndex()), count)
}
