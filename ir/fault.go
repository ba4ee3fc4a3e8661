package ir

import (
	"errors"
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/fortran"
)

// Besides faults in the source, lowering raises three kinds of error.
type (
	// unsupported is good Fortran that distsim cannot run. It becomes a [Refusal].
	unsupported struct{ error *diag.Error }
	// unsettled is a value that must be known and is not. The loops around it try unrolling.
	unsettled struct{ error *diag.Error }
	// fatal ends the build.
	fatal struct{ error *diag.Error }
)

func (e unsupported) Error() string { return e.error.Error() }
func (e unsettled) Error() string   { return e.error.Error() }
func (e fatal) Error() string       { return e.error.Error() }

func refuse(err *diag.Error) { diag.Raise(unsupported{err}) }

// demand returns the value of something that has to be known before the run.
// If it comes from unset variables, they are noted and a stand-in is returned.
func (b *builder) demand(e Expr, role, remedy string) fortran.Value {
	if known, ok := b.evaluate(e); ok {
		return known
	}
	err := diag.Errorf(e.Pos(), "%s must be known before the run, and %s is not", role, diag.Clip(Format(e), 60)).Hint("%s", remedy)
	switch lacks := b.lacking(e); {
	case !mentions(e, func(*Ref) bool { return true }):
		diag.Raise(diag.Errorf(e.Pos(), "this constant has no value").Hint("check it for a division by zero or an overflow"))
	case b.bindings != nil:
		diag.Raise(notConstant(e.Pos(), Format(e)))
	case lacks != nil:
		b.missing.values = append(b.missing.values, lacks...)
		if e.Type().Base == fortran.Character {
			return fortran.Value{}
		}
		return fortran.Int(1)
	}
	b.unsettle(err)
	return fortran.Value{}
}

func (b *builder) unsettle(err *diag.Error) {
	if b.unrollable > 0 && !b.hopeless[err.Pos] && b.statements < unrollingBudget {
		diag.Raise(unsettled{err})
	}
	b.gaveUp = true
	refuse(err)
}

// deferred runs step, and returns an error that should wait until something needs the result.
func (b *builder) deferred(step func()) error {
	outer := b.context
	err := diag.Catch(step)
	b.context = outer
	if errors.As(err, new(unsettled)) || errors.As(err, new(fatal)) {
		diag.Raise(err)
	}
	return err
}

func notConstant(at diag.Pos, what string) *diag.Error {
	return diag.Errorf(at, "%s is not a constant, and one is needed here", what).Hint("use a parameter, or a variable that the program never changes")
}

// ZeroStep reports a loop that would never advance.
func ZeroStep(at diag.Pos) *diag.Error {
	return diag.Errorf(at, "the step of this loop is zero").Hint("use a positive or a negative step")
}

// lack is what the user has yet to give.
type lack struct {
	values  []*Ref
	shapes  []*Var
	implied []*Var // the leading dimensions that those shapes will give
}

func (l lack) first() (at diag.Pos, lacks bool) {
	switch {
	case len(l.values) > 0:
		return l.values[0].At, true
	case len(l.shapes) > 0:
		return l.shapes[0].Pos, true
	}
	return at, false
}

// MissingValues reports scalars that steer control and have no value.
func MissingValues(refs ...*Ref) *diag.Error { return lack{values: refs}.report() }

func (l lack) report() *diag.Error {
	var names, shaped, flags, problems []string
	unfed := false
	for _, ref := range l.values {
		if v := ref.Var; !slices.Contains(names, v.Label) && !slices.Contains(l.implied, v) {
			names, flags, unfed = append(names, v.Label), append(flags, "--set "+v.Label+"=VALUE"), unfed || v.unfed
		}
	}
	for _, v := range l.shapes {
		if !slices.Contains(shaped, v.Label) {
			shaped, flags = append(shaped, v.Label), append(flags, "--shape '"+v.Label+"(N"+strings.Repeat(",N", v.Rank()-1)+")'")
		}
	}
	describe := func(names []string, noun string) {
		if len(names) == 1 {
			problems = append(problems, names[0]+" has no "+noun)
		} else if names != nil {
			problems = append(problems, diag.Series(names)+" have no "+noun+"s")
		}
	}
	describe(names, "value")
	describe(shaped, "shape")
	them, remedy := "it", "add "+strings.Join(flags, " ")
	if len(flags) > 1 {
		them = "them"
	}
	if unfed {
		remedy += ", or give the program its input with --args or --stdin"
	}
	at, _ := l.first()
	return diag.Errorf(at, "%s, and the run depends on %s", strings.Join(problems, ", "), them).Hint("%s", remedy)
}
