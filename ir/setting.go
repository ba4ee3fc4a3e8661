package ir

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

const wholeVariable = -1

// setting is one value from --set.
type setting struct {
	*parser.Assign
	name     string
	offset   int64 // of the element, or wholeVariable
	value    fortran.Value
	replaces diag.Pos // the constant assignment that it took the place of
	read     bool     // the program has had a chance to read it
}

func (b *builder) addSettings(assigns []*parser.Assign) {
	for _, assign := range assigns {
		b.settings = append(b.settings, &setting{Assign: assign, name: baseName(assign.Target), offset: wholeVariable})
	}
}

// applySettings puts a variable's settings in place of its initial value.
func (b *builder) applySettings(s *symbol) {
	for _, set := range b.settings {
		if set.name != s.Name {
			continue
		}
		b.within(context{constant: true, widen: s.Type == fortran.Double}, func() {
			if _, isList := set.Value.(*parser.Constructor); !isList && s.Type.Base == fortran.Integer &&
				b.expr(set.Value).Type().Base != fortran.Integer {
				diag.Raise(diag.Errorf(set.Value.Pos(), "%s is an integer, and this value is not", s.Name).Hint("give a whole number"))
			}
			element, isElement := set.Target.(*parser.Apply)
			if !isElement {
				if s.Init, s.Written = b.initialValues(s.Var, set.Value), nil; len(s.Init) > 0 {
					set.value = s.Init[0]
				}
				return
			}
			set.offset, set.value = b.settingOffset(s.Var, element), b.constantOf(s.Type, set.Value)
			if s.Patches == nil {
				s.Patches = map[int64]fortran.Value{}
			}
			s.Patches[set.offset] = set.value
		})
	}
}

func (b *builder) settingOffset(v *Var, element *parser.Apply) int64 {
	index := make([]int64, len(element.Args))
	for dim, arg := range element.Args {
		index[dim] = b.integerConstant(arg)
	}
	if v.Inferred {
		diag.Raise(diag.Errorf(element.At, "an element of %s cannot be set, since %[1]s is not declared", v.Name).Hint("declare it with its bounds"))
	}
	if len(index) == v.Rank() && v.Rank() > 0 {
		if offset, inside := v.Offset(index); inside {
			return offset
		}
	}
	diag.Raise(diag.Errorf(element.At, "%s has no element %s", v.Declared(), v.Element(index)).Hint("name an element within its bounds"))
	return 0
}

// settingOf finds the last setting of exactly what ref names, or nil.
func (b *builder) settingOf(ref *Ref) *setting {
	offset := int64(wholeVariable)
	if ref.Subscripts != nil {
		var known bool
		if offset, known = constantOffset(ref); !known {
			return nil
		}
	}
	for _, set := range slices.Backward(b.settings) {
		if set.name == ref.Var.Name && set.offset == offset {
			return set
		}
	}
	return nil
}

func constantOffset(ref *Ref) (int64, bool) {
	index := make([]int64, len(ref.Subscripts))
	for dim, subscript := range ref.Subscripts {
		value, known := ValueOf(subscript)
		if !known {
			return 0, false
		}
		index[dim] = value.Int()
	}
	return ref.Var.Offset(index)
}

func (b *builder) noteRead(name string) {
	for _, set := range b.settings {
		set.read = set.read || set.name == name
	}
}

// overrule puts a setting in place of a constant assignment.
func (b *builder) overrule(a *Assign) {
	set := b.settingOf(a.Target)
	if set == nil {
		return
	}
	_, constant := ValueOf(a.Value)
	switch {
	case constant && set.replaces.File != nil:
		diag.Raise(diag.Errorf(a.At, "--set cannot tell which assignment to %s to replace: this one, or that on line %d",
			Format(a.Target), set.replaces.Line()).Hint("edit the source instead"))
	case constant:
		set.replaces = a.At
		a.Value = &Const{typed: a.Target.typed, Value: set.value}
	default:
		b.requireUnset(a.Target)
	}
}

// requireUnset refuses a setting that the program overwrites before any use.
func (b *builder) requireUnset(target *Ref) {
	if set := b.settingOf(target); set != nil && !set.read && b.conditions == 0 {
		diag.Raise(diag.Errorf(target.At, "%s is computed here, so --set %[1]s would have no effect", Format(target)).
			Hint("set the values that it is computed from"))
	}
}

// read checks that --set stands in for each item of a read statement.
func (b *builder) read(s *parser.Transfer) {
	for _, item := range s.Items {
		if baseName(item) == "" {
			diag.Raise(diag.Errorf(item.Pos(), "distsim reads only variables and elements").Hint("name each item"))
		}
		v := b.use(baseName(item), item.Pos())
		if !slices.ContainsFunc(b.settings, func(set *setting) bool { return set.name == v.Name }) {
			b.missing = append(b.missing, reference(v.Var, item.Pos(), nil))
		}
	}
}

func (b *builder) finishSettings(directiveWords map[string]bool) {
	for _, set := range b.settings {
		if b.scope[set.name] == nil && !directiveWords[set.name] {
			diag.Raise(diag.Errorf(set.At, "the source never mentions %s", set.name).
				Hint("%s", diag.Suggest(set.name, b.namesBut(set.name), "set a name that the program uses")))
		}
		if s := b.symbol(set.name, set.At); s.Type.Base == 0 {
			s.Type = fortran.DefaultInteger
		}
	}
	// Directives may use names that no statement has.
	for _, v := range b.Vars {
		if b.scope[v.Name] != nil {
			b.use(v.Name, v.Pos)
		}
	}
}
