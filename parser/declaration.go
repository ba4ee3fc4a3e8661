package parser

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

var (
	declarationForm = form{"declaration", "real(8) :: a(n, 0:n), x = 1.0"}
	parameterForm   = form{"parameter statement", "parameter (n = 8)"}
	implicitForm    = form{"implicit statement", "implicit none, or implicit real*8 (a-h, o-z)"}
	useForm         = form{"use statement", "use iso_fortran_env, only: real64"}
)

var (
	typeKeywords      = strings.Split("integer,real,logical,complex,character,double precision,double complex,type,class,procedure", ",")
	attributeKeywords = strings.Fields("dimension allocatable optional external intrinsic save private public protected pointer target intent value volatile contiguous")
)

// specification parses a statement that is not executed.
func (b *builder) specification(s statement, tokens []lexer.Token) []Stmt {
	switch s.keyword {
	case "use":
		return []Stmt{b.use(s)}
	case "implicit":
		return []Stmt{b.implicit(s)}
	case "parameter":
		return []Stmt{&Declaration{s.Node, nil, []string{s.keyword}, parse[parameterSyntax](b.reader, parameterForm, s.rest).List.entities()}}
	case "common":
		return b.common(s)
	case "data":
		return b.data(s)
	case "equivalence", "namelist":
		return []Stmt{b.associated(s)}
	case "import":
		return nil
	case "entry":
		b.unit.Entries = append(b.unit.Entries, &Name{s.Node, s.rest[0].Value})
		return nil
	}
	switch {
	case s.keyword == "type" && s.rest[0].Value != "(":
		b.unit.inType = true
		return nil
	case slices.Contains(typeKeywords, s.keyword):
		return b.declaration(s, tokens)
	case slices.Contains(attributeKeywords, s.keyword):
		return b.attributeStatement(s)
	}
	b.derailed = true
	diag.Raise(diag.Errorf(s.At, "distsim does not read this %s statement", s.keyword).Hint("check where it stands, or start past it with --entry"))
	return nil
}

// typeSpec = base [ "*" size | "(" arguments ")" ]
//
// It returns nil, and takes no token, if no type comes next.
func (p *exprParser) typeSpec() *TypeSpec {
	spec := p.baseType()
	switch {
	case spec == nil:
	case p.accept("*"):
		spec.setSize(p.size())
	case p.accept("("):
		spec.setParameters(p.list(p.argument, ")"))
	}
	return spec
}

func (p *exprParser) baseType() *TypeSpec {
	ahead := *p.tokens
	word := ahead.Next().Value
	if word == "double" {
		word += ahead.Next().Value
	}
	if !slices.Contains(typeKeywords, keywords[word]) {
		return nil
	}
	spec := &TypeSpec{Node: p.here(), Base: keywords[word]}
	*p.tokens = ahead
	return spec
}

func (t *TypeSpec) setSize(size Expr) {
	if t.Base == "character" {
		t.Length = size
	} else {
		t.Bytes = size
	}
}

func (t *TypeSpec) setParameters(list []Expr) {
	for i, value := range list {
		isLength := t.Base == "character" && i == 0
		if keyword, ok := value.(*Keyword); ok {
			value, isLength = keyword.Value, keyword.Name == "len"
		}
		if isLength {
			t.Length = value
		} else {
			t.Kind = value
		}
	}
}

// size = integer | "(" ( expression | "*" ) ")"
func (p *exprParser) size() Expr {
	if !p.accept("(") {
		return p.primary()
	}
	size := p.subscript()
	p.expect(")")
	return size
}

type entitySyntax struct {
	Name   identifier    `parser:"@@"`
	Shape  []argument    `parser:"('(' @@ (',' @@)* ')')?"`
	Length size          `parser:"('*' @@)?"`
	Init   Expr          `parser:"(('=' | '=>') @@"`
	Data   []datumSyntax `parser:"| '/' @@ (',' @@)* '/')?"`
}

type entityListSyntax struct {
	Entities []entitySyntax `parser:"'::'? @@ (',' @@)*"`
}

func (l *entityListSyntax) entities() []Entity {
	entities := make([]Entity, len(l.Entities))
	for i, e := range l.Entities {
		entities[i] = Entity{nameOf(e.Name), expressions(e.Shape), e.Length, e.Init}
	}
	return entities
}

type declarationSyntax struct {
	Attributes []designator     `parser:"(',' @@)*"`
	List       entityListSyntax `parser:"@@"`
}

func (r *reader) declaration(s statement, tokens []lexer.Token) []Stmt {
	d := &Declaration{Node: s.Node}
	tokens = r.lead(declarationForm, tokens, func(p *exprParser) { d.Type = p.typeSpec() })
	if tokens[0].Value == "," && !outsideBrackets(tokens, "::") {
		tokens = tokens[1:] // character*8, name
	}
	// The blank in "intent(in out)" would need a grammar of its own.
	for i := 2; i+1 < len(tokens); i++ {
		if tokens[i-2].Value == "intent" && tokens[i].Value == "in" && tokens[i+1].Value == "out" {
			tokens = slices.Delete(tokens, i, i+1)
		}
	}
	syntax := parse[declarationSyntax](r, declarationForm, tokens)
	d.Entities = syntax.List.entities()
	for _, attribute := range syntax.Attributes {
		d.addAttribute(attribute)
	}
	statements := []Stmt{d}
	for i, entity := range syntax.List.Entities {
		if entity.Data != nil {
			statements = append(statements, &Data{s.Node, []Expr{d.Entities[i].Name}, dataOf(entity.Data)})
		}
	}
	return statements
}

