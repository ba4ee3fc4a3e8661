package diag_test

import (
	"slices"
	"testing"

	"distsim/internal/diag"
)

func TestErrorsAreSortedWithinEachFile(t *testing.T) {
	a, b := diag.NewFile("a", "123"), diag.NewFile("b", "123")
	errs := diag.List{{Pos: b.At(2)}, {Pos: a.At(1)}, {Pos: b.At(0)}, {Pos: a.At(0)}}
	_ = errs.Err()
	want := []diag.Pos{b.At(0), b.At(2), a.At(0), a.At(1)}
	if !slices.EqualFunc(errs, want, func(err *diag.Error, at diag.Pos) bool { return err.Pos == at }) {
		t.Error(errs)
	}
}
