package parser

import (
	"iter"

	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

// ParseProgram reads a main program. The program statement and the
// final end are optional. Only one file may hold statements.
func ParseProgram(options Options, files ...*diag.File) (*Program, error) {
	program := &Program{DirectiveWords: map[string]bool{}}
	for _, file := range files {
		b := &builder{reader: newReader(), program: program, formats: map[int]string{}, ended: len(program.Body) > 0}
		if b.errors.Try(func() { b.addLines(options.statements(file)) }); len(b.errors) > 0 {
			return nil, b.errors.Err()
		}
	}
	if len(program.Body) == 0 {
		at := diag.Pos{}
		if len(files) > 0 {
			at = files[0].At(0)
		}
		return nil, diag.Errorf(at, "there is no statement to simulate").Hint("give a Fortran program")
	}
	return program, nil
}

func (b *builder) addLines(lines iter.Seq[*line]) {
	for l := range lines {
		// After a faulty statement of a construct, all else would seem faulty.
		if !b.errors.Try(func() { b.add(l) }) && b.derailed || len(b.errors) >= maxErrors {
			return
		}
	}
	if len(b.errors) == 0 {
		b.requireClosed()
		b.resolveFormats()
	}
}

const maxErrors = 20

// builder nests statements into constructs.
type builder struct {
	*reader
	program  *Program
	open     []construct
	formats  map[int]string // by label
	ended    bool
	derailed bool
	errors   diag.List
}

func (b *builder) body() *[]Stmt {
	if len(b.open) == 0 {
		return &b.program.Body
	}
	return b.open[len(b.open)-1].body
}

func (b *builder) append(s Stmt) { *b.body() = append(*b.body(), s) }

func (b *builder) add(labelled *line) {
	b.derailed = true
	l, label := takeLabel(*labelled)
	if format, ok := formatText(l); ok && label != 0 {
		b.formats[label] = format
		return
	}
	if l.fixed {
		l.respace()
	}
	if b.addStatement(&l); label != 0 {
		b.closeLabelled(label)
	}
}

func (b *builder) addStatement(l *line) {
	tokens := b.tokenize(l)
	if l.directive {
		b.addDirective(tokens)
		return
	}
	s := b.classify(tokens)
	switch {
	case s.keyword == "decompose" || s.keyword == "distribute":
		b.addDirective(tokens)
	case b.ended:
		diag.Raise(diag.Errorf(s.At, "this statement stands after the end of the program").Hint("distsim reads one main program, from one file"))
	case !b.structure(s):
		b.derailed = false
		if simple := b.simple(s); simple != nil {
			b.append(simple)
		}
	}
}

func (b *builder) addDirective(tokens []lexer.Token) {
	b.derailed = false
	b.program.Directives = append(b.program.Directives, b.directives(tokens)...)
	for _, token := range tokens {
		b.program.DirectiveWords[token.Value] = true
	}
}

func (b *builder) simple(s statement) Stmt {
	if action, ok := b.action(s); ok {
		return action
	}
	if len(b.open) > 0 {
		diag.Raise(diag.Errorf(s.At, "a declaration cannot stand inside a loop or a condition").Hint("move it to the top of the program"))
	}
	switch s.keyword {
	case "save", "intrinsic": // these change nothing in a main program
		return nil
	case "use":
		return b.use(s)
	case "implicit":
		return b.implicit(s)
	case "dimension":
		return b.dimension(s)
	case "parameter":
		return b.parameter(s)
	}
	return b.declaration(s)
}

type nameSyntax struct {
	Name identifier `parser:"@@?"`
}

// trailingName parses the optional name that ends a statement.
func (b *builder) trailingName(s statement) *Name {
	return nameOf(parse[nameSyntax](b.reader, form{s.keyword + " statement", s.keyword}, s.rest).Name)
}

// structure handles the statements that open, divide or close something.
func (b *builder) structure(s statement) bool {
	switch s.keyword {
	case "program":
		name := b.trailingName(s)
		if name == nil || b.program.Name != "" || len(b.program.Body) > 0 {
			diag.Raise(diag.Errorf(s.At, "a program statement needs a name, and must come first").Hint("start the file with: program main"))
		}
		b.program.Name = name.Text
	case "end", "end program":
		if name := b.trailingName(s); name != nil && name.Text != b.program.Name {
			diag.Raise(diag.Errorf(name.At, "no %s is open here", name.Text).Hint("write end do, end if or end program"))
		}
		b.requireClosed()
		b.ended = true
	case "do":
		b.openDo(s)
	case "if":
		b.openIf(s)
	case "else if", "else":
		b.divideIf(s)
	case "end do":
		b.close(s, "do")
	case "end if":
		b.close(s, "if")
	default:
		return false
	}
	return true
}
