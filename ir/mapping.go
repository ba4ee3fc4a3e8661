package ir

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/syntax"
	"distsim/internal/tree"
)

// The directives of the entry stay as they are written. Those of another unit
// are copied for each way that it is called, in terms that mean the same
// anywhere: numbers, labels, and names of their own for templates and dummies.

// mappings is the directives gathered so far. A checkpoint can hold it, since its slices only grow.
type mappings struct {
	gathered []syntax.Directive
	dummies  []tree.Dummy
	copies   []directiveCopy
	mapped   []*tree.Var // the variables that they map
}

type directiveCopy struct {
	identity   string
	directives []syntax.Directive
	dummies    []tree.Dummy
}

func (b *builder) closeEntry() {
	b.scope = b.entry
	for _, d := range b.entry.order {
		if sym := b.own(b.entry, d.Name.Text); sym.declaration.typ != nil && !sym.has("external") || sym.has("parameter") {
			b.prepare(sym)
		}
		if sym := b.entry.symbols[d.Name.Text]; sym.fault != nil && !isUnsupported(sym.fault) {
			diag.Raise(sym.fault)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(b.source.DirectiveWords)) {
		if sym := b.find(word); sym != nil {
			b.prepare(sym)
		}
	}
	for i := 0; i < len(b.moduleOrder); i++ { // preparing may open more
		module := b.moduleOrder[i]
		for _, d := range module.order {
			if sym := b.own(module, d.Name.Text); sym != nil && sym.has("parameter") && sym.Shape == nil {
				b.prepare(sym)
			}
		}
		b.collectDirectives(module)
	}
	b.Directives, b.Dummies = slices.Concat(b.source.Directives, b.entry.unit.Directives, b.gathered), b.dummies
	// An array that the run never allocates has nothing to map.
	b.Directives = slices.DeleteFunc(b.Directives, func(d syntax.Directive) bool {
		return slices.ContainsFunc(tree.ArraysOf(d), func(name **syntax.Name) bool {
			sym := b.find((*name).Text)
			return sym != nil && (sym.allocatable != nil || isUnsupported(sym.fault)) && b.labels[sym.qualified()] == nil
		})
	})
}

// translator copies the directives of one scope.
type translator struct {
	*builder
	own             map[string]bool // its templates, processors and masks
	subjects        map[string]bool // the arrays that it maps
	copied, implied []syntax.Directive
	maps            []*tree.Var
	suffix          string
	meaning         []string // what each name came to
	unused          bool     // the current directive is about an array that is not there
	dummies         map[string]tree.Dummy
}

// pendingRemap is a marker whose directives are translated with the rest of its unit's.
type pendingRemap struct {
	marker  *Remap
	written []syntax.Directive
}

// sourceMaps reports whether the source's directives count, and not the phases of a layout.
func (b *builder) sourceMaps() bool { return b.Marks == nil }

func (b *builder) remap(s *syntax.Remap) {
	if !b.sourceMaps() {
		return
	}
	marker, routine := &Remap{Common: tree.Placed(s.At), Directives: s.Directives}, b.scope.routine()
	routine.remaps = append(routine.remaps, pendingRemap{marker, s.Directives})
	b.emit(marker)
}

func (b *builder) collectDirectives(s *scope) {
	if s.inner || len(s.unit.Directives)+len(s.remaps) == 0 {
		return
	}
	identity := s.unit.Name + " " + strings.Join(b.translate(s, "").meaning, " ")
	number := slices.IndexFunc(b.copies, func(c directiveCopy) bool { return c.identity == identity })
	if number < 0 {
		number = len(b.copies)
	}
	suffix := fmt.Sprint("@", s.unit.Name, number)
	if s.unit.Kind == syntax.Module {
		suffix = "" // other units may name its templates
	}
	if t := b.translate(s, suffix); number == len(b.copies) {
		made := directiveCopy{identity: identity, directives: slices.Concat(t.copied, t.implied)}
		for _, name := range slices.Sorted(maps.Keys(t.dummies)) {
			made.dummies = append(made.dummies, t.dummies[name])
		}
		b.copies, b.gathered = append(slices.Clip(b.copies), made), slices.Concat(b.gathered, made.directives)
		b.mapped, b.dummies = slices.Concat(b.mapped, t.maps), slices.Concat(b.dummies, made.dummies)
	}
	if made := b.copies[number]; s.start != nil {
		if s.start.Dummies = made.dummies; !b.dead {
			b.emit(&Remap{Common: s.start.Common, Unit: s.unit.Name, Leaves: true, Dummies: made.dummies, Own: made.directives})
		}
	}
}

// translate copies the directives of a scope, and gives its markers theirs.
func (b *builder) translate(s *scope, suffix string) *translator {
	t := &translator{builder: b, own: map[string]bool{}, subjects: subjectsOf(s.unit), suffix: suffix, dummies: map[string]tree.Dummy{}}
	for _, d := range s.unit.Directives {
		switch d := d.(type) {
		case *syntax.Declare:
			t.own[d.Entity.Name.Text] = true
		case *syntax.Decompose:
			t.own[d.Mask.Name.Text] = true
		}
	}
	all := func(written []syntax.Directive) (copied []syntax.Directive) {
		for _, d := range written {
			t.unused = false
			if twin := t.directive(d); !t.unused {
				copied = append(copied, twin)
			}
		}
		return copied
	}
	b.within(func(c *context) { c.scope = s }, func() {
		t.copied = all(s.unit.Directives)
		for _, pending := range s.remaps {
			pending.marker.Directives = all(pending.written)
		}
	})
	return t
}

func (t *translator) directive(d syntax.Directive) syntax.Directive {
	switch d := d.(type) {
	case *syntax.Declare:
		return &syntax.Declare{Node: d.Node, Entity: t.entity(d.Entity), Template: d.Template}
	case *syntax.Distribute:
		return &syntax.Distribute{Node: d.Node, Distributee: t.object(d.Distributee), Formats: t.exprs(d.Formats, nil), Onto: t.object(d.Onto)}
	case *syntax.Align:
		return &syntax.Align{Node: d.Node, Alignee: t.object(d.Alignee), Sources: d.Sources, Target: t.object(d.Target), Subscripts: t.exprs(d.Subscripts, d.Sources)}
	case *syntax.Decompose:
		twin := &syntax.Decompose{Node: d.Node, Mask: t.entity(d.Mask)}
		for _, array := range d.Arrays {
			twin.Arrays = append(twin.Arrays, t.entity(array))
		}
		return twin
	case *syntax.DistributeMask:
		var coordinates []syntax.Expr
		for _, name := range d.Coordinates {
			coordinates = append(coordinates, name)
		}
		return &syntax.DistributeMask{Node: d.Node, Mask: t.object(d.Mask), Coordinates: d.Coordinates, Processor: t.exprs([]syntax.Expr{d.Processor}, coordinates)[0]}
	case *syntax.MaskShorthand:
		return &syntax.MaskShorthand{Node: d.Node, Array: t.object(d.Array), Extents: t.exprs(d.Extents, nil), Processor: d.Processor}
	}
	return d
}

func (t *translator) entity(e syntax.Entity) syntax.Entity {
	return syntax.Entity{Name: t.object(e.Name), Shape: t.exprs(e.Shape, nil)}
}

// exprs puts numbers for the scalars and labels for the arrays, other than the bound names.
func (t *translator) exprs(list, bound []syntax.Expr) []syntax.Expr {
	return syntax.RewriteAll(list, func(name *syntax.Name) syntax.Expr {
		sym := t.find(name.Text)
		if sym == nil || sym.procedure != nil || slices.ContainsFunc(bound, func(e syntax.Expr) bool { return baseName(e) == name.Text }) {
			return name
		}
		if t.prepare(sym); sym.value == nil {
			return name
		}
		if sym.value.rank() > 0 {
			return t.object(name)
		}
		known, ok := t.evaluate(t.load(sym.value, nil))
		if !ok {
			return name
		}
		t.meaning = append(t.meaning, fmt.Sprint(known.Int()))
		var number syntax.Expr = &syntax.Literal{Node: name.Node, Text: fmt.Sprint(max(known.Int(), -known.Int()))}
		if known.Int() < 0 {
			number = &syntax.Unary{Node: name.Node, Op: "-", X: number}
		}
		return number
	})
}

// object renames an array, a template, a mask or a processor arrangement.
func (t *translator) object(name *syntax.Name) *syntax.Name {
	if name == nil {
		return nil
	}
	renamed := &syntax.Name{Node: name.Node, Text: name.Text + t.suffix}
	sym := t.find(name.Text)
	if t.own[name.Text] {
		return renamed
	}
	if sym == nil || sym.procedure != nil {
		return name
	}
	switch t.prepare(sym); {
	case sym.absent || sym.fault != nil || sym.Shape == nil:
		t.unused = true
	case sym.actual != nil || sym.common != nil && !t.subjects[name.Text] || sym.value != nil && t.subjects[name.Text] && t.mappedElsewhere(sym.value.whole):
		t.dummy(sym, renamed)
	case sym.value != nil && sym.value.whole != nil:
		if renamed.Text = t.ownLabel(sym.value.whole); t.subjects[name.Text] {
			t.maps = append(t.maps, sym.value.whole)
		}
	default:
		renamed.Text, t.unused = sym.qualified(), t.unused || t.labels[sym.qualified()] == nil
	}
	return renamed
}

func subjectsOf(unit *syntax.Unit) map[string]bool {
	subjects := map[string]bool{}
	for _, d := range unit.Directives {
		if names := tree.ArraysOf(d); names != nil {
			subjects[(*names[0]).Text] = true
		} else if decompose, ok := d.(*syntax.Decompose); ok {
			for _, array := range decompose.Arrays {
				subjects[array.Name.Text] = true
			}
		}
	}
	return subjects
}

// mappedElsewhere reports whether another unit or call has mapped an array, so that this one remaps it.
func (t *translator) mappedElsewhere(v *tree.Var) bool {
	for name := range subjectsOf(t.entry.unit) {
		if sym := t.builder.own(t.entry, name); sym != nil && sym.value != nil && sym.value.whole == v {
			return true
		}
	}
	return v == nil || slices.Contains(t.mapped, v)
}

// ownLabel names exactly one variable.
func (t *translator) ownLabel(v *tree.Var) string {
	label := fmt.Sprint(v.Label, "@", v.ID)
	t.labels[label], t.meaning = []*tree.Var{v}, append(t.meaning, label)
	return label
}

func (t *translator) dummy(sym *symbol, renamed *syntax.Name) {
	v := sym.value
	if sym.allocatable != nil {
		renamed.Text = sym.allocatable.symbol.qualified()
		t.unused = true
		return
	}
	if v.whole == nil {
		t.note("%s is given a part of an array, and keeps that array's layout whatever the directive at %s says", sym.qualified(), renamed.At)
		t.unused = true
		return
	}
	if _, seen := t.dummies[renamed.Text]; seen {
		return
	}
	shape := &tree.Var{Name: renamed.Text, Label: sym.name(), Pos: renamed.At, Type: v.typ}
	for dim, low := range v.lows {
		first := t.demand(low, "the bounds of a mapped dummy", "use constants").Int()
		shape.Dims = append(shape.Dims, formula.Interval{Low: first, High: first + v.whole.Extent(dim) - 1})
	}
	dummy := tree.Dummy{Shape: shape, Actual: v.whole}
	if !t.subjects[sym.name()] {
		dummy.Inherits = &syntax.Align{Node: renamed.Node, Alignee: renamed, Target: &syntax.Name{Node: renamed.Node, Text: t.ownLabel(v.whole)}}
		t.implied = append(t.implied, dummy.Inherits)
	}
	t.dummies[renamed.Text], t.meaning = dummy, append(t.meaning, fmt.Sprint(v.whole.ID, shape.Dims))
}
