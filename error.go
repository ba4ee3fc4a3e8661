package distsim

import (
	"errors"

	"distsim/internal/diag"
)

// Error is a refusal of the input, or a failed check. Its text is a compiler's
// message, with a place, a caret and a remedy. If there are several faults, the
// text has them all, and the fields are those of the first.
type Error struct {
	// File is a path, or a flag such as "--layout" for text that stands for one. It is "" if the fault has no place.
	File         string
	Line, Column int
	Message      string
	Remedy       string

	cause error

	_ growing
}

func (e *Error) Error() string {
	if e.cause == nil {
		return e.Message
	}
	return e.cause.Error()
}

// Unwrap lets [errors.Is] find [ErrMismatch], or the system's error for a file that cannot be read.
func (e *Error) Unwrap() error { return e.cause }

// ErrMismatch is in the error of a verification that ran, and failed.
var ErrMismatch = diag.ErrMismatch

// exported passes on, as they are, the errors of the context and of the caller's writers.
func exported(err error) error {
	first, refused := errors.AsType[*diag.Error](err)
	if !refused {
		return err
	}
	e := &Error{Message: first.Message, Remedy: first.Remedy, cause: err}
	if at := first.Pos; at.File != nil {
		e.File, e.Line, e.Column = at.File.Name, at.Line(), at.Column()
	}
	return e
}

func refusal(message, remedy string) error {
	return exported(&diag.Error{Message: message, Remedy: remedy})
}
