package ir

import (
	"maps"
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/internal/space"
	"distsim/parser"
)

const (
	maxRank = 7
	// MaxElements leaves room to count an array's bytes in an int64.
	MaxElements = 1 << 56
	// maxListed bounds the values that a constructor spells out.
	maxListed = 1 << 22
)

var baseTypes = map[string]fortran.Type{
	"integer": fortran.DefaultInteger, "real": fortran.DefaultReal,
	"double precision": fortran.Double, "logical": fortran.DefaultLogical,
}

func (b *builder) typeOf(spec *parser.TypeSpec) fortran.Type {
	t := baseTypes[spec.Base]
	if spec.Kind == nil {
		return t
	}
	return withKind(t.Base, b.integerConstant(spec.Kind), spec.Kind.Pos())
}

func withKind(base fortran.Base, kind int64, at diag.Pos) fortran.Type {
	t, ok := fortran.WithKind(base, kind)
	if !ok {
		diag.Raise(diag.Errorf(at, "distsim has no %s kind %d", base, kind).Hint("use kind 4 or 8"))
	}
	return t
}

func (b *builder) declareImplicit(s *parser.Implicit) {
	if s.Rules == nil {
		clear(b.implicit[:])
	}
	for _, rule := range s.Rules {
		t := b.typeOf(rule.Type)
		for letter := rule.From; letter <= rule.To; letter++ {
			b.implicit[letter-'a'] = t
		}
	}
}

func (b *builder) declare(d *parser.Declaration) {
	var t fortran.Type
	if d.Type != nil {
		t = b.typeOf(d.Type)
	}
	for _, entity := range d.Entities {
		s := b.symbol(entity.Name.Text, entity.Name.At)
		if s.used || s.typed && d.Type != nil || s.Rank() > 0 && entity.Shape != nil {
			diag.Raise(diag.Errorf(entity.Name.At, "%s is already declared or used, on line %d", s.Name, s.Pos.Line()).
				Hint("declare each name once, before its first use"))
		}
		if d.Type != nil {
			s.Type, s.typed = t, true
		}
		if entity.Shape != nil {
			b.declareShape(s.Var, entity)
		}
		if d.Parameter && entity.Init == nil {
			diag.Raise(diag.Errorf(entity.Name.At, "the parameter %s has no value", s.Name).Hint("write %s = VALUE", s.Name))
		}
		if s.Parameter = d.Parameter; entity.Init != nil && s.Type.Base != 0 {
			if s.Init = b.initialValues(s.Var, entity.Init); len(s.Init) > 1 {
				s.Written = entity.Init
			}
		}
		if s.Parameter || s.Type.Base == 0 && entity.Init != nil {
			b.use(s.Name, entity.Name.At)
		}
	}
}

func (b *builder) declareShape(v *Var, entity parser.Entity) {
	requireRank(len(entity.Shape), entity.Name.At)
	for _, dim := range entity.Shape {
		v.Dims = append(v.Dims, b.dimension(dim))
	}
	v.RequireCountable()
}

func requireRank(rank int, at diag.Pos) {
	if rank < 1 || rank > maxRank {
		diag.Raise(diag.Errorf(at, "an array cannot have %d dimensions", rank).Hint("use from 1 to %d", maxRank))
	}
}

// RequireCountable raises an error for an array too large to count.
func (v *Var) RequireCountable() {
	if v.Size() > MaxElements || slices.ContainsFunc(v.Dims, func(d formula.Interval) bool {
		return max(d.Low, -d.Low, d.High, -d.High) > MaxElements
	}) {
		diag.Raise(diag.Errorf(v.Pos, "%s is too large: sizes and bounds go up to 2**56", v.Name).Hint("make it smaller"))
	}
}

func (b *builder) dimension(dim parser.Expr) formula.Interval {
	bounds, ok := dim.(*parser.Range)
	switch {
	case !ok:
		return formula.Interval{Low: 1, High: b.integerConstant(dim)}
	case bounds.Low == nil || bounds.High == nil || bounds.Step != nil:
		diag.Raise(diag.Errorf(dim.Pos(), "a dimension needs fixed bounds").Hint("write an extent such as 8, or bounds such as 0:7"))
	}
	return formula.Interval{Low: b.integerConstant(bounds.Low), High: b.integerConstant(bounds.High)}
}

// initialValues evaluates one value for all of v, or a list for a vector.
func (b *builder) initialValues(v *Var, e parser.Expr) []fortran.Value {
	list, ok := e.(*parser.Constructor)
	if !ok {
		return []fortran.Value{b.constantOf(v.Type, e)}
	}
	values := b.listValues(v.Type, list.Items, nil)
	if v.Rank() != 1 || v.Size() != int64(len(values)) {
		diag.Raise(diag.Errorf(e.Pos(), "a list of %s does not fit %s", diag.Count(len(values), "value"), v.Declared()).
			Hint("give one value, or one for each element of a vector"))
	}
	return values
}

func (b *builder) listValues(t fortran.Type, items []parser.Expr, values []fortran.Value) []fortran.Value {
	for _, item := range items {
		loop, ok := item.(*parser.ImpliedDo)
		if !ok {
			values = append(values, b.constantOf(t, item))
			continue
		}
		index, step := b.integerConstant(loop.First), int64(1)
		if loop.Step != nil {
			step = b.integerConstant(loop.Step)
		}
		requireStep(step, item.Pos())
		trips := formula.Trips(index, b.integerConstant(loop.Last), step)
		if space.Add(trips, int64(len(values))) > maxListed {
			diag.Raise(diag.Errorf(item.Pos(), "this list has more than %d values", maxListed).Hint("set the array in a loop"))
		}
		outer := b.context.directive
		for ; trips > 0; trips, index = trips-1, index+step {
			inner := b.context
			inner.directive = outer.with(loop.Index.Text, formula.Const(index))
			b.within(inner, func() { values = b.listValues(t, loop.Items, values) })
		}
	}
	return values
}

var environmentConstants = map[string]int64{"int8": 1, "int16": 2, "int32": 4, "int64": 8, "real32": 4, "real64": 8, "input_unit": 5, "output_unit": 6}

func (b *builder) useModule(s *parser.Use) {
	if s.Module.Text != "iso_fortran_env" {
		diag.Raise(diag.Errorf(s.Module.At, "distsim knows no module %s", s.Module.Text).Hint("copy its declarations into the program"))
	}
	define := func(local, remote string, at diag.Pos) {
		kind, ok := environmentConstants[remote]
		if !ok {
			diag.Raise(diag.Errorf(at, "distsim does not know %s of iso_fortran_env", remote).Hint("use only its kinds and standard units"))
		}
		constant := b.symbol(local, at)
		constant.Type, constant.Parameter, constant.Init = fortran.DefaultInteger, true, []fortran.Value{fortran.Value(kind)}
		b.use(local, at)
	}
	for _, item := range s.Items {
		if rename, ok := item.(*parser.Keyword); ok {
			define(rename.Name, baseName(rename.Value), item.Pos())
		} else {
			define(baseName(item), baseName(item), item.Pos())
		}
	}
	if !s.Only {
		for _, name := range slices.Sorted(maps.Keys(environmentConstants)) {
			define(name, name, s.At)
		}
	}
}
