package parser

import (
	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

var (
	decomposeForm      = form{"decompose directive", "decompose a(8,8), b(8,8) into mask(1,8)"}
	distributeMaskForm = form{"distribute directive", "distribute mask(i,j) = j"}
)

type shapedSyntax struct {
	Name  identifier `parser:"@@"`
	Shape []argument `parser:"('(' @@ (',' @@)* ')')?"`
}

func (s shapedSyntax) entity() Entity {
	return Entity{Name: nameOf(s.Name), Shape: expressions(s.Shape)}
}

func entitiesOf(list []shapedSyntax) []Entity {
	entities := make([]Entity, len(list))
	for i, item := range list {
		entities[i] = item.entity()
	}
	return entities
}

type decomposeSyntax struct {
	Arrays []shapedSyntax `parser:"'decompose' @@ (',' @@)*"`
	Mask   shapedSyntax   `parser:"'into' @@"`
}

type distributeMaskSyntax struct {
	Mask        identifier   `parser:"'distribute' @@"`
	Coordinates []identifier `parser:"'(' @@ (',' @@)* ')'"`
	Processor   Expr         `parser:"'=' @@"`
}

// directives parses one directive statement.
func (r *reader) directives(tokens []lexer.Token) []Directive {
	at := r.node(tokens[0])
	switch tokens[0].Value {
	case "decompose":
		syntax := parse[decomposeSyntax](r, decomposeForm, tokens)
		return []Directive{&Decompose{at, entitiesOf(syntax.Arrays), syntax.Mask.entity()}}
	case "distribute":
		syntax := parse[distributeMaskSyntax](r, distributeMaskForm, tokens)
		return []Directive{&DistributeMask{at, nameOf(syntax.Mask), namesOf(syntax.Coordinates), syntax.Processor}}
	}
	diag.Raise(diag.Errorf(at.At, "no directive starts with %s", tokens[0].Value).
		Hint("%s", diag.Suggest(tokens[0].Value, directiveKeywords, "use decompose and distribute")))
	return nil
}

var directiveKeywords = []string{"decompose", "distribute"}
