package ir

import (
	"distsim/parser"
)

// arraysOf points at the names of the arrays in an HPF directive or a shorthand, the one that it maps first.
func arraysOf(d parser.Directive) []**parser.Name {
	switch d := d.(type) {
	case *parser.Distribute:
		if d.Distributee != nil {
			return []**parser.Name{&d.Distributee}
		}
	case *parser.Align:
		return []**parser.Name{&d.Alignee, &d.Target}
	case *parser.MaskShorthand:
		return []**parser.Name{&d.Array}
	}
	return nil
}

// Expand repeats a directive for each shape that its array is made in.
func (p *Program) Expand(directives []parser.Directive) (expanded []parser.Directive) {
	for _, d := range directives {
		names := arraysOf(d)
		if names == nil || len(p.names[(*names[0]).Text]) < 2 {
			expanded = append(expanded, d)
			continue
		}
		for variant := range p.names[(*names[0]).Text] {
			twin := copyOf(d)
			for _, name := range arraysOf(twin) {
				if variants := p.names[(*name).Text]; len(variants) > 1 {
					*name = &parser.Name{Node: (*name).Node, Text: variants[min(variant, len(variants)-1)].Name}
				}
			}
			expanded = append(expanded, twin)
		}
	}
	return expanded
}

func copyOf(d parser.Directive) parser.Directive {
	switch d := d.(type) {
	case *parser.Distribute:
		return new(*d)
	case *parser.Align:
		return new(*d)
	case *parser.MaskShorthand:
		return new(*d)
	}
	return d
}
