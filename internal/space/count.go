package space

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"distsim/internal/formula"
	"distsim/internal/fortran"
)

// TooMany is the count that stands for any that does not fit an int64.
const TooMany = math.MaxInt64

// Multiply multiplies counts, and stops at TooMany.
func Multiply(a, b int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if high != 0 || low > TooMany {
		return TooMany
	}
	return int64(low)
}

// Add adds counts, and stops at TooMany.
func Add(a, b int64) int64 {
	if sum := a + b; sum >= 0 {
		return sum
	}
	return TooMany
}

// Tally says at how many points a formula has a value.
type Tally struct{ Value, Points int64 }

// Counter tallies the values of a formula over a nest. It is for one goroutine.
type Counter struct {
	factors []factor
	walkers []*walker
	tallies [][]Tally
	size    int
}

// NewCounter prepares to tally value over nest.
func NewCounter(nest Nest, value formula.Expr) *Counter { return counterOf(nest.split(value)) }

func counterOf(factors []factor) *Counter {
	c := &Counter{factors: factors, tallies: make([][]Tally, len(factors))}
	// The widest factor goes outermost, so that values tend to ascend.
	slices.SortStableFunc(factors, func(a, b factor) int { return cmp.Compare(reach(b.sum), reach(a.sum)) })
	for _, f := range factors {
		c.walkers = append(c.walkers, newWalker(f.Nest, counting, formula.Expr{}, f.sum))
	}
	return c
}

func reach(e formula.Expr) int64 { return e.Bounds().High - e.Bounds().Low }

// Count reports the tallies. A value may be reported more than once.
func (c *Counter) Count(env *formula.Env, report func(Tally)) {
	c.Prepare(env)
	c.Report(report)
}

// Prepare is the first half of Count. It returns the number of tallies.
func (c *Counter) Prepare(env *formula.Env) int {
	c.size = 1
	for i, w := range c.walkers {
		tallies := c.tallies[i][:0]
		w.walk(env, func() { tallies = tally(tallies, Tally{env.Value(c.factors[i].sum), w.points()}) })
		c.tallies[i] = mergeTallies(tallies)
		if c.size *= len(c.tallies[i]); c.size == 0 {
			break
		}
	}
	return c.size
}

// Report is the second half of Count.
func (c *Counter) Report(report func(Tally)) {
	if c.size > 0 {
		c.multiply(0, Tally{0, 1}, report)
	}
}

// tally appends, and merges before the list grows, so that its size follows
// the number of distinct values.
func tally(tallies []Tally, t Tally) []Tally {
	if len(tallies) == cap(tallies) {
		tallies = mergeTallies(tallies)
		tallies = slices.Grow(tallies, len(tallies))
	}
	return append(tallies, t)
}

func mergeTallies(tallies []Tally) []Tally {
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Compare(a.Value, b.Value) })
	merged := tallies[:0]
	for _, t := range tallies {
		if last := len(merged) - 1; last >= 0 && merged[last].Value == t.Value {
			merged[last].Points = Add(merged[last].Points, t.Points)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

func (c *Counter) multiply(i int, partial Tally, report func(Tally)) {
	if i == len(c.tallies) {
		report(partial)
		return
	}
	for _, t := range c.tallies[i] {
		c.multiply(i+1, Tally{partial.Value + t.Value, Multiply(partial.Points, t.Points)}, report)
	}
}

// NoPattern is the fault of a search that would have to visit too many points.
const NoPattern fortran.Fault = "no pattern"

// A factor of up to mostPoints may be tried point by point. A larger one must show a pattern
// within mostStretches, even if its extremes are found early, since counts will walk all of it.
const (
	mostPoints    = 1 << 25
	mostStretches = 1 << 23
)

func (f factor) isLarge(env *formula.Env) bool {
	points := int64(1)
	for _, loop := range f.Loops {
		_, _, trips := loop.Range(env)
		points = Multiply(points, trips)
	}
	return points > mostPoints
}

// Extremes finds the range of value over a nest that has points, and the
// slots at a point where it is lowest. If value faults, the slots of env are
// left at the point where it did.
func Extremes(env *formula.Env, nest Nest, value formula.Expr) (bounds formula.Interval, lowest []int64) {
	lowest = slices.Clone(env.Slots)
	for _, f := range nest.split(value) {
		part := formula.Interval{Low: math.MaxInt64, High: math.MinInt64}
		w := newWalker(f.Nest, anyPoint, f.sum)
		point := make([]int64, len(env.Slots))
		visits, large := 0, f.isLarge(env)
		widest, mayFault := f.sum.Bounds(), f.sum.Contains((*formula.Atom).MayFault)
		w.walk(env, func() {
			if visits++; visits > mostPoints || large && visits > mostStretches {
				panic(NoPattern)
			}
			here := env.Value(f.sum)
			low, high := here, here
			copy(point, env.Slots)
			for _, r := range w.repeats {
				if shift := w.shift(f.sum, here, r); shift < 0 {
					low += shift * (r.times - 1)
					point[r.slot] += r.distance * (r.times - 1)
				} else {
					high += shift * (r.times - 1)
				}
			}
			if low < part.Low {
				for _, loop := range f.Loops {
					lowest[loop.Slot] = point[loop.Slot]
				}
			}
			part = formula.Interval{Low: min(part.Low, low), High: max(part.High, high)}
			w.done = part == widest && !mayFault && !large
		})
		bounds.Low += part.Low
		bounds.High += part.High
	}
	return bounds, lowest
}
