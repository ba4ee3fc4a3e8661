package mpi

import (
	"distsim/internal/diag"
	"distsim/internal/tree"
)

// clockSteers reports whether a timer decides anything, so that all ranks must see the same time.
func clockSteers(program *tree.Program) bool {
	return program.Ticks != nil && program.Ticks.Steers
}

// SteeredByClock finds the first statement whose bound, condition or subscript
// depends on a timer. If there is one, the emitted program's timers are made up.
func SteeredByClock(program *tree.Program) (at diag.Pos, found bool) {
	if !clockSteers(program) {
		return at, false
	}
	times := clockValues(program)
	tree.Inspect(program.Body, func(s tree.Stmt) {
		branch, branches := s.(*tree.If)
		_, loops := s.(*tree.Do)
		tree.EachRead(s, func(ref *tree.Ref, level int) {
			if !found && times[ref.Var] && ref.Loop == nil && (level > 0 || loops || branches && !branch.Moot()) {
				at, found = s.Pos(), true
			}
		})
	})
	if !found { // the time went through a string that was read, say
		at = program.Ticks.Pos
	}
	return at, true
}

// clockValues are the variables that steer by a value from a timer.
func clockValues(program *tree.Program) map[*tree.Var]bool {
	times := map[*tree.Var]bool{program.Ticks: true}
	for before := 0; before < len(times); {
		before = len(times)
		tree.Inspect(program.Body, func(s tree.Stmt) {
			if a, assigns := s.(*tree.Assign); assigns && a.Steers && tree.Mentions(a.Value, func(ref *tree.Ref) bool { return times[ref.Var] }) {
				times[a.Target.Var] = true
			}
		})
	}
	return times
}
