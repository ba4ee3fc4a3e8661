package parser

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

var (
	declareForm    = form{"directive", "processors p(4,4), or template t(0:n)"}
	distributeForm = form{"distribute directive", "distribute a(block,cyclic(2)) onto p"}
	alignForm      = form{"align directive", "align b(i,j) with a(j,i+1)"}
	combinedForm   = form{"directive", "template, distribute (block,*) onto p :: t(n,n)"}
)

// Directives that only advise a compiler, and change no mapping.
var advisoryKeywords = []string{"dynamic", "inherit", "sequence", "nosequence", "no", "shadow", "range"}

type declareSyntax struct {
	Entities []shapedSyntax `parser:"('processors' | 'template') @@ (',' @@)*"`
}

type distributeSyntax struct {
	Entities []shapedSyntax `parser:"'distribute' @@ (',' @@)*"`
	Onto     identifier     `parser:"('onto' @@)?"`
}

type alignSyntax struct {
	Entities []shapedSyntax `parser:"'align' @@ (',' @@)*"`
	Target   designator     `parser:"'with' @@"`
}

type attributeSyntax struct {
	Keyword identifier `parser:"@@"`
	List    []argument `parser:"('(' @@ (',' @@)* ')')?"`
	Onto    identifier `parser:"('onto' @@)?"`
	Target  designator `parser:"('with' @@)?"`
}

type combinedSyntax struct {
	Attributes []attributeSyntax `parser:"@@ (',' @@)*"`
	Entities   []shapedSyntax    `parser:"'::' @@ (',' @@)*"`
}

// withoutAssertions drops the stars of "distribute a *(block) onto *p" and "with *t".
// They assert what distsim finds out for itself.
func withoutAssertions(tokens []lexer.Token) []lexer.Token {
	for i := 1; i+1 < len(tokens); i = skipBrackets(tokens, i+1) {
		if tokens[i].Value == "*" && (tokens[i+1].Value == "(" || isName(&tokens[i+1]) && tokens[i+1].Value != "onto") {
			tokens = slices.Delete(tokens, i, i+1)
			i--
		}
	}
	return tokens
}

// hpfStatement parses the statement form of a mapping directive.
func (r *reader) hpfStatement(tokens []lexer.Token) (directives []Directive) {
	switch keyword := tokens[0].Value; keyword {
	case "distribute":
		if len(tokens) > 3 && tokens[2].Value == "*" && (tokens[3].EOF() || tokens[3].Value == "onto") {
			return []Directive{&Advice{r.node(tokens[0]), "inherit"}} // the dummy stays as its argument is
		}
		syntax := parse[distributeSyntax](r, distributeForm, tokens)
		for _, e := range entitiesOf(syntax.Entities) {
			directives = append(directives, &Distribute{e.Name.Node, e.Name, e.Shape, nameOf(syntax.Onto)})
		}
	case "align":
		syntax := parse[alignSyntax](r, alignForm, tokens)
		entities := entitiesOf(syntax.Entities)
		for _, e := range entities {
			directives = append(directives, align(e.Name, e.Shape, replicatedFor(e, entities, syntax.Target)))
		}
	default:
		for _, e := range entitiesOf(parse[declareSyntax](r, declareForm, tokens).Entities) {
			directives = append(directives, &Declare{e.Name.Node, e, keyword == "template"})
		}
	}
	return directives
}

// replicatedFor puts a star where the target has an align dummy that only the other alignees have.
func replicatedFor(alignee Entity, all []Entity, target Expr) Expr {
	has := func(e Entity, dummy *Name) bool {
		return slices.ContainsFunc(e.Shape, func(source Expr) bool { return Format(source, nil) == dummy.Text })
	}
	name, subscripts := nameAndArgs(target)
	own := &Apply{Node: Node{target.Pos()}, Name: name, Args: slices.Clone(subscripts)}
	for dim, subscript := range subscripts {
		Rewrite(subscript, func(dummy *Name) Expr {
			if !has(alignee, dummy) && slices.ContainsFunc(all, func(e Entity) bool { return has(e, dummy) }) {
				own.Args[dim] = &Star{dummy.Node}
			}
			return dummy
		})
	}
	return own
}

func align(alignee *Name, sources []Expr, target Expr) Directive {
	name, subscripts := nameAndArgs(target)
	return &Align{alignee.Node, alignee, sources, &Name{Node{target.Pos()}, name}, subscripts}
}

// hpfCombined parses attributes :: entities.
func (r *reader) hpfCombined(tokens []lexer.Token) (directives []Directive) {
	syntax := parse[combinedSyntax](r, combinedForm, tokens)
	declares := slices.ContainsFunc(syntax.Attributes, func(a attributeSyntax) bool {
		return nameOf(a.Keyword).Text == "template" || nameOf(a.Keyword).Text == "processors"
	})
	for _, e := range entitiesOf(syntax.Entities) {
		if only := &syntax.Attributes[0]; e.Shape != nil && len(syntax.Attributes) == 1 && only.Target != nil && only.List == nil {
			directives = append(directives, align(e.Name, e.Shape, only.Target))
			continue
		}
		if e.Shape != nil && !declares {
			diag.Raise(diag.Errorf(e.Name.At, "only a template or a processor arrangement takes a shape here").Hint("write just %s", e.Name.Text))
		}
		for _, attribute := range syntax.Attributes {
			if keyword := nameOf(attribute.Keyword).Text; e.Shape == nil && slices.Contains([]string{"dimension", "template", "processors"}, keyword) {
				e.Shape = expressions(attribute.List)
			}
		}
		for _, attribute := range syntax.Attributes {
			if d := attribute.apply(e); d != nil {
				directives = append(directives, d)
			}
		}
	}
	return directives
}

func (a *attributeSyntax) apply(e Entity) Directive {
	keyword := nameOf(a.Keyword)
	if a.Onto != nil && keyword.Text != "distribute" || (a.Target != nil) != (keyword.Text == "align") {
		diag.Raise(diag.Errorf(keyword.At, "onto goes with distribute, and align needs with").Hint("write it like this: %s", alignForm.example))
	}
	switch keyword.Text {
	case "dimension":
		return nil
	case "processors", "template":
		return &Declare{e.Name.Node, e, keyword.Text == "template"}
	case "distribute":
		return &Distribute{e.Name.Node, e.Name, expressions(a.List), nameOf(a.Onto)}
	case "align":
		return align(e.Name, expressions(a.List), a.Target)
	}
	return advice(keyword)
}

// advice accepts a directive that changes no mapping, and refuses any other.
func advice(keyword *Name) Directive {
	switch {
	case slices.Contains([]string{"on", "resident", "task_region", "dimension"}, keyword.Text):
		diag.Raise(diag.Errorf(keyword.At, "distsim does not simulate the %s directive", keyword.Text).
			Hint("remove it, and give each template its shape where it is declared"))
	case !slices.Contains(advisoryKeywords, keyword.Text):
		diag.Raise(diag.Errorf(keyword.At, "no directive starts with %s", keyword.Text).
			Hint("%s", diag.Suggest(keyword.Text, mappingKeywords, "the directives are "+diag.Series(mappingKeywords))))
	}
	if keyword.Text == "no" {
		return &Advice{keyword.Node, "no sequence"}
	}
	return &Advice{keyword.Node, keyword.Text}
}
