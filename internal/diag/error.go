package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	excerptWidth = 100
	messageWidth = 600
)

// Error is a refusal of the user's input.
type Error struct {
	Pos     Pos
	Message string
	Remedy  string

	cause error
}

// ErrMismatch is the cause of a failed check, as against refused input.
var ErrMismatch = errors.New("the parallel program differs from the sequential one, or from its simulation")

// Errorf describes a fault at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Hint adds what the user should do.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Remedy = fmt.Sprintf(format, args...)
	return e
}

// Because gives it a cause, for [errors.Is] to find.
func (e *Error) Because(cause error) *Error {
	e.cause = cause
	return e
}

func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string {
	text := fmt.Sprintf("%s: error: %s", e.Pos, Clip(e.Message, messageWidth))
	if e.Pos.File != nil {
		text += "\n" + excerpt(e.Pos)
	}
	if e.Remedy != "" {
		text += "\n  " + Clip(e.Remedy, messageWidth)
	}
	return text
}

// Clip shortens text to about width characters, and makes it safe to print.
func Clip(text string, width int) string {
	runes := printable(text)
	if len(runes) > width {
		return string(runes[:width]) + "..."
	}
	return string(runes)
}

func printable(text string) []rune {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return runes
}

// excerpt shows the line of pos, clipped around it, over a caret.
func excerpt(pos Pos) string {
	line := printable(pos.LineText())
	column := min(pos.Column()-1, len(line))
	from := max(0, min(column-excerptWidth/2, len(line)-excerptWidth))
	lead := ""
	if from > 0 {
		lead = "..."
	}
	return fmt.Sprintf("    %s%s\n    %*s^", lead, Clip(string(line[from:]), excerptWidth), len(lead)+column-from, "")
}

// List is several errors, reported together.
type List []*Error

// Err returns the errors in source order, or nil if there are none. Files come in the order of their first errors.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	ranks := map[*File]int{}
	for i, err := range slices.Backward(l) {
		ranks[err.Pos.File] = i
	}
	slices.SortStableFunc(l, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(ranks[a.Pos.File], ranks[b.Pos.File]), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return l
}

func (l List) Error() string {
	const shown = 8
	var texts []string
	for _, err := range l[:min(len(l), shown)] {
		texts = append(texts, err.Error())
	}
	if len(l) > shown {
		texts = append(texts, fmt.Sprintf("and %d more errors", len(l)-shown))
	}
	return strings.Join(texts, "\n")
}

// Unwrap lets errors.As reach each error.
func (l List) Unwrap() []error {
	errs := make([]error, len(l))
	for i, err := range l {
		errs[i] = err
	}
	return errs
}

// Try runs step, and adds the error that it raises, if any.
func (l *List) Try(step func()) (succeeded bool) {
	err := Catch(step)
	if located, ok := err.(*Error); ok { //nolint:errorlint // a wrapped error is not ours to collect
		*l = append(*l, located)
	} else if err != nil {
		Raise(err)
	}
	return err == nil
}

type raised struct{ err error }

// Raise unwinds to the nearest [Catch].
func Raise(err error) { panic(raised{err}) }

// Must raises the error, if there is one.
func Must[T any](result T, err error) T {
	if err != nil {
		Raise(err)
	}
	return result
}

// Catch runs step and returns the error that it raised.
func Catch(step func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case raised:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	step()
	return nil
}