func (d *Declaration) addAttribute(attribute Expr) {
	name, args := nameAndArgs(attribute)
	if known := append([]string{"parameter", "bind", "asynchronous"}, attributeKeywords...); !slices.Contains(known, name) {
		diag.Raise(diag.Errorf(attribute.Pos(), "there is no attribute called %s", name).Hint("%s", diag.Suggest(name, known, "remove it")))
	}
	if name == "intent" {
		name = Format(attribute, nil)
	}
	d.Attributes = append(d.Attributes, name)
	for i := range d.Entities {
		if name == "dimension" && d.Entities[i].Shape == nil {
			d.Entities[i].Shape = args
		}
	}
}

func nameAndArgs(e Expr) (string, []Expr) {
	switch e := e.(type) {
	case *Apply:
		return e.Name, e.Args
	case *Name:
		return e.Text, nil
	}
	return "", nil
}

func (r *reader) attributeStatement(s statement) []Stmt {
	d, tokens := &Declaration{Node: s.Node, Attributes: []string{s.keyword}}, s.rest
	switch {
	case s.keyword == "intent":
		return nil // every argument may change
	case s.keyword == "save":
		for i := 0; !tokens[i].EOF(); i++ {
			if isName(&tokens[i]) && tokens[i+1].Value != "/" { // a common block is kept in any case
				d.Entities = append(d.Entities, Entity{Name: &Name{r.node(tokens[i]), tokens[i].Value}})
			}
		}
	case tokens[0].EOF():
	case s.keyword == "public" || s.keyword == "private":
		for i := 0; !tokens[i].EOF(); i = skipBrackets(tokens, i+1) {
			if isName(&tokens[i]) {
				d.Entities = append(d.Entities, Entity{Name: &Name{r.node(tokens[i]), tokens[i].Value}})
			}
		}
	default:
		d.Entities = parse[entityListSyntax](r, form{s.keyword + " statement", s.keyword + " a(n, n)"}, tokens).entities()
	}
	return []Stmt{d}
}

type parameterSyntax struct {
	List entityListSyntax `parser:"'(' @@ ')'"`
}

// implicit = "none" [ list ] | type letters { "," type letters }
func (r *reader) implicit(s statement) Stmt {
	implicit := &Implicit{Node: s.Node}
	if s.rest[0].Value == "none" {
		return implicit
	}
	rest := r.lead(implicitForm, s.rest, func(p *exprParser) {
		for more := true; more; more = p.accept(",") {
			implicit.Rules = append(implicit.Rules, p.implicitRules()...)
		}
	})
	if !rest[0].EOF() {
		r.unexpected(&rest[0], "")
	}
	return implicit
}

func (p *exprParser) implicitRules() (rules []ImplicitRule) {
	spec := p.baseType()
	if spec == nil {
		p.unexpected(p.tokens.Peek(), "a type")
	}
	if p.accept("*") {
		spec.setSize(p.size())
	}
	p.expect("(")
	letters := p.list(p.argument, ")")
	// Only a second list shows that the first was a kind.
	if p.accept("(") {
		spec.setParameters(letters)
		letters = p.list(p.argument, ")")
	}
	for _, item := range letters {
		from, to := item, item
		if dash, ok := item.(*Binary); ok && dash.Op == "-" {
			from, to = dash.X, dash.Y
		}
		rules = append(rules, ImplicitRule{spec, letter(from), letter(to)})
	}
	return rules
}

func letter(e Expr) byte {
	name, ok := e.(*Name)
	if !ok || len(name.Text) != 1 {
		diag.Raise(diag.Errorf(e.Pos(), "expected a letter or a range of letters").Hint("write it like this: %s", implicitForm.example))
	}
	return name.Text[0]
}

type useSyntax struct {
	Module identifier `parser:"(',' ('intrinsic' | 'non_intrinsic'))? '::'? @@"`
	Only   bool       `parser:"(',' (@'only' ':')?"`
	Items  []struct {
		Local  identifier `parser:"@@"`
		Remote identifier `parser:"('=>' @@)?"`
	} `parser:"(@@ (',' @@)*)?)?"`
}

func (r *reader) use(s statement) Stmt {
	// Of operator(+) and the like, only the word stays.
	for i := 0; i < len(s.rest); i++ {
		s.rest = slices.Delete(s.rest, i, skipBrackets(s.rest, i))
	}
	syntax := parse[useSyntax](r, useForm, s.rest)
	use := &Use{Node: s.Node, Module: nameOf(syntax.Module), Only: syntax.Only}
	for _, item := range syntax.Items {
		if local := nameOf(item.Local); item.Remote != nil {
			use.Items = append(use.Items, &Keyword{local.Node, local.Text, item.Remote})
		} else {
			use.Items = append(use.Items, local)
		}
	}
	return use
}
