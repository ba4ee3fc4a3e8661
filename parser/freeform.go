package parser

import (
	"iter"
	"strings"

	"distsim/internal/diag"
)

// A sentinel opens a comment that holds a directive.
var sentinels = []string{"!dist$", "!hpf$"}

// A line is one statement's text, without comments and continuation marks.
type line struct {
	text      []byte
	origin    []int // the file offset of each byte of text
	directive bool  // it stood behind a sentinel
}

// freeForm cuts free-form source into statements.
type freeForm struct {
	file      *diag.File
	current   line
	continued bool
	quote     byte // the open string's delimiter, across a continuation
}

// freeFormLines yields each statement. The line is reused for the next one.
func freeFormLines(file *diag.File) iter.Seq[*line] {
	return func(yield func(*line) bool) {
		f := freeForm{file: file}
		emit := func() bool {
			more := len(f.current.text) == 0 || yield(&f.current)
			f.current.text, f.current.origin = f.current.text[:0], f.current.origin[:0]
			return more
		}
		offset := 0
		for text := range strings.Lines(file.Text) {
			if !f.add(strings.TrimRight(text, " \t\r\n\f\x1a"), offset, emit) {
				return
			}
			offset += len(text)
		}
		if f.continued {
			diag.Raise(diag.Errorf(file.At(strings.LastIndexByte(file.Text, '&')), "the last line is continued").
				Hint("finish the statement, or remove the &"))
		}
	}
}

// add takes in one physical line, which starts at offset.
func (f *freeForm) add(text string, offset int, emit func() bool) bool {
	start, directive := skipSentinel(text)
	if start == len(text) || text[start] == '!' {
		return true
	}
	switch {
	case !f.continued:
		f.current.directive = directive
	case directive != f.current.directive:
		diag.Raise(diag.Errorf(f.file.At(offset+start), "a directive and a statement cannot continue each other").
			Hint("start every line of a continued directive in the same way"))
	case text[start] == '&':
		start++
	default:
		f.append(' ', offset+start)
	}
	f.continued = false
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '&' && f.endsLine(text[i+1:]):
			f.continued = true
			return true
		case f.quote != 0:
			if c == f.quote {
				f.quote = 0
			}
			f.append(c, offset+i)
		case c == '!':
			return emit()
		case c == ';':
			if !emit() {
				return false
			}
		default:
			if c == '\'' || c == '"' {
				f.quote = c
			}
			f.append(c, offset+i)
		}
	}
	f.quote = 0
	return emit()
}

func (f *freeForm) append(c byte, offset int) {
	if len(f.current.text) > 0 || !isBlank(c) {
		f.current.text = append(f.current.text, c)
		f.current.origin = append(f.current.origin, offset)
	}
}

func (f *freeForm) endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || f.quote == 0 && rest[0] == '!'
}

// skipSentinel finds where the statement text of a line starts.
func skipSentinel(text string) (start int, directive bool) {
	rest := strings.TrimLeft(text, " \t\f")
	for _, sentinel := range sentinels {
		if len(rest) >= len(sentinel) && strings.EqualFold(rest[:len(sentinel)], sentinel) {
			rest, directive = strings.TrimLeft(rest[len(sentinel):], " \t"), true
			break
		}
	}
	return len(text) - len(rest), directive
}
