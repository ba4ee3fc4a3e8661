package distribute

import (
	"distsim/internal/dist"
	"distsim/internal/tree"
)

// OnMaster is the layout in which processor 0 holds everything, and some workers nothing.
func OnMaster(program *tree.Program, workers dist.Grid) *dist.Layout {
	l := &dist.Layout{Processors: workers.CountOrDefault() + 1, Master: true, Everywhere: &dist.Mapping{Span: 1, Text: "on the master"}, Program: program}
	if workers == nil {
		l.Notes = []string{dist.DefaultNote}
	}
	return l
}
