package optimal

import (
	"cmp"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/tree"
)

// Reference is a piece of the source that takes part in a conflict.
type Reference struct {
	Text string
	Pos  diag.Pos
}

// sourceStyle writes references as the source has them, without the names that inlining makes up.
func sourceStyle(program *tree.Program) tree.Style {
	names := map[string]string{}
	for _, v := range program.Vars {
		names[v.Name] = v.Label[strings.LastIndex(v.Label, ":")+1:]
	}
	return tree.Style{
		Name: func(name string) string { return cmp.Or(names[name], name) },
		Ref: func(ref *tree.Ref) string {
			if text := tree.AsWritten(ref); ref.Var.Rank() > 0 && text != tree.Format(ref) {
				return text
			}
			return ""
		},
	}
}

func (d *demands) referenceTo(ref *tree.Ref) Reference { return Reference{d.style.Format(ref), ref.At} }
