package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"distsim/internal/depend"
	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/space"
	"distsim/ir"
)

// Exchange is one message for each pair of processors, with every element that
// the receiver needs from the sender. Each processor sends in ascending order
// of receiver, then receives in ascending order of sender.
type Exchange struct {
	At    diag.Pos // of the statement that it stands before
	Needs []*Need
	// Delivered are needs of earlier exchanges whose elements are still valid
	// where they went, and are left out.
	Delivered []*Need
	// Inputs are the integers on which its messages depend. If it is Volatile,
	// they also depend on other data that changes.
	Inputs   []*ir.Var
	Volatile bool
	// Untimed means that it serves untimed statements. No later exchange counts on it.
	Untimed bool
	// Audience is set if each sender has one section for many readers, which may then go by [Tree].
	Audience *Audience
}

// Pos implements Node.
func (x *Exchange) Pos() diag.Pos { return x.At }

// Need is a reference, read in all the iterations of some loops.
type Need struct {
	Operand, Readers Holders
	// Scopes are the loops that the exchange covers, and the conditions on
	// their indices, outermost first.
	Scopes []*depend.Scope
	// Doubtful means that data decides which instances run. All count as read,
	// except those whose operand or target would be outside its array.
	Doubtful bool
	// Nest says the same as Scopes and Doubtful, in formulas.
	Nest space.Nest
	// Depth counts the loops around the exchange.
	Depth int

	identity       *string
	untimed, moves bool
	before         diag.Pos
	// The loop around its exchange, if any, keeps it there by a dependence or by changing what it means.
	heldBy, unknownIn *ir.Do
	writer            *ir.Assign // of that dependence
}

// Array is what the need reads.
func (n *Need) Array() *ir.Var { return n.Operand.Ref.Var }

// Label names the need for people.
func (n *Need) Label() string {
	if n.moves {
		return "remapping of " + cmp.Or(n.Array().First, n.Array()).Name
	}
	return ir.AsWritten(n.Operand.Ref)
}

// Formulas lists all that decides which elements go where.
func (n *Need) Formulas() []formula.Expr {
	return slices.Concat(n.Nest.Formulas(), n.Operand.Ref.Index, []formula.Expr{n.Readers.Owner})
}

// cover makes the need that stands before a statement: the reader itself, or one around it.
func cover(operand, readers Holders, site, before *depend.Site) *Need {
	n := &Need{Operand: operand, Readers: readers}
	if before.Loop != nil {
		n.Depth = before.Loop.Depth
	}
	for _, scope := range site.Since(before) {
		switch {
		case scope.Loop != nil && scope.Loop.Index != nil:
			n.Scopes, n.Nest.Loops = append(n.Scopes, scope), append(n.Nest.Loops, scope.Loop.Range)
			n.Doubtful = n.Doubtful || scope.Loop.Left
		case scope.Branch != nil && scope.Branch.Static:
			test := scope.Branch.Test
			if !scope.Holds {
				test = formula.Not(test)
			}
			n.Scopes, n.Nest.Conditions = append(n.Scopes, scope), append(n.Nest.Conditions, test)
		default:
			n.Doubtful = true
		}
	}
	for _, ref := range n.refs() {
		if n.Doubtful {
			n.Nest.Conditions = append(n.Nest.Conditions, ref.InBounds()...)
		}
	}
	return n
}

// refs lists the operand, and the target if that decides who reads it.
func (n *Need) refs() []*ir.Ref {
	if n.Readers.Ref == nil {
		return []*ir.Ref{n.Operand.Ref}
	}
	return []*ir.Ref{n.Operand.Ref, n.Readers.Ref}
}

// exprs lists what every processor evaluates to find the elements.
func (n *Need) exprs() []ir.Expr {
	var exprs []ir.Expr
	for _, scope := range n.Scopes {
		if scope.Loop != nil {
			exprs = append(exprs, scope.Loop.Exprs()...)
		} else {
			exprs = append(exprs, scope.Branch.Condition)
		}
	}
	for _, ref := range n.refs() {
		exprs = append(exprs, ref.Subscripts...)
	}
	return exprs
}

// inputs lists the variables in exprs, other than loop indices.
func (n *Need) inputs() []*ir.Ref {
	var inputs []*ir.Ref
	for _, e := range n.exprs() {
		ir.EachRef(e, func(ref *ir.Ref, _ int) {
			if ref.Loop == nil {
				inputs = append(inputs, ref)
			}
		})
	}
	return inputs
}

// MayFault reports whether finding the elements could fail in an instance that never runs.
func (n *Need) MayFault() bool {
	return slices.ContainsFunc(n.exprs(), ir.MayFault) || slices.ContainsFunc(n.Nest.Loops, func(l space.Loop) bool {
		return !l.Step.Constant() || l.Step.Const == 0
	})
}

// Identity is equal for needs of the same form, whatever their loops' names
// and depths. It is "" for one whose elements depend on anything outside it.
func (n *Need) Identity() string {
	if n.identity == nil {
		n.identity = new(n.spell())
	}
	return *n.identity
}

func (n *Need) spell() string {
	var indices []formula.Expr
	for level, loop := range n.Nest.Loops {
		indices = append(indices, make([]formula.Expr, max(0, loop.Slot+1-len(indices)))...)
		indices[loop.Slot] = formula.Index(level, level+1, formula.Everything)
	}
	text := fmt.Sprint(n.Array().ID, len(n.Nest.Loops))
	for _, c := range n.Readers.Mapping.Copies {
		text += fmt.Sprint(c.Axis, c.Held, c.Positions, c.Coordinate.Key())
	}
	for _, f := range n.Formulas() {
		if f.Contains(func(a *formula.Atom) bool {
			return a.Op == formula.OpOpaque || a.Op == formula.OpVariable && a.Depth() <= n.Depth
		}) {
			return ""
		}
		text += ";" + f.Substitute(indices).Key()
	}
	return text
}

// same reports whether two needs are alike in form.
func (n *Need) same(other *Need) bool {
	if n.Array() != other.Array() || n.Identity() != "" {
		return n.Array() == other.Array() && n.Identity() == other.Identity()
	}
	alike := func(a, b formula.Expr) bool { return a.Key() == b.Key() }
	return n.Depth == other.Depth && n.Readers.SameCopies(other.Readers) && slices.EqualFunc(n.Formulas(), other.Formulas(), alike) &&
		slices.EqualFunc(n.Nest.Loops, other.Nest.Loops, func(a, b space.Loop) bool { return a.Depth == b.Depth })
}
