package calibrate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/machine"
	"distsim/internal/space"
	"distsim/internal/spmd"
	"distsim/internal/tree"
)

// smallestInner is the number of iterations from which looking at the clock around a loop does not spoil its time.
const smallestInner = 2000

// Nests chooses the loops to time: the outermost ones, or instead of a loop of several large nests, those.
func Nests(body []spmd.Node) []*spmd.Loop { return nestsIn(body, 0) }

func nestsIn(body []spmd.Node, least int64) (nests []*spmd.Loop) {
	for _, n := range body {
		switch n := n.(type) {
		case *spmd.Branch:
			nests = slices.Concat(nests, nestsIn(n.Then, least), nestsIn(n.Else, least))
		case *spmd.Loop:
			if inner := nestsIn(n.Body, smallestInner); len(inner) > 1 || n.Do.JumpsOut() {
				nests = append(nests, inner...)
			} else if iterations(n.Do) >= least {
				nests = append(nests, n)
			}
		}
	}
	return nests
}

// iterations is about the most that one execution of a nest has.
func iterations(s tree.Stmt) int64 {
	most := int64(1)
	for _, block := range tree.Blocks(s) {
		for _, inner := range *block {
			most = max(most, iterations(inner))
		}
	}
	if loop, ok := s.(*tree.Do); ok && loop.Index != nil {
		span := loop.Range.Last.Sub(loop.Range.First).Bounds()
		return space.Multiply(most, max(span.High, -span.Low, 1))
	}
	return most
}

// Group is the nests that share a line, since a machine knows statements by their lines alone.
type Group struct {
	At      diag.Pos
	Members []int // of the nests
	lines   map[*diag.File][]int
}

// Groups leaves out nests with nothing that takes time.
func Groups(nests []*spmd.Loop) (groups []*Group) {
	type place struct {
		file *diag.File
		line int
	}
	owners, joined := map[place]int{}, space.NewPartition(len(nests))
	for n, nest := range nests {
		tree.Inspect(nest.Do.Body, func(s tree.Stmt) {
			if _, loops := s.(*tree.Do); !loops && s.Timed() && s.Pos().File != nil {
				at := place{s.Pos().File, s.Pos().Line()}
				if owner, owned := owners[at]; owned {
					joined.Join(owner, n)
				}
				owners[at] = n
			}
		})
	}
	byFirst := map[int]*Group{}
	for at, n := range owners {
		first := joined.Group(n)
		if byFirst[first] == nil {
			byFirst[first] = &Group{At: nests[first].Pos(), lines: map[*diag.File][]int{}}
		}
		byFirst[first].lines[at.file] = append(byFirst[first].lines[at.file], at.line)
	}
	for n := range nests {
		if g := byFirst[joined.Group(n)]; g != nil {
			g.Members = append(g.Members, n)
		}
	}
	for _, first := range slices.Sorted(maps.Keys(byFirst)) {
		groups = append(groups, byFirst[first])
	}
	return groups
}

// Scaled is the group as a machine keeps it: one nest for each file, with the figures of the one given.
func (g *Group) Scaled(nest machine.Nest) (nests []machine.Nest) {
	for file, lines := range g.lines {
		slices.Sort(lines)
		nest.File, nest.Lines, nest.Digest = filepath.Base(file.Name), lines, machine.Digest(file, lines)
		nests = append(nests, nest)
	}
	slices.SortFunc(nests, func(a, b machine.Nest) int { return strings.Compare(a.File+a.Digest, b.File+b.Digest) })
	return nests
}
