package ir

import (
	"cmp"
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/syntax"
	"distsim/internal/tree"
)

// nameVariables gives each variable a name of its own, and lets [Program.Lookup] find it.
func (b *builder) nameVariables() {
	b.Names = map[string][]*tree.Var{}
	plain := func(name string, vars []*tree.Var) {
		if b.Names[name] == nil && len(vars) > 0 {
			b.Names[name] = vars
		}
	}
	for label, vars := range b.labels {
		plain(label, vars)
	}
	for name, sym := range b.entry.symbols {
		if sym != nil && sym.procedure == nil {
			plain(name, b.labels[sym.qualified()])
		}
	}
	ordered := slices.Clone(b.Vars)
	slices.SortStableFunc(ordered, func(x, y *tree.Var) int { return cmp.Compare(x.Standing, y.Standing) })
	variants := map[string][]*tree.Var{}
	for _, v := range ordered {
		if v.Standing <= tree.Global {
			if twins := variants[v.Name]; twins == nil || twins[0].Pos == v.Pos {
				variants[v.Name] = append(twins, v)
			}
		}
	}
	for name, vars := range variants {
		plain(name, vars)
	}
	b.Namer = tree.NewNamer()
	for name := range b.Names {
		b.Taken[name] = true
	}
	for _, v := range ordered {
		if meant := b.Names[v.Name]; len(meant) != 1 || meant[0] != v {
			v.Name = b.Fresh(b.stem(v))
			b.Names[v.Name] = []*tree.Var{v}
		}
	}
}

func (b *builder) stem(v *tree.Var) string {
	const longest = 50
	stem := v.Name
	if v.Standing == tree.Local && (v.Rank() > 0 || b.Taken[v.Name]) || v.Standing == tree.Hidden && v.Rank() == 0 && b.entry.unit.Words[stem] {
		stem = strings.TrimPrefix(strings.ReplaceAll(cmp.Or(v.Label, v.Name), ":", "_"), "_")
	}
	return stem[:min(len(stem), longest)]
}

func (b *builder) nameLoops() {
	tree.Inspect(b.Body, func(s tree.Stmt) {
		if loop, ok := s.(*tree.Do); ok && loop.Name != "" {
			loop.Name = b.Fresh(loop.Name)
		}
	})
}

// names tests whether a directive is about the array with that label.
func names(label string) func(syntax.Directive) bool {
	return func(d syntax.Directive) bool {
		if decompose, ok := d.(*syntax.Decompose); ok {
			return slices.ContainsFunc(decompose.Arrays, func(e syntax.Entity) bool { return e.Name.Text == label })
		}
		return slices.ContainsFunc(tree.ArraysOf(d), func(name **syntax.Name) bool { return (*name).Text == label })
	}
}

func at(place diag.Pos) func(syntax.Stmt) bool {
	return func(s syntax.Stmt) bool { return s.Pos() == place }
}
