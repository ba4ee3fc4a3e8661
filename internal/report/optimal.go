package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"distsim"
	"distsim/internal/diag"
	"distsim/optimal"
)

// Optimal writes the outcome of a search.
func (w *Writer) Optimal(a *distsim.Advice) {
	switch w.format {
	case JSON:
		writeJSON(w, adviceOf(a))
	case CSV:
		w.records([]string{"name", "layout", "makespan", "speedup", "messages", "imbalance"}, len(a.Candidates), func(i int) []string {
			c := a.Candidates[i]
			return []string{c.Name, c.Layout, number(a.Machine.Unit, c.Makespan).String(), ratio(c.Speedup), fmt.Sprint(c.Messages), ratio(c.Imbalance)}
		})
	case Table, Markdown:
		w.paragraph(diag.Count(a.Procs.CountOrDefault(), "processor") + ", " + conditions(a.Context))
		w.systems(a.Systems)
		if a.Free != nil {
			w.families(a.Families)
		} else {
			w.conflict(a)
		}
		w.ranking(a)
		w.notes(a.Notes)
	}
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
		rows = append(rows, []string{c.Name, a.Machine.Unit.Format(c.Makespan), ratio(c.Speedup), strconv.FormatInt(c.Messages, 10), ratio(c.Imbalance)})
	}
	w.table(1, []string{"layout", "makespan", "speedup", "messages", "imbalance"}, rows)
	offer := func(title string, c *optimal.Candidate) {
		w.paragraph(fmt.Sprintf("%s (%s):", title, c.Name))
		w.verbatim(fmt.Sprintf("--procs %s --layout '%s'", cmp.Or(a.Procs.String(), strconv.Itoa(c.Processors)), c.Layout))
	}
	switch best := &a.Candidates[0]; {
	case best == a.Free:
		offer("The fastest layout found is communication-free", best)
	case a.Free != nil:
		offer("The fastest layout found", best)
		offer("The fastest communication-free one", a.Free)
	default:
		if offer("The fastest layout found", best); best.Busy < 2 {
			for i := range a.Candidates {
				if a.Candidates[i].Busy > 1 {
					offer("The fastest that spreads the work", &a.Candidates[i])
					break
				}
			}
		}
	}
}

type planeJSON struct {
	Array        string  `json:"array"`
	Coefficients []int64 `json:"coefficients"`
	Offset       int64   `json:"offset"`
	Modulus      int64   `json:"modulus,omitempty"`
}

type candidateJSON struct {
	Name      string      `json:"name"`
	Layout    string      `json:"layout"`
	Makespan  json.Number `json:"makespan"`
	Messages  int64       `json:"messages"`
	Speedup   float64     `json:"speedup"`
	Imbalance float64     `json:"imbalance"`
}

type adviceJSON struct {
	heading
	Processors  int             `json:"processor_count"`
	Free        bool            `json:"communication_free"`
	Layout      string          `json:"layout"`
	Makespan    json.Number     `json:"makespan"`
	Hyperplanes []planeJSON     `json:"hyperplanes"`
	FreeLayout  *string         `json:"free_layout"`
	Conflict    []string        `json:"conflict"`
	Reason      string          `json:"reason,omitempty"`
	Candidates  []candidateJSON `json:"candidates"`
}

func adviceOf(a *distsim.Advice) adviceJSON {
	advice := adviceJSON{heading: headingOf(a.Context), Processors: a.Procs.CountOrDefault(), Hyperplanes: []planeJSON{}, Conflict: []string{}, Reason: a.Reason}
	for _, c := range a.Candidates {
		advice.Candidates = append(advice.Candidates,
			candidateJSON{c.Name, c.Layout, number(a.Machine.Unit, c.Makespan), c.Messages, c.Speedup, c.Imbalance})
	}
	advice.Layout, advice.Makespan = advice.Candidates[0].Layout, advice.Candidates[0].Makespan
	if a.Free != nil {
		advice.Free, advice.FreeLayout = true, &a.Free.Layout
	}
	if family := a.Hyperplanes(); family != nil {
		for _, p := range family.Planes {
			advice.Hyperplanes = append(advice.Hyperplanes, planeJSON{p.Array.Name, p.Coefficients, p.Offset, p.Modulus})
		}
	}
	for _, ref := range a.Conflict {
		advice.Conflict = append(advice.Conflict, fmt.Sprintf("%s at %s", ref.Text, ref.Pos))
	}
	return advice
}
