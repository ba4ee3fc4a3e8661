package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/parser"
)

// namer hands out names that no other has.
type namer struct {
	taken map[string]bool
	last  map[string]int // the latest number after each stem
}

func (n namer) fresh(stem string) string {
	name := stem
	for n.taken[name] {
		n.last[stem]++
		name = fmt.Sprint(stem, "_", n.last[stem]+1)
	}
	n.taken[name] = true
	return name
}

// nameVariables gives each variable a name of its own, and lets [Program.Lookup] find it.
func (b *builder) nameVariables() {
	b.names = map[string][]*Var{}
	plain := func(name string, vars []*Var) {
		if b.names[name] == nil && len(vars) > 0 {
			b.names[name] = vars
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
	slices.SortStableFunc(ordered, func(x, y *Var) int { return cmp.Compare(x.standing, y.standing) })
	variants := map[string][]*Var{}
	for _, v := range ordered {
		if v.standing <= global {
			if twins := variants[v.Name]; twins == nil || twins[0].Pos == v.Pos {
				variants[v.Name] = append(twins, v)
			}
		}
	}
	for name, vars := range variants {
		plain(name, vars)
	}
	b.namer = namer{map[string]bool{}, map[string]int{}}
	for name := range b.names {
		b.taken[name] = true
	}
	for _, v := range ordered {
		if meant := b.names[v.Name]; len(meant) != 1 || meant[0] != v {
			v.Name = b.fresh(b.stem(v))
			b.names[v.Name] = []*Var{v}
		}
	}
}

func (b *builder) stem(v *Var) string {
	const longest = 50
	stem := v.Name
	if v.standing == local && (v.Rank() > 0 || b.taken[v.Name]) || v.standing == hidden && v.Rank() == 0 && b.entry.unit.Words[stem] {
		stem = strings.TrimPrefix(strings.ReplaceAll(cmp.Or(v.Label, v.Name), ":", "_"), "_")
	}
	return stem[:min(len(stem), longest)]
}

func (b *builder) nameLoops() {
	Inspect(b.Body, func(s Stmt) {
		if loop, ok := s.(*Do); ok && loop.Name != "" {
			loop.Name = b.fresh(loop.Name)
		}
	})
}

// names tests whether a directive is about the array with that label.
func names(label string) func(parser.Directive) bool {
	return func(d parser.Directive) bool {
		if decompose, ok := d.(*parser.Decompose); ok {
			return slices.ContainsFunc(decompose.Arrays, func(e parser.Entity) bool { return e.Name.Text == label })
		}
		return slices.ContainsFunc(arraysOf(d), func(name **parser.Name) bool { return (*name).Text == label })
	}
}

func at(place diag.Pos) func(parser.Stmt) bool {
	return func(s parser.Stmt) bool { return s.Pos() == place }
}
