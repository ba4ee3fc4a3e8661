package space

import (
	"cmp"
	"slices"

	"distsim/internal/formula"
)

// Reading is the elements of an array that a reference reads over a nest, and
// who reads each.
type Reading struct {
	Nest
	Index  []formula.Expr
	Reader formula.Expr
	// Copies are added to Reader to give all the readers; it includes 0.
	Copies []int64
	// Settled readings only tell what their readers already have.
	Settled bool
	// Label is passed to [Traffic.Itemise].
	Label int32
}

// Traffic counts the distinct elements of one array that each reader needs
// from each owner. It is for one goroutine.
//
// The dimensions are split into groups that no reading and no term of the owner
// relates; mostly each dimension is its own. Within a group, elements fall into
// a few classes by their share of the owner's number and of the readers'
// numbers. A choice of one class from each group is a set of elements with one
// owner and the same readers. So the union of all readings is never built.
type Traffic struct {
	// Itemise, if it is set, is also told of the same elements by the first reading that has them.
	Itemise func(owner, reader int, label int32, elements int64)

	readings []Reading
	owner    formula.Expr
	groups   []*dimensionGroup
	// rest tallies, for each reading, the share of the reader that depends on no subscript.
	rest  []*Counter
	bases [][]int64

	chosen  []*class
	current int64 // owner
	buffer  *Buffer
	report  func(owner, reader int, elements int64)
	point   formula.Env
}

// Buffer is working memory that many traffics can share.
type Buffer struct {
	stamps  []uint64 // by reader: the last set of elements that it was counted for
	stamp   uint64
	volumes []int64 // by reader; zero between uses
	readers []int64
}

// NewBuffer makes room for so many readers.
func NewBuffer(readers int) *Buffer {
	return &Buffer{stamps: make([]uint64, readers), volumes: make([]int64, readers)}
}

