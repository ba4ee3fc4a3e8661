package report

import (
	"fmt"
	"slices"
	"strconv"

	"distsim/internal/view"

	"distsim"
)

// mostColumns is the processor count above which a comparison summarises.
const mostColumns = 16

// Compare writes one row for each result, as the paper's tables do.
func (w *Writer) Compare(results []*distsim.Result) {
	widest := 0
	for _, r := range results {
		widest = max(widest, len(r.Processors))
	}
	shared := Shared(results)
	switch w.format {
	case JSON:
		openJSON(w, headingOf(shared), "results")
		for i, r := range results {
			if w.print("\n"); i > 0 {
				w.print(",")
			}
			w.runJSON(r)
		}
		w.print("]}\n")
	case CSV:
		w.compareCSV(results, widest)
	case Table, Markdown:
		w.paragraph("Time and communication share of each processor; " + view.Conditions(shared))
		w.compareTable(results, widest)
		w.notes(shared.Notes)
	}
}

// Shared gathers the notes and warnings of a comparison. A warning that does
// not hold for every row names its layout.
func Shared(results []*distsim.Result) distsim.Context {
	shared := distsim.Context{Machine: results[0].Machine, Comm: results[0].Comm}
	for _, r := range results {
		for _, note := range r.Notes {
			shared.Notes = appendOnce(shared.Notes, note)
		}
		for _, warning := range r.Warnings {
			if slices.ContainsFunc(results, func(other *distsim.Result) bool { return !slices.Contains(other.Warnings, warning) }) {
				warning = fmt.Sprintf("%s on %d: %s", view.Label(r), len(r.Processors), warning)
			}
			shared.Warnings = appendOnce(shared.Warnings, warning)
		}
	}
	return shared
}

func appendOnce(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (w *Writer) compareTable(results []*distsim.Result, widest int) {
	header := []string{"layout", "procs", "speedup"}
	if widest > mostColumns {
		header = append(header, spreadLabels...)
	}
	for i := 0; i < widest && widest <= mostColumns; i++ {
		header = append(header, fmt.Sprint("P", i+1))
	}
	var rows [][]string
	for _, r := range results {
		row := []string{view.Label(r), strconv.Itoa(len(r.Processors)), ratio(r.Speedup())}
		cell := func(i int) string {
			return r.Machine.Unit.Format(r.Processors[i].Time) + "\n" + share(&r.Processors[i])
		}
		if widest > mostColumns {
			for _, i := range spread(r.Processors) {
				row = append(row, fmt.Sprintf("P%d: %s", i+1, cell(i)))
			}
		} else {
			for i := range r.Processors {
				row = append(row, cell(i))
			}
		}
		rows = append(rows, append(row, make([]string, len(header)-len(row))...))
	}
	w.table(1, header, rows)
}

func (w *Writer) compareCSV(results []*distsim.Result, widest int) {
	header := []string{"layout", "processors", "makespan", "speedup", "messages", "bytes"}
	for i := range widest {
		header = append(header, fmt.Sprint("time_", i+1), fmt.Sprint("comm_percent_", i+1))
	}
	w.records(header, len(results), func(n int) []string {
		r := results[n]
		unit := r.Machine.Unit
		row := []string{
			view.Label(r), strconv.Itoa(len(r.Processors)), number(unit, r.Makespan).String(), ratio(r.Speedup()), fmt.Sprint(r.Messages), fmt.Sprint(r.Bytes),
		}
		for i := range r.Processors {
			row = append(row, number(unit, r.Processors[i].Time).String(), string(appendPercent(nil, &r.Processors[i])))
		}
		return append(row, make([]string, len(header)-len(row))...)
	})
}
