package report

import (
	"fmt"
	"slices"

	"distsim/internal/driver"
	"distsim/internal/words"
)

// Verify writes a successful verification.
func (w *Writer) Verify(v *driver.Verdict) {
	switch w.format {
	case JSON:
		writeJSON(w, struct {
			totalsJSON
			Verified  bool        `json:"verified"`
			MPI       bool        `json:"mpi"`
			Elements  int64       `json:"elements_compared"`
			Printed   int         `json:"printed_compared"`
			Tolerance float64     `json:"tolerance"`
			Measured  *timingJSON `json:"measured,omitempty"`
		}{w.totalsOf(v.Result), true, v.Real, v.Elements, v.Printed, v.Tolerance, (*timingJSON)(v.Measured)})
	case CSV:
		w.records([]string{"verified", "elements_compared", "printed_compared", "makespan", "messages", "measured"}, 1, func(int) []string {
			measured := ""
			if v.Measured != nil {
				measured = fmt.Sprint(v.Measured.Seconds)
			}
			return []string{"true", fmt.Sprint(v.Elements), fmt.Sprint(v.Printed), number(v.Machine.Unit, v.Makespan).String(), fmt.Sprint(v.Messages), measured}
		})
	case Table, Markdown:
		w.setting(v.Result)
		notes := v.Notes
		if v.Tolerance > 0 {
			notes = append(slices.Clip(notes), fmt.Sprintf("for that, real values were compared to within %g of the largest in their variable, or of 1", v.Tolerance))
		}
		defer w.notes(notes)
		defer w.Explain(v.Plan)
		if v.Real {
			w.paragraph(
				fmt.Sprintf("Verified under MPI: %s and %s of output equal the sequential program's.",
					words.Count(v.Elements, "array element"), words.Count(v.Printed, "line")),
				"Each rank's messages and bytes equal the simulator's.", totals(v.Result))
			w.timing(v)
			return
		}
		w.paragraph(
			fmt.Sprintf("Verified: %s, the scalars that are still in use and %s equal the sequential program's.",
				words.Count(v.Elements, "array element"), words.Count(v.Printed, "printed value")),
			"Each processor's time equals the simulator's.", totals(v.Result))
	}
}

type timingJSON struct {
	Seconds float64 `json:"time"`
	Runs    int     `json:"runs"`
	Noise   float64 `json:"noise"`
}

func (w *Writer) timing(v *driver.Verdict) {
	m := v.Measured
	if m == nil {
		return
	}
	basis := "1 run"
	if m.Runs > 1 {
		basis = fmt.Sprintf("the median of %d runs, with %s noise", m.Runs, percent(m.Noise))
	}
	w.paragraph(fmt.Sprintf("Predicted %s, measured %s (%s): %+.1f%%.", v.Machine.Unit.Format(v.Makespan), seconds(m.Seconds), basis,
		100*(v.Machine.Unit.Seconds(v.Makespan)/max(m.Seconds, 1e-9)-1)))
}
