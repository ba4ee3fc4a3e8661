package distribute

import (
	"iter"

	"distsim/internal/formula"
)

// Mapping says which processors hold each element of an array. Here
// processors count from 0.
type Mapping struct {
	// Owner is an element's lowest-numbered holder. The index of dimension d
	// is the variable in slot d.
	Owner formula.Expr
	// Copies are the grid axes along which each element is replicated, by
	// ascending stride.
	Copies []Axis
	// Span is the number of processors in the grid.
	Span int
	// Text describes the mapping as --layout would take it.
	Text string
}

// Axis is an axis of a processor grid.
type Axis struct{ Stride, Extent int }

// Holders yields the holders of the elements with that owner, ascending.
func (m *Mapping) Holders(owner int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := range m.Replicas() {
			holder := owner
			for _, axis := range m.Copies {
				holder += n % axis.Extent * axis.Stride
				n /= axis.Extent
			}
			if !yield(holder) {
				return
			}
		}
	}
}

// Replicas is the number of holders of each element.
func (m *Mapping) Replicas() int {
	count := 1
	for _, axis := range m.Copies {
		count *= axis.Extent
	}
	return count
}

// Sender is the holder from which a receiver gets an element with that owner.
// It is the receiver itself if that is a holder.
func (m *Mapping) Sender(owner, receiver int) int {
	if receiver < m.Span {
		for _, axis := range m.Copies {
			owner += receiver / axis.Stride % axis.Extent * axis.Stride
		}
	}
	return owner
}

// OwnerAt is the owner of one element.
func (m *Mapping) OwnerAt(index []int64) int {
	env := formula.Env{Slots: index}
	return int(env.Value(m.Owner))
}
