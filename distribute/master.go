package distribute

import "distsim/ir"

// OnMaster is the layout in which processor 0 holds everything, and some workers nothing.
func OnMaster(program *ir.Program, workers Grid) *Layout {
	l := &Layout{Processors: workers.CountOrDefault() + 1, Master: true, Everywhere: &Mapping{Span: 1, Text: "on the master"}, program: program}
	if workers == nil {
		l.Notes = []string{DefaultNote}
	}
	return l
}
