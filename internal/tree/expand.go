package tree

import (
	"distsim/internal/syntax"
)

// ArraysOf points at the names of the arrays in an HPF directive or a shorthand, the one that it maps first.
func ArraysOf(d syntax.Directive) []**syntax.Name {
	switch d := d.(type) {
	case *syntax.Distribute:
		if d.Distributee != nil {
			return []**syntax.Name{&d.Distributee}
		}
	case *syntax.Align:
		return []**syntax.Name{&d.Alignee, &d.Target}
	case *syntax.MaskShorthand:
		return []**syntax.Name{&d.Array}
	}
	return nil
}

// Expand repeats a directive for each shape that its array is made in.
func (p *Program) Expand(directives []syntax.Directive) (expanded []syntax.Directive) {
	for _, d := range directives {
		names := ArraysOf(d)
		if names == nil || len(p.Names[(*names[0]).Text]) < 2 {
			expanded = append(expanded, d)
			continue
		}
		for variant := range p.Names[(*names[0]).Text] {
			twin := copyOf(d)
			for _, name := range ArraysOf(twin) {
				if variants := p.Names[(*name).Text]; len(variants) > 1 {
					*name = &syntax.Name{Node: (*name).Node, Text: variants[min(variant, len(variants)-1)].Name}
				}
			}
			expanded = append(expanded, twin)
		}
	}
	return expanded
}

func copyOf(d syntax.Directive) syntax.Directive {
	switch d := d.(type) {
	case *syntax.Distribute:
		return new(*d)
	case *syntax.Align:
		return new(*d)
	case *syntax.MaskShorthand:
		return new(*d)
	}
	return d
}
