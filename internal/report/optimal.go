package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"distsim"
	"distsim/internal/diag"
	"distsim/internal/view"
	"distsim/optimal"
	"distsim/simulate/machine"
)

// Optimal writes the outcome of a search for each processor count.
func (w *Writer) Optimal(all []*distsim.Advice) {
	chosen := distsim.Enough(all)
	switch w.format {
	case JSON:
		advice := adviceOf(chosen)
		for i := 0; len(all) > 1 && i < len(all); i++ {
			advice.Results = append(advice.Results, adviceOf(all[i]))
		}
		writeJSON(w, advice)
	case CSV:
		var rows [][]string
		for _, a := range all {
			for _, c := range a.Candidates {
				rows = append(rows, []string{c.Name, c.Layout, number(a.Machine.Unit, c.Makespan).String(), ratio(c.Speedup), fmt.Sprint(c.Messages), ratio(c.Imbalance),
					ratio(c.CommPercent), fmt.Sprint(c.Memory), fmt.Sprint(a.Procs.CountOrDefault())})
			}
		}
		w.records([]string{"name", "layout", "makespan", "speedup", "messages", "imbalance", "comm_percent", "memory", "processors"}, len(rows), func(i int) []string { return rows[i] })
	case Table, Markdown:
		if len(all) > 1 {
			w.scaling(all)
		}
		w.advice(chosen, len(all) == 1)
	}
}

func (w *Writer) advice(a *distsim.Advice, alone bool) {
	w.paragraph(diag.Count(a.Procs.CountOrDefault(), "processor") + ", " + view.Conditions(a.Context))
	if alone && (a.Free != nil || len(a.Systems) <= mostSystems) {
		w.systems(a.Systems)
	}
	if a.Free == nil {
		w.conflict(a)
	} else if alone {
		w.families(a.Families)
	}
	w.ranking(a)
	w.standing(a)
	w.traffic(a)
	w.offers(a)
	w.notes(a.Notes)
}

func (w *Writer) scaling(all []*distsim.Advice) {
	var rows [][]string
	for _, a := range all {
		c, count := a.Best(), a.Procs.CountOrDefault()
		rows = append(rows, []string{a.Procs.String(), c.Name, a.Machine.Unit.Format(c.Makespan), ratio(c.Speedup), view.WholePercent(100 * c.Speedup / float64(count)),
			view.WholePercent(c.CommPercent), machine.FormatBytes(c.Memory)})
	}
	w.table(2, []string{"procs", "best layout", "makespan", "speedup", "efficiency", "comm", "memory"}, rows)
	w.paragraph(view.Sufficiency(all))
	var offers []string
	for _, a := range all {
		offers = append(offers, flagsOf(a, a.Best()))
	}
	w.verbatim(offers...)
}

func (w *Writer) conflict(a *distsim.Advice) {
	w.paragraph("No communication-free layout was found: " + a.Reason + ".")
	var lines []string
	for _, ref := range a.Conflict {
		lines = append(lines, fmt.Sprintf("%s: %s", ref.Pos, ref.Text))
	}
	w.verbatim(lines...)
}

func (w *Writer) ranking(a *distsim.Advice) {
	var rows [][]string
	for _, c := range a.Candidates {
		rows = append(rows, []string{c.Name, a.Machine.Unit.Format(c.Makespan), ratio(c.Speedup), view.WholePercent(c.CommPercent), ratio(c.Imbalance),
			machine.FormatBytes(c.Memory), strconv.FormatInt(c.Messages, 10)})
	}
	w.table(1, []string{"layout", "makespan", "speedup", "comm", "imbalance", "memory", "messages"}, rows)
}

// standing says how good the best layout is, and how that is known.
func (w *Writer) standing(a *distsim.Advice) {
	unit, best := a.Machine.Unit, a.Best()
	var lines []string
	switch {
	case a.Given == nil:
	case a.Given.Makespan > best.Makespan:
		lines = append(lines, fmt.Sprintf("The best is %s times as fast as the given layout, which takes %s.", ratio(a.Gain()), unit.Format(a.Given.Makespan)))
	case a.Given.Makespan == best.Makespan:
		lines = append(lines, "The given layout is as fast as the best.")
	default:
		lines = append(lines, fmt.Sprintf("The given layout is faster, at %s. It may hold copies, as --replicate allows, or be remapped.", unit.Format(a.Given.Makespan)))
	}
	if a.Proven() {
		lines = append(lines, fmt.Sprintf("It is optimal: no layout can take less than %s.", unit.Format(a.Bound)))
	} else if a.Bound > 0 {
		lines = append(lines, fmt.Sprintf("No layout can take less than %s; the best found is %s above that.", unit.Format(a.Bound), percent(float64(best.Makespan)/float64(a.Bound)-1)))
	}
	search := "Simulated " + diag.Count(a.Simulations, "layout")
	if a.Exhausted > 1 {
		search += fmt.Sprintf("; none of the %d that cut each array in blocks or in turn is faster", a.Exhausted)
	}
	w.paragraph(append(lines, search+endings[a.Ending])...)
}

var endings = map[optimal.Ending]string{
	optimal.Settled:     ".",
	optimal.OutOfBudget: ". The budget ran out; a larger --budget may find better.",
	optimal.Interrupted: " before the interrupt.",
}

// shownTraffic is how many references a table lists.
const shownTraffic = 6

func (w *Writer) traffic(a *distsim.Advice) {
	var rows [][]string
	var total float64
	for _, site := range a.Traffic {
		total += float64(site.Bytes)
	}
	for _, site := range a.Traffic[:min(len(a.Traffic), shownTraffic)] {
		rows = append(rows, []string{site.Reference, fmt.Sprintf("%s:%d", site.At.File.Name, site.At.Line()), fmt.Sprint(site.Messages), fmt.Sprint(site.Bytes), percent(float64(site.Bytes) / total)})
	}
	if rows != nil {
		w.table(2, []string{"the best still sends", "at", "messages", "bytes", "share"}, rows)
	}
}

func flagsOf(a *distsim.Advice, c *optimal.Candidate) string {
	return fmt.Sprintf("--procs %s --layout '%s'", cmp.Or(a.Procs.String(), strconv.Itoa(c.Processors)), c.Layout)
}

func (w *Writer) offers(a *distsim.Advice) {
	best, title := a.Best(), "The fastest layout found"
	if best == a.Free {
		title += ", which is communication-free"
	}
	w.paragraph(title + ":")
	w.verbatim(flagsOf(a, best))
	w.paragraph("As directives:")
	w.verbatim(a.Directives...)
	spreading := slices.IndexFunc(a.Candidates, func(c optimal.Candidate) bool { return c.Busy > 1 })
	if a.Free != nil && a.Free != best {
		w.paragraph(fmt.Sprintf("The fastest communication-free one (%s):", a.Free.Name))
		w.verbatim(flagsOf(a, a.Free))
	} else if spreading > 0 {
		w.paragraph(fmt.Sprintf("The fastest that spreads the work (%s):", a.Candidates[spreading].Name))
		w.verbatim(flagsOf(a, &a.Candidates[spreading]))
	}
}
