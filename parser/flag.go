package parser

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

var (
	shorthandForm = form{"layout", "a(1,8)=j b(8,1)=i"}
	settingForm   = form{"setting", "--set n=1024"}
)

// ParseLayout reads layout text: directives, with or without a sentinel, and
// shorthands.
func ParseLayout(file *diag.File) (directives []Directive, err error) {
	r := newReader(file)
	err = diag.Catch(func() {
		for l := range freeFormLines(file) {
			tokens := tokenize(file, l)
			if l.directive || slices.Contains(directiveKeywords, tokens[0].Value) || isName(&tokens[0]) && isName(&tokens[1]) {
				directives = append(directives, r.directives(tokens)...)
			} else {
				directives = append(directives, r.shorthands(tokens)...)
			}
		}
	})
	return directives, err
}

type shorthandsSyntax struct {
	Items []struct {
		Array     identifier `parser:"@@"`
		Extents   []Expr     `parser:"'(' @@ (',' @@)* ')'"`
		Processor Expr       `parser:"'=' @@ ','?"`
	} `parser:"@@+"`
}

func (r *reader) shorthands(tokens []lexer.Token) []Directive {
	var directives []Directive
	for _, item := range parse[shorthandsSyntax](r, shorthandForm, tokens).Items {
		array := nameOf(item.Array)
		directives = append(directives, &MaskShorthand{array.Node, array, item.Extents, item.Processor})
	}
	return directives
}

type settingsSyntax struct {
	Items []assignSyntax `parser:"@@ (',' @@)*"`
}

// ParseSettings reads the value of --set: assignments, with commas between them.
func ParseSettings(file *diag.File) (settings []*Assign, err error) {
	r := newReader(file)
	err = diag.Catch(func() {
		for l := range freeFormLines(file) {
			for _, item := range parse[settingsSyntax](r, settingForm, tokenize(file, l)).Items {
				settings = append(settings, &Assign{Node{item.Target.Pos()}, item.Target, item.Value})
			}
		}
		if settings == nil {
			diag.Raise(diag.Errorf(file.At(0), "this setting is empty").Hint("write it like this: %s", settingForm.example))
		}
	})
	return settings, err
}
