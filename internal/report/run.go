package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"distsim/internal/diag"
	"distsim/internal/driver"
	"distsim/internal/machine"
	"distsim/internal/view"
	"distsim/simulate"
)

// mostRows is the processor count above which a run's table summarises.
const mostRows = 32

// Run writes one simulated layout.
func (w *Writer) Run(r *driver.Result) {
	switch w.format {
	case JSON:
		w.runJSON(r)
		w.print("\n")
	case CSV:
		if header, rows := w.rows(r); header != nil {
			w.records(header, len(rows), func(i int) []string { return rows[i] })
			return
		}
		fields := fieldsOf(r)
		commas := append([]string{""}, slices.Repeat([]string{","}, len(fields)-1)...)
		w.print(strings.Join(fields, ",") + "\n")
		for i := range r.Processors {
			w.print(string(appendProcessor(nil, r, i+1, commas)) + "\n")
		}
		if r.Master != nil {
			w.print("master" + string(appendProcessor(nil, r, 0, commas)[1:]) + "\n")
		}
	case Table, Markdown:
		w.setting(r)
		w.processors(r)
		w.bars(r)
		w.paragraph(totals(r))
		w.links(r)
		if w.Map {
			w.maps(r.Plan)
		}
		if w.Profile != nil {
			w.lines(r)
		}
		w.Explain(r.Plan)
		w.owners()
		w.notes(r.Notes)
	}
}

func (w *Writer) setting(r *driver.Result) {
	w.paragraph(view.Crew(r.Context, len(r.Processors)) + ", " + view.Conditions(r.Context))
	width := 0
	for _, m := range r.Mappings {
		width = max(width, len(m.Shape))
	}
	var lines []string
	for _, m := range r.Mappings {
		lines = append(lines, fmt.Sprintf("%-*s  %s", width, m.Shape, m.Text))
	}
	w.verbatim(lines...)
}

func totals(r *driver.Result) string {
	unit := r.Machine.Unit
	text := fmt.Sprintf("Makespan %s, sequential %s, speedup %s; %s, %s", unit.Format(r.Makespan), unit.Format(r.Sequential),
		ratio(r.Speedup()), diag.Count(r.Messages, "message"), diag.Count(r.Bytes, "byte"))
	if r.Machine.Power != nil {
		text += "; " + machine.FormatEnergy(r.Energy)
	}
	return text + "."
}

// metered adds a cell to a row if the machine gives energy.
func metered(c driver.Context, row []string, cell string) []string {
	if c.Machine.Power == nil {
		return row
	}
	return append(row, cell)
}

func (w *Writer) processors(r *driver.Result) {
	row := func(label string, i int) []string {
		p, _ := numbered(r, i+1)
		unit := r.Machine.Unit
		return metered(r.Context, []string{
			label + driver.ProcessorName(i+1), unit.Format(p.Time), unit.Format(p.Compute), unit.Format(p.Send), unit.Format(p.Receive),
			unit.Format(p.Wait), share(p), strconv.FormatInt(p.Sent, 10), strconv.FormatInt(p.Received, 10),
		}, machine.FormatEnergy(p.Energy))
	}
	var rows [][]string
	if r.Master != nil {
		rows = append(rows, row("", -1))
	}
	if len(r.Processors) <= mostRows {
		for i := range r.Processors {
			rows = append(rows, row("", i))
		}
	} else {
		for k, i := range spread(r.Processors) {
			rows = append(rows, row(spreadLabels[k]+": ", i))
		}
	}
	w.table(1, metered(r.Context, []string{"processor", "time", "compute", "send", "receive", "wait", "comm", "sent", "received"}, "energy"), rows)
	if len(r.Processors) > mostRows {
		w.paragraph(fmt.Sprintf("These are 3 of the %d processors; --format json or csv lists all.", len(r.Processors)))
	}
}

// shownLinks is how many of the busiest links a table lists.
const shownLinks = 5

func (w *Writer) links(r *driver.Result) {
	if r.Links == nil {
		return
	}
	var rows [][]string
	for _, l := range r.Links[:min(len(r.Links), shownLinks)] {
		unit := r.Machine.Unit
		rows = append(rows, []string{
			l.Name, unit.Format(l.Busy), percent(float64(l.Busy) / float64(max(r.Makespan, 1))), unit.Format(l.Queued), fmt.Sprint(l.Messages), fmt.Sprint(l.Bytes),
		})
	}
	w.table(1, []string{"busiest links", "busy", "load", "queued", "messages", "bytes"}, rows)
}

var spreadLabels = []string{"slowest", "median", "fastest"}

// spread picks the processors that spreadLabels name.
func spread(processors []simulate.Processor) []int {
	times := make([]int64, len(processors))
	for i := range processors {
		times[i] = processors[i].Time
	}
	sorted := slices.Clone(times)
	slices.SortFunc(sorted, func(a, b int64) int { return cmp.Compare(b, a) })
	return []int{slices.Index(times, sorted[0]), slices.Index(times, sorted[len(sorted)/2]), slices.Index(times, sorted[len(sorted)-1])}
}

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
					diag.Count(v.Elements, "array element"), diag.Count(v.Printed, "line")),
				"Each rank's messages and bytes equal the simulator's.", totals(v.Result))
			w.timing(v)
			return
		}
		w.paragraph(
			fmt.Sprintf("Verified: %s, the scalars that are still in use and %s equal the sequential program's.",
				diag.Count(v.Elements, "array element"), diag.Count(v.Printed, "printed value")),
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

// Listing wraps generated code in JSON, or else as a block of Markdown.
func (w *Writer) Listing(plan *driver.Plan, language driver.Language, text string) {
	if w.format != JSON {
		w.block(text)
		return
	}
	writeJSON(w, struct {
		heading
		Emit driver.Language `json:"emit"`
		Text string          `json:"text"`
	}{headingOf(plan.Context), language, text})
}
