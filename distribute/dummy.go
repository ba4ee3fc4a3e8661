package distribute

import (
	"slices"

	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/ir"
)

// checkDummies requires each mapped dummy argument to be laid out as its actual.
func (b *binder) checkDummies() {
	for _, dummy := range b.program.Dummies {
		at, claimed := b.claims[dummy.Shape]
		if claimed && !agree(dummy, b.mappings[dummy.Shape], b.mappings[dummy.Actual]) {
			diag.Raise(diag.Errorf(at, "this maps %s in another way than the array %s that it stands for, and distsim does not remap",
				dummy.Shape.Label, dummy.Actual.Name).Hint("map both alike, or give a --layout"))
		}
		delete(b.mappings, dummy.Shape)
	}
}

func agree(dummy ir.Dummy, own, actual *Mapping) bool {
	if own == nil || actual == nil {
		return own == actual
	}
	ownIndex, actualIndex := make([]formula.Expr, dummy.Shape.Rank()), make([]formula.Expr, dummy.Shape.Rank())
	for dim, bounds := range dummy.Shape.Dims {
		ownIndex[dim] = formula.Index(dim, dim+1, bounds)
		actualIndex[dim] = ownIndex[dim].Plus(dummy.Actual.Dims[dim].Low - bounds.Low)
	}
	return own.Owner.Substitute(ownIndex).Key() == actual.Owner.Substitute(actualIndex).Key() && slices.EqualFunc(own.Copies, actual.Copies, Copy.Equal)
}
