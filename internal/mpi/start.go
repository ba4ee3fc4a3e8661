package mpi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"distsim/distribute"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/interp"
	"distsim/ir"
	"distsim/parser"
)

func (e *emitter) distributed() (parts []*store) {
	for _, array := range e.Source.Arrays() {
		if part := e.parts[array]; part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

func placeFunction(part *store) string { return fmt.Sprint("ds_place_", part.array.ID+1) }

// layoutModule has a function for each array, which gives an element's grid coordinates.
func (e *emitter) layoutModule() string {
	if len(e.parts) == 0 {
		return ""
	}
	return e.section(0, func() {
		e.Line("! The layout.\nmodule ds_layout\n  use ds_world\n  implicit none\n\ncontains\n")
		e.Indented(func() {
			for _, part := range e.distributed() {
				e.place(part)
			}
		})
		e.Line("end module\n")
	})
}

func (e *emitter) place(part *store) {
	mapping := e.Layout.Of(part.array)
	var coordinates []formula.Expr
	for _, cut := range mapping.Cuts {
		coordinates = append(coordinates, cut.Coordinate)
	}
	for _, c := range mapping.Copies {
		coordinates = append(coordinates, c.Coordinate)
	}
	e.Line("! %s", mapping.Text)
	e.Line("pure integer function %s(axis, g) result(place)", placeFunction(part))
	e.Line("  integer, intent(in) :: axis, g(:)")
	e.Line("  select case (axis)")
	for i, coordinate := range coordinates {
		f := formulaText{func(slot int) string { return fmt.Sprintf("g(%d)", slot+1) }, !narrow(coordinate)}
		text := f.write(coordinate)
		if f.wide {
			text = "int(" + text + ")"
		}
		e.Line("  case (%d)", i+1)
		e.Line("    place = %s", text)
	}
	e.Line("  case default")
	e.Line("    place = -size(g)")
	e.Line("  end select")
	e.Line("end function\n")
}

// start sets up MPI, the local arrays and the initial values.
func (e *emitter) start() {
	if !e.Sequential {
		ranks := e.Layout.Processors
		if e.Layout.Open {
			ranks = 0
		}
		e.Line("call ds_start(%d)", ranks)
		e.Line("call ds_prepare(%d)", e.operands)
	}
	for _, part := range e.distributed() {
		e.layOut(part)
	}
	for _, buffer := range e.buffers {
		e.Line("call ds_buffer(%s, %s, '%s', copies_own=.%t.)", buffer.descriptor, e.parts[buffer.array].descriptor, buffer.form, buffer.copiesOwn)
	}
	for _, array := range e.Source.Arrays() {
		e.initialise(array)
	}
	e.Line("")
}

func axisText(axis distribute.Axis) string {
	if axis.Open != 0 {
		return openAxis("ds_stride", axis.Open) + ", " + openAxis("ds_grid", axis.Open)
	}
	return fmt.Sprintf("%d, %d", axis.Stride, axis.Extent)
}

func (e *emitter) layOut(part *store) {
	mapping := e.Layout.Of(part.array)
	var low, high []int64
	for _, dim := range part.array.Dims {
		low, high = append(low, dim.Low), append(high, dim.High)
	}
	span := fmt.Sprint(mapping.Span)
	if mapping.Span == e.Layout.Processors {
		span = "ds_size"
	}
	e.Line("")
	e.Line("! %s", mapping.Text)
	e.Line("call ds_declare(%s, %s, %s, bytes=%d, span=%s, axes=%d, place=%s)",
		part.descriptor, numbers(low), numbers(high), part.array.Type.Bytes(), span, len(mapping.Cuts)+len(mapping.Copies), placeFunction(part))
	for i := range mapping.Cuts {
		cut, marks := &mapping.Cuts[i], slices.Repeat([]byte{'-'}, part.array.Rank())
		for _, dim := range dimsOf(cut) {
			marks[dim] = 'x'
		}
		e.Line("call ds_cut(%s, %s, '%s', monotone=.%t.)", part.descriptor, axisText(cut.Axis), marks, contiguous(cut))
	}
	for _, c := range mapping.Copies {
		e.Line("call ds_replicate(%s, %s, positions=%d)", part.descriptor, axisText(c.Axis), c.Positions)
	}
	e.Line("call ds_lay_out(%s, '%s', halo=%s)", part.descriptor, part.form, numbers(part.halo))
	e.allocate(part)
}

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
