package report

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"

	"distsim"
	"distsim/simulate"
	"distsim/simulate/machine"
)

const schema = 1

// heading opens every JSON result.
type heading struct {
	Schema   int          `json:"schema"`
	Unit     machine.Unit `json:"unit"`
	Machine  string       `json:"machine"`
	Comm     string       `json:"comm"`
	Notes    []string     `json:"notes"`
	Warnings []string     `json:"warnings"`
}

func headingOf(c distsim.Context) heading {
	return heading{schema, c.Machine.Unit, c.Machine.Name, string(c.Comm), append([]string{}, c.Notes...), append([]string{}, c.Warnings...)}
}

func number(unit machine.Unit, ticks int64) json.Number {
	return json.Number(unit.AppendNumber(nil, ticks))
}

func encode[T any](w *Writer, value T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	w.note(encoder.Encode(value))
	return text.Bytes()
}

func writeJSON[T any](w *Writer, value T) { w.print(string(encode(w, value))) }

// openJSON writes an object, and leaves it open inside one more key's list.
func openJSON[T any](w *Writer, value T, key string) {
	w.print(string(bytes.TrimSuffix(encode(w, value), []byte("}\n"))) + `,"` + key + `":[`)
}

type mappingJSON struct {
	Array   string `json:"array"`
	Mapping string `json:"mapping"`
}

type totalsJSON struct {
	heading
	Layout     string            `json:"layout"`
	Mappings   []mappingJSON     `json:"mappings"`
	Makespan   json.Number       `json:"makespan"`
	Sequential json.Number       `json:"sequential"`
	Speedup    float64           `json:"speedup"`
	Messages   int64             `json:"messages"`
	Bytes      int64             `json:"bytes"`
	Strip      int64             `json:"strip,omitempty"`
	References []explanationJSON `json:"references,omitempty"`
	Links      []linkJSON        `json:"links,omitempty"`
	detailsJSON
}

type linkJSON struct {
	Link     string      `json:"link"`
	Busy     json.Number `json:"busy"`
	Queued   json.Number `json:"queued"`
	Messages int64       `json:"messages"`
	Bytes    int64       `json:"bytes"`
}

func (w *Writer) totalsOf(r *distsim.Result) totalsJSON {
	unit := r.Machine.Unit
	totals := totalsJSON{
		headingOf(r.Context), r.Layout, []mappingJSON{}, number(unit, r.Makespan), number(unit, r.Sequential), r.Speedup(), r.Messages, r.Bytes,
		0, w.explanations(r.Plan), nil, w.detailsOf(r),
	}
	for _, l := range r.Links {
		totals.Links = append(totals.Links, linkJSON{l.Name, number(unit, l.Busy), number(unit, l.Queued), l.Messages, l.Bytes})
	}
	if r.Node.Pipelines != nil {
		totals.Strip = r.Node.Strip
	}
	for _, m := range r.Mappings {
		totals.Mappings = append(totals.Mappings, mappingJSON{m.Array, m.Text})
	}
	return totals
}

// processorFields are the keys in JSON, and the columns in CSV.
var processorFields = []string{
	"id", "time", "compute", "send", "receive", "wait", "comm_percent", "assignments", "sent", "received", "bytes_sent", "elements",
}

// appendProcessor writes the fields of processor i, each after its prefix.
func appendProcessor(text []byte, r *distsim.Result, i int, prefixes []string) []byte {
	p := &r.Processors[i]
	text = strconv.AppendInt(append(text, prefixes[0]...), int64(i+1), 10)
	for k, ticks := range [...]int64{p.Time, p.Compute, p.Send, p.Receive, p.Wait} {
		text = r.Machine.Unit.AppendNumber(append(text, prefixes[1+k]...), ticks)
	}
	text = appendPercent(append(text, prefixes[6]...), p)
	for k, count := range [...]int64{p.Assignments, p.Sent, p.Received, p.BytesSent, r.Elements[i]} {
		text = strconv.AppendInt(append(text, prefixes[7+k]...), count, 10)
	}
	return text
}

func appendPercent(text []byte, p *simulate.Processor) []byte {
	hundredths := int64(math.Round(100 * p.CommPercent()))
	return append(strconv.AppendInt(text, hundredths/100, 10), '.', byte('0'+hundredths/10%10), byte('0'+hundredths%10))
}

// runJSON streams the processors, since a million would not fit an encoder's memory.
func (w *Writer) runJSON(r *distsim.Result) {
	openJSON(w, w.totalsOf(r), "processors")
	prefixes := make([]string, len(processorFields))
	for k, field := range processorFields {
		prefixes[k] = `,"` + field + `":`
	}
	prefixes[0] = "\n{" + prefixes[0][1:]
	var text []byte
	for i := range r.Processors {
		if text = append(appendProcessor(text[:0], r, i, prefixes), '}'); i < len(r.Processors)-1 {
			text = append(text, ',')
		}
		_, _ = w.out.Write(text) // the buffer keeps its error
	}
	w.print("]}")
}