// NewTraffic prepares to count. The owner is a formula of the array's indices.
func NewTraffic(dims []formula.Interval, owner formula.Expr, readings []Reading) *Traffic {
	t := &Traffic{readings: slices.Clone(readings), owner: owner, bases: make([][]int64, len(readings))}
	// Settled readings go first, and so claim their readers.
	slices.SortStableFunc(t.readings, func(a, b Reading) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	if !slices.ContainsFunc(readings, func(r Reading) bool { return len(r.Loops)+len(r.Conditions) > 0 }) {
		t.point.Slots = make([]int64, len(dims)*len(readings))
		return t
	}
	ties, related := t.relate(len(dims))
	t.groups = newGroups(dims, owner, related)
	for r, reading := range t.readings {
		t.addReading(reading, ties[r])
	}
	t.chosen = make([]*class, len(t.groups))
	return t
}

func rankOf(r Reading) int {
	if r.Settled {
		return 0
	}
	return 1
}

// relate groups the levels of each reading, and the array's dimensions.
func (t *Traffic) relate(rank int) (ties []Partition, related Partition) {
	related = NewPartition(rank)
	for _, part := range t.owner.Summands() {
		related.Join(part.Slots()...)
	}
	for _, reading := range t.readings {
		p := reading.ties(reading.Reader)
		for _, subscript := range reading.Index {
			p.Join(reading.levels(subscript)...)
		}
		for a, first := range reading.Index {
			for b, second := range reading.Index[:a] {
				if g := reading.groupOf(p, first); g < len(reading.Loops) && g == reading.groupOf(p, second) {
					related.Join(a, b)
				}
			}
		}
		ties = append(ties, p)
	}
	return ties, related
}

func (t *Traffic) addReading(reading Reading, p Partition) {
	levels := make([][]int, len(t.groups))
	for g, group := range t.groups {
		for _, dim := range group.dims {
			levels[g] = append(levels[g], reading.levels(reading.Index[dim])...)
		}
		p.Join(levels[g]...)
	}
	factors := reading.factors(p, reading.Reader)
	for g, group := range t.groups {
		var own factor
		if levels[g] != nil {
			own, factors[p.Group(levels[g][0])] = factors[p.Group(levels[g][0])], factor{}
		}
		group.addReading(own, reading.Index)
	}
	t.rest = append(t.rest, counterOf(slices.DeleteFunc(factors, factor.trivial)))
}

// Count reports the number of elements for each owner and reader. A pair may
// be reported more than once, for different elements, and an owner may be its
// own reader. Pairs mostly come in ascending order.
func (t *Traffic) Count(env *formula.Env, buffer *Buffer, report func(owner, reader int, elements int64)) {
	t.buffer, t.report = buffer, report
	if t.groups == nil {
		t.countPoints(env)
		return
	}
	for r, reading := range t.readings {
		t.bases[r] = t.bases[r][:0]
		t.rest[r].Count(env, func(share Tally) {
			for _, distance := range reading.Copies {
				t.bases[r] = append(t.bases[r], share.Value+distance)
			}
		})
	}
	for _, group := range t.groups {
		group.classify(env, t.bases)
	}
	t.chooseOwner(0, t.owner.Const)
}

// Owners is at least the number of owners that the last or current Count visits.
func (t *Traffic) Owners() int64 {
	owners := int64(1)
	for _, group := range t.groups {
		owners = Multiply(owners, int64(len(group.buckets)))
	}
	return owners
}

func (t *Traffic) chooseOwner(g int, owner int64) {
	if g == len(t.groups) {
		t.current = owner
		t.chooseClass(0, 1)
		t.flush()
		return
	}
	group := t.groups[g]
	for _, group.current = range group.buckets {
		t.chooseOwner(g+1, owner+group.current.owner)
	}
}

func (t *Traffic) chooseClass(g int, elements int64) {
	if g < len(t.groups) {
		group := t.groups[g]
		for i := group.current.from; i < group.current.to; i++ {
			t.chosen[g] = &group.classes[i]
			t.chooseClass(g+1, elements*group.classes[i].size)
		}
		return
	}
	t.buffer.stamp++
	for r := range t.readings {
		t.chooseReader(r, 0, 0, elements)
	}
}

func (t *Traffic) chooseReader(r, g int, reader, elements int64) {
	if g < len(t.groups) {
		for _, share := range t.groups[g].readersOf(t.chosen[g], r) {
			t.chooseReader(r, g+1, reader+share, elements)
		}
		return
	}
	for _, base := range t.bases[r] {
		t.add(r, reader+base, elements)
	}
}

// add counts the current set of elements for a reader, once.
func (t *Traffic) add(r int, reader, elements int64) {
	b := t.buffer
	if b.stamps[reader] == b.stamp {
		return
	}
	if b.stamps[reader] = b.stamp; t.readings[r].Settled {
		return
	}
	if b.volumes[reader] == 0 {
		b.readers = append(b.readers, reader)
	}
	if b.volumes[reader] += elements; t.Itemise != nil {
		t.Itemise(int(t.current), int(reader), t.readings[r].Label, elements)
	}
}

func (t *Traffic) flush() {
	b := t.buffer
	slices.Sort(b.readers)
	for _, reader := range b.readers {
		t.report(int(t.current), int(reader), b.volumes[reader])
		b.volumes[reader] = 0
	}
	b.readers = b.readers[:0]
}

// countPoints is Count for readings of one element each.
func (t *Traffic) countPoints(env *formula.Env) {
	rank := len(t.readings[0].Index)
	index := func(r int) []int64 { return t.point.Slots[r*rank:][:rank] }
	for r, reading := range t.readings {
		for dim, subscript := range reading.Index {
			index(r)[dim] = env.Value(subscript)
		}
	}
next:
	for r := range t.readings {
		for earlier := range r {
			if slices.Equal(index(earlier), index(r)) {
				continue next
			}
		}
		element := formula.Env{Slots: index(r)}
		t.buffer.stamp, t.current = t.buffer.stamp+1, element.Value(t.owner)
		for same := r; same < len(t.readings); same++ {
			if reading := &t.readings[same]; slices.Equal(index(same), index(r)) {
				reader := env.Value(reading.Reader)
				for _, distance := range reading.Copies {
					t.add(same, reader+distance, 1)
				}
			}
		}
		t.flush()
	}
}
