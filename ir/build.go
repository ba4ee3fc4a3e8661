package ir

import (
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/fortran"
	"distsim/parser"
)

// Options are the user's choices that shape the program.
type Options struct {
	Settings        []*parser.Assign // from --set
	SkipOutOfBounds bool
	Processors      int // answers number_of_processors()
}

// symbol is a variable, and what lowering has learnt about it so far.
type symbol struct {
	*Var
	typed   bool // by a declaration
	used    bool
	known   *fortran.Value // its value from here on
	indexes *Do            // the open loop that it counts
}

type builder struct {
	*Program
	implicit    [26]fortran.Type // the zero type where "implicit none" holds
	processors  int
	assignments map[string]int
	settings    []*setting
	errors      diag.List
	missing     []*Ref

	loop        *Do
	loopNames   map[string]*Do
	conditions  int             // how many enclose the statement being lowered
	flops       int64           // in the expression being lowered
	definitions map[string]Expr // what integer temporaries stand for here
	context     context
}

// context is what the expression being lowered may contain.
type context struct {
	constant  bool      // only constants
	widen     bool      // real literals are in double precision
	axes      []axis    // of the array assignment whose elements it is about
	directive *Bindings // the scope is shared, and must not change
}

// Build checks a program and lowers it.
func Build(source *parser.Program, options Options) (*Program, error) {
	b := &builder{
		Program:     &Program{Name: source.Name, Directives: source.Directives, scope: map[string]*symbol{}},
		assignments: map[string]int{}, definitions: map[string]Expr{}, loopNames: map[string]*Do{}, processors: options.Processors,
	}
	for letter := range b.implicit {
		b.implicit[letter] = fortran.DefaultReal
		if 'i' <= 'a'+letter && 'a'+letter <= 'n' {
			b.implicit[letter] = fortran.DefaultInteger
		}
	}
	eachAssigned(source.Body, func(name string) { b.assignments[name]++ })
	b.addSettings(options.Settings)
	b.Body = b.block(source.Body)
	if len(b.errors) == 0 {
		b.errors.Try(func() { b.finishSettings(source.DirectiveWords) })
		b.missing = append(b.missing, b.findSlice()...)
	}
	// Stand-ins for missing values may have caused the later errors.
	if len(b.missing) > 0 && (len(b.errors) == 0 || b.missing[0].At.Offset <= b.errors[0].Pos.Offset) {
		return nil, MissingValues(b.missing...)
	}
	if err := b.errors.Err(); err != nil {
		return nil, err
	}
	b.addFormulas(options.SkipOutOfBounds)
	return b.Program, nil
}

// MissingValues reports scalars that steer control and have no value.
func MissingValues(refs ...*Ref) *diag.Error {
	var names, flags []string
	for _, ref := range refs {
		if !slices.Contains(names, ref.Var.Name) {
			names = append(names, ref.Var.Name)
			flags = append(flags, "--set "+ref.Var.Name+"=VALUE")
		}
	}
	problem := "has no value, and the run depends on it"
	if len(names) > 1 {
		problem = "have no values, and the run depends on them"
	}
	return diag.Errorf(refs[0].At, "%s %s", diag.Series(names), problem).Hint("add %s", strings.Join(flags, " "))
}

// baseName is the variable that a designator names, or "".
func baseName(designator parser.Expr) string {
	switch e := designator.(type) {
	case *parser.Name:
		return e.Text
	case *parser.Apply:
		return e.Name
	}
	return ""
}

func (b *builder) newVar(name string, at diag.Pos, t fortran.Type) *Var {
	v := &Var{ID: len(b.Vars), Name: name, Pos: at, Type: t}
	b.Vars = append(b.Vars, v)
	return v
}

// symbol finds a name, and enters it if it is new.
func (b *builder) symbol(name string, at diag.Pos) *symbol {
	s := b.scope[name]
	if s == nil {
		s = &symbol{Var: b.newVar(name, at, b.implicit[name[0]-'a'])}
		b.scope[name] = s
	}
	return s
}

// use finds a name for an expression. Its declaration is complete from then on.
func (b *builder) use(name string, at diag.Pos) *symbol {
	if b.context.directive != nil {
		return b.directiveSymbol(name, at)
	}
	s := b.symbol(name, at)
	if s.used {
		return s
	}
	s.used = true
	if s.Type.Base == 0 {
		s.Type = fortran.DefaultInteger // so that it is reported once
		diag.Raise(diag.Errorf(at, "%s has no type, and the program says implicit none", name).
			Hint("%s", diag.Suggest(name, b.namesBut(name), "declare it")))
	}
	b.applySettings(s)
	if s.Rank() == 0 && len(s.Init) == 1 && b.assignments[name] == 0 {
		s.known = &s.Init[0]
	}
	return s
}

func (p *Program) namesBut(name string) []string {
	var names []string
	for _, v := range p.Vars {
		if v.Name != name {
			names = append(names, v.Name)
		}
	}
	return names
}

// within lowers in another context.
func (b *builder) within(c context, lower func()) {
	outer, flops := b.context, b.flops
	defer func() { b.context, b.flops = outer, flops }()
	b.context = c
	lower()
}
