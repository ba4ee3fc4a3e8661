package mpi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"distsim/internal/fortran"
	"distsim/internal/interp"
	"distsim/ir"
	"distsim/parser"
)

func (e *emitter) initialise(array *ir.Var) {
	name := e.names.of(array.Name)
	switch {
	case len(array.Init) == 1:
		e.Line("%s = %s", name, array.Type.Literal(array.Init[0]))
	case len(array.Init) > 1 && e.parts[array] == nil:
		e.Line("%s = %s", name, e.constructor(array))
	case len(array.Init) > 1:
		e.Line("associate (ds_values => %s)", e.constructor(array))
		e.Indented(func() { e.eachElement(array, "%s = ds_values(ds_n+1)") })
		e.Line("end associate")
	case e.Seeded(array):
		e.eachElement(array, "%s = "+seedText(interp.SeedOf(array)))
	default:
		e.Line("%s = %s", name, array.Type.Literal(0))
	}
	for _, offset := range slices.Sorted(maps.Keys(array.Patches)) {
		subscripts := strings.Split(strings.Trim(numbers(array.IndexAt(offset)), "[]"), ",")
		e.atElement(array, subscripts, "%s = "+array.Type.Literal(array.Patches[offset]))
	}
}

// constructor keeps the source's own, which may be much shorter than its values.
func (e *emitter) constructor(v *ir.Var) string {
	if list, ok := v.Written.(*parser.Constructor); ok && v.Patches == nil && e.portable(v, list) {
		return fmt.Sprintf("[%s :: %s", v.Type, parser.Format(list, e.names.renamed)[1:])
	}
	if len(v.Init) == 1 && v.Patches == nil {
		return v.Type.Literal(v.Init[0])
	}
	values := make([]string, v.Size())
	for offset := range values {
		value, _ := v.InitialValue(int64(offset))
		values[offset] = v.Type.Literal(value)
	}
	return fmt.Sprintf("[%s :: %s]", v.Type, strings.Join(values, ","))
}

// portable reports whether a constructor names only scalars that never change, and
// indices that are integers here too.
func (e *emitter) portable(owner *ir.Var, list *parser.Constructor) bool {
	indices := impliedIndices(list.Items)
	for word := range wordsOf(parser.Format(list, nil)) {
		v := e.Source.Lookup(word)
		switch {
		case slices.Contains(indices, word):
			if v == nil && hides(word) || v != nil && (v.Type.Base != fortran.Integer || v.Parameter || v.Rank() > 0) {
				return false
			}
		case v != nil && (v.Rank() > 0 || !v.Parameter && (owner.Parameter || v.Assigned)), word == "number_of_processors":
			return false
		}
	}
	for _, index := range indices {
		if e.Source.Lookup(index) == nil && !slices.Contains(e.indices, index) {
			e.indices = append(e.indices, index)
		}
	}
	return true
}

func impliedIndices(items []parser.Expr) (indices []string) {
	for _, item := range items {
		if loop, ok := item.(*parser.ImpliedDo); ok {
			indices = append(append(indices, loop.Index.Text), impliedIndices(loop.Items)...)
		}
	}
	return indices
}

// seedText is [interp.Seed.At] of the offset ds_n.
func seedText(s interp.Seed) string {
	rank := fmt.Sprintf("modulo(modulo(ds_n,%d_8)*%d+%d,%[1]d_8)", s.Modulus, s.Multiplier, s.Start)
	switch s.Type.Base {
	case fortran.Real:
		return fmt.Sprintf("real((real(%s,8)+0.5d0)/%d,%d)", rank, s.Modulus, s.Type.Kind)
	case fortran.Logical:
		return fmt.Sprintf("2*%s >= %d", rank, s.Modulus)
	default:
		return fmt.Sprintf("int(%s+1,%d)", rank, s.Type.Kind)
	}
}

func counter(depth int) string { return fmt.Sprint("ds_k", depth) }

// eachElement has a statement made for each element that the rank holds. In it,
// %s stands for the element and ds_n is its offset.
func (e *emitter) eachElement(array *ir.Var, statement string) {
	if array.Size() == 0 {
		return
	}
	subscripts := make([]string, array.Rank())
	e.Line("ds_n = 0")
	for dim, bounds := range slices.Backward(array.Dims) {
		subscripts[dim] = counter(dim + 1)
		e.Line("do %s = %d, %d", subscripts[dim], bounds.Low, bounds.High)
		e.Depth++
	}
	e.atElement(array, subscripts, statement)
	e.Line("ds_n = ds_n + 1")
	for range array.Dims {
		e.Depth--
		e.Line("end do")
	}
}

func (e *emitter) atElement(array *ir.Var, subscripts []string, statement string) {
	if part := e.parts[array]; part != nil {
		e.Line("if (ds_holds(%s, %s)) "+statement, part.descriptor, vector(subscripts), part.element(subscripts))
	} else {
		e.Line(statement, e.names.of(array.Name)+"("+strings.Join(subscripts, ",")+")")
	}
}
