package optimal

import (
	"slices"
	"strconv"
	"strings"

	"distsim/internal/formula"
	"distsim/internal/tree"
)

// subscript is scale*x + shift, where x is known only by its spelling. A constant has none.
type subscript struct {
	x            string
	scale, shift int64
}

func subscriptOf(f formula.Expr) subscript {
	sub := subscript{shift: f.Const}
	for _, term := range f.Terms {
		sub.scale = formula.GCD(sub.scale, max(term.Coef, -term.Coef))
	}
	if sub.scale == 0 {
		return sub
	}
	if f.Terms[0].Coef < 0 {
		sub.scale = -sub.scale
	}
	x := formula.Expr{Terms: slices.Clone(f.Terms)}
	for i := range x.Terms {
		x.Terms[i].Coef /= sub.scale
	}
	sub.x = x.Key()
	return sub
}

// element is a reference to an array that a layout places.
type element struct {
	array      int
	subscripts []subscript
}

// link is two elements that are wanted in one place, so many times.
type link struct {
	ends      [2]element
	weight    float64
	statement tree.Stmt
}

// from has the given array's end first.
func (l *link) from(array int) (own, other element) {
	if l.ends[0].array == array {
		return l.ends[0], l.ends[1]
	}
	return l.ends[1], l.ends[0]
}

// lookAhead is how many statements on a scalar's user is sought.
const lookAhead = 16

// addLinks ties what a statement reads to the first element that it or one of the following assigns, which is likely to be where it runs.
func (s *search) addLinks(stmt tree.Stmt, following []tree.Stmt) {
	var home *tree.Ref
	weight := float64(s.sites[stmt].Assignments)
	for _, next := range following[:min(len(following), lookAhead)] {
		if a, ok := next.(*tree.Assign); ok && s.numberOf(a.Target) >= 0 {
			home, weight = a.Target, max(weight, float64(s.sites[a].Assignments))
			break
		}
	}
	if weight == 0 || !stmt.Timed() {
		return
	}
	elementOf := func(ref *tree.Ref) element {
		e := element{array: s.numberOf(ref)}
		for _, f := range ref.Index {
			e.subscripts = append(e.subscripts, subscriptOf(f))
		}
		return e
	}
	var previous *tree.Ref
	for _, ref := range tree.Elements(stmt) {
		if s.numberOf(ref) < 0 {
			continue
		}
		if s.weights[s.numberOf(ref)] += weight; ref == home {
			continue
		}
		if home != nil {
			s.addLink(&link{[2]element{elementOf(home), elementOf(ref)}, weight, stmt})
		}
		// Operands that share an index which the target lacks, as in a product, are best aligned too.
		if previous != nil && s.numberOf(previous) != s.numberOf(ref) {
			s.addLink(&link{[2]element{elementOf(previous), elementOf(ref)}, weight / 8, stmt})
		}
		previous = ref
	}
}

func (s *search) addLink(l *link) {
	a, b := l.ends[0].array, l.ends[1].array
	if s.links, s.linksOf[a] = append(s.links, l), append(s.linksOf[a], l); a != b {
		s.linksOf[b] = append(s.linksOf[b], l)
	}
}

// position is where an element lies along an axis.
func (a axis) position(e element) subscript {
	if a.dim < 0 {
		return subscript{shift: a.offset}
	}
	sub := e.subscripts[a.dim]
	return subscript{sub.x, a.stride * sub.scale, a.stride*sub.shift + a.offset}
}

// apart estimates the share of a link's instances whose elements lie on different processors.
func (l *link) apart(places []placement) (share float64) {
	first, second := places[l.ends[0].array], places[l.ends[1].array]
	if second.replicated {
		return 0
	}
	if first.replicated || first.mask != "" || second.mask != "" || len(first.axes) != len(second.axes) {
		return 1
	}
	for i, a := range first.axes {
		b := second.axes[i]
		here, there := a.position(l.ends[0]), b.position(l.ends[1])
		switch {
		case a.extent == b.extent && (a.extent == 1 || b.dim == copied):
		case !a.sameCut(b) || a.dim == copied || here.x != there.x || here.scale != there.scale:
			return 1
		default:
			share += float64(max(here.shift-there.shift, there.shift-here.shift)) / float64(a.width())
		}
	}
	return min(share, 1)
}

// width is about how many consecutive positions a processor has.
func (a axis) width() int64 {
	if !strings.HasPrefix(a.format, cyclic) {
		return max(a.positions()/int64(a.extent), 1)
	}
	width, _ := strconv.ParseInt(strings.Trim(a.format[len(cyclic):], "()"), 10, 64) // plain cyclic gives 0
	return max(width, 1)
}

// traffic estimates the remote reads of some links.
func traffic(links []*link, places []placement) (reads float64) {
	for _, l := range links {
		reads += l.weight * l.apart(places)
	}
	return reads
}
