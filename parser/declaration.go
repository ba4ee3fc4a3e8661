package parser

import "distsim/internal/diag"

var (
	declarationForm = form{"declaration", "real(8) :: a(n, 0:n), x = 1.0"}
	dimensionForm   = form{"dimension statement", "dimension a(n, n)"}
	parameterForm   = form{"parameter statement", "parameter (n = 8)"}
	implicitForm    = form{"implicit statement", "implicit none, or implicit real*8 (a-h, o-z)"}
	useForm         = form{"use statement", "use iso_fortran_env, only: real64"}
)

type entitySyntax struct {
	Name  identifier `parser:"@@"`
	Shape []argument `parser:"('(' @@ (',' @@)* ')')?"`
	Init  Expr       `parser:"('=' @@)?"`
}

func (e *entitySyntax) entity() Entity { return Entity{nameOf(e.Name), expressions(e.Shape), e.Init} }

type entityListSyntax struct {
	Entities []entitySyntax `parser:"'::'? @@ (',' @@)*"`
}

func (l *entityListSyntax) entities() []Entity {
	entities := make([]Entity, len(l.Entities))
	for i := range l.Entities {
		entities[i] = l.Entities[i].entity()
	}
	return entities
}

type declarationSyntax struct {
	Kind       argument         `parser:"('(' @@ ')' | '*' @@)?"`
	Attributes []designator     `parser:"(',' @@)*"`
	List       entityListSyntax `parser:"@@"`
}

func (r *reader) declaration(s statement) Stmt {
	syntax := parse[declarationSyntax](r, declarationForm, s.rest)
	d := &Declaration{Node: s.Node, Type: typeSpec(s.Node, s.keyword, syntax.Kind), Entities: syntax.List.entities()}
	for _, attribute := range syntax.Attributes {
		switch name, args := nameAndArgs(attribute); name {
		case "parameter":
			d.Parameter = true
		case "save", "target", "volatile": // these change nothing in a main program
		case "dimension":
			for i := range d.Entities {
				if d.Entities[i].Shape == nil {
					d.Entities[i].Shape = args
				}
			}
		default:
			diag.Raise(diag.Errorf(attribute.Pos(), "distsim does not read the %s attribute", name).
				Hint("declare the variable with fixed bounds and no attribute"))
		}
	}
	return d
}

func nameAndArgs(e Expr) (string, []Expr) {
	if apply, ok := e.(*Apply); ok {
		return apply.Name, apply.Args
	}
	return nameOf(e).Text, nil
}

func typeSpec(at Node, base string, kind Expr) *TypeSpec {
	if keyword, ok := kind.(*Keyword); ok && keyword.Name == "kind" {
		kind = keyword.Value
	}
	return &TypeSpec{at, base, kind}
}

func (r *reader) dimension(s statement) Stmt {
	return &Declaration{Node: s.Node, Entities: parse[entityListSyntax](r, dimensionForm, s.rest).entities()}
}

type parameterSyntax struct {
	List entityListSyntax `parser:"'(' @@ ')'"`
}

func (r *reader) parameter(s statement) Stmt {
	syntax := parse[parameterSyntax](r, parameterForm, s.rest)
	return &Declaration{Node: s.Node, Parameter: true, Entities: syntax.List.entities()}
}

type implicitSyntax struct {
	Rules []implicitRuleSyntax `parser:"'none' ('(' (Name (',' Name)*)? ')')? | @@ (',' @@)*"`
}

// Only a second list in parentheses shows that the first was a kind.
type implicitRuleSyntax struct {
	Base    string     `parser:"@('integer' | 'real' | 'logical' | 'doubleprecision' | 'double' 'precision')"`
	Size    Expr       `parser:"('*' @@)?"`
	First   []argument `parser:"'(' @@ (',' @@)* ')'"`
	Letters []argument `parser:"('(' @@ (',' @@)* ')')?"`
}

func (r *reader) implicit(s statement) Stmt {
	implicit := &Implicit{Node: s.Node}
	for _, rule := range parse[implicitSyntax](r, implicitForm, s.rest).Rules {
		kind, letters := rule.Size, rule.First
		if rule.Letters != nil {
			kind, letters = rule.First[0], rule.Letters
		}
		for _, item := range letters {
			from, to := Expr(item), Expr(item)
			if dash, ok := item.(*Binary); ok && dash.Op == "-" {
				from, to = dash.X, dash.Y
			}
			implicit.Rules = append(implicit.Rules, ImplicitRule{typeSpec(s.Node, keywords[rule.Base], kind), letter(from), letter(to)})
		}
	}
	return implicit
}

func letter(e Expr) byte {
	name, ok := e.(*Name)
	if !ok || len(name.Text) != 1 {
		diag.Raise(diag.Errorf(e.Pos(), "expected a letter or a range of letters").Hint("write it like this: %s", implicitForm.example))
	}
	return name.Text[0]
}

type useSyntax struct {
	Module identifier `parser:"(',' 'intrinsic')? '::'? @@"`
	Only   bool       `parser:"(',' (@'only' ':')?"`
	Items  []struct {
		Local  identifier `parser:"@@"`
		Remote identifier `parser:"('=>' @@)?"`
	} `parser:"@@ (',' @@)*)?"`
}

func (r *reader) use(s statement) Stmt {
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
