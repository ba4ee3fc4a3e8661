package report

import (
	"fmt"

	"distsim"
)

type explanationJSON struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Reference string `json:"reference"`
	Pattern   string `json:"pattern"`
	Exchange  string `json:"exchange"`
	Reason    string `json:"reason"`
}

// explanations lists nothing unless they were asked for.
func (w *Writer) explanations(plan *distsim.Plan) (all []explanationJSON) {
	if w.Explains {
		for _, e := range plan.Node.Explain() {
			all = append(all, explanationJSON{e.At.File.Name, e.At.Line(), e.Reference, e.Pattern, e.Exchange, e.Reason})
		}
	}
	return all
}

// Explain writes a table of how each reference is served, if that was asked for.
func (w *Writer) Explain(plan *distsim.Plan) {
	var rows [][]string
	for _, e := range w.explanations(plan) {
		rows = append(rows, []string{fmt.Sprint(e.Line), e.Reference, e.Pattern, e.Exchange, e.Reason})
	}
	if header := []string{"line", "reference", "pattern", "exchange", "no further out, because"}; rows != nil {
		w.table(len(header), header, rows)
	}
}
