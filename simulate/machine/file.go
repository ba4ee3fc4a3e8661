package machine

import (
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"distsim/internal/diag"
)

var topologies = strings.Fields("crossbar bus omega line ring chordal mesh torus tree star hypercube fattree")

// Parse reads a machine file. A key that it leaves out has the value of the
// paper machine, or 0 if the file gives its times in seconds.
func Parse(file *diag.File) (*Machine, error) {
	r := &reader{Machine: Paper(), given: map[*int64]int64{}}
	r.Name = file.Name
	var errs diag.List
	errs.Try(func() {
		setters := r.setters()
		for _, e := range readEntries(file) {
			errs.Try(func() { set(setters, e) })
		}
	})
	if err := errs.Err(); err != nil {
		return nil, err
	}
	if r.unitAt.File != nil && r.Unit == Seconds {
		r.Load, r.Store, r.Send = 0, 0, 0
	}
	for field, ticks := range r.given {
		*field = ticks
	}
	return r.Machine, nil
}

type reader struct {
	*Machine
	given  map[*int64]int64
	unitAt diag.Pos // the time that settled the unit
}

func (r *reader) setters() map[string]func(entry) {
	time := func(field *int64) func(entry) { return func(e entry) { r.given[field] = r.time(e) } }
	size := func(field *int64) func(entry) { return func(e entry) { *field = whole(e) } }
	return map[string]func(entry){
		"processor.load": time(&r.Load), "processor.store": time(&r.Store),
		"processor.flop": time(&r.Flop), "processor.guard": time(&r.Guard),
		"network.send": time(&r.Send), "network.receive": time(&r.Receive),
		"network.latency": time(&r.Latency), "network.byte": time(&r.Byte), "network.hop": time(&r.Hop),
		"network.flit": size(&r.Flit), "network.probe": size(&r.Probe),
		"network.switching": func(e entry) {
			r.Switching = Switching(choice(e, []string{string(Wormhole), string(StoreAndForward), string(Circuit)}))
		},
		"network.topology": func(e entry) {
			if name := choice(e, topologies); name != "crossbar" {
				diag.Raise(diag.Errorf(e.valueAt, "distsim does not simulate the %s topology", name).Hint(`use topology = "crossbar"`))
			}
		},
		"network.contention": func(e entry) {
			if e.kind != unstable.Bool || e.text != "false" {
				diag.Raise(diag.Errorf(e.valueAt, "distsim does not simulate contention").Hint("use contention = false"))
			}
		},
		"network.shape": notForCrossbar, "network.chord": notForCrossbar,
	}
}

func notForCrossbar(e entry) {
	diag.Raise(diag.Errorf(e.keyAt, "%s does not apply to a crossbar, the only topology that distsim simulates", e.name()).Hint("remove it"))
}

func (e entry) name() string { return e.key[strings.LastIndexByte(e.key, '.')+1:] }

func set(setters map[string]func(entry), e entry) {
	if setter := setters[e.key]; setter != nil && e.kind != unstable.Table {
		setter(e)
		return
	}
	if e.kind == unstable.Table {
		if tables := []string{"processor", "network"}; !slices.Contains(tables, e.key) {
			diag.Raise(diag.Errorf(e.keyAt, "a machine file has no table [%s]", e.key).
				Hint("%s", diag.Suggest(e.key, tables, "its tables are [processor] and [network]")))
		}
		return
	}
	var names []string
	for _, key := range slices.Sorted(maps.Keys(setters)) {
		table, name, _ := strings.Cut(key, ".")
		if name == e.name() {
			diag.Raise(diag.Errorf(e.keyAt, "%s belongs in the table [%s]", name, table).Hint("move it there"))
		}
		names = append(names, name)
	}
	diag.Raise(diag.Errorf(e.keyAt, "a machine file has no key %s", e.name()).
		Hint("%s", diag.Suggest(e.name(), names, "its keys are "+diag.Series(names))))
}

func choice(e entry, choices []string) string {
	word := strings.ToLower(e.text)
	if e.kind != unstable.String || !slices.Contains(choices, word) {
		diag.Raise(diag.Errorf(e.valueAt, "this is no %s that distsim knows", e.name()).
			Hint("%s", diag.Suggest(word, choices, "the choices are "+diag.Series(choices))))
	}
	return word
}

func whole(e entry) int64 {
	n, err := strconv.ParseInt(e.text, 0, 64)
	if e.kind != unstable.Integer || err != nil || n < 0 {
		diag.Raise(diag.Errorf(e.valueAt, "%s must be a whole number from 0 to 2**63-1", e.name()).Hint("correct the value"))
	}
	return n
}

func (r *reader) time(e entry) int64 {
	var ticks int64
	unit := Abstract
	switch {
	case e.kind == unstable.String:
		ticks, unit = picoseconds(e), Seconds
	case e.kind != unstable.Integer || strings.HasPrefix(e.text, "-"):
		diag.Raise(badTime(e))
	default:
		if ticks = whole(e); ticks == 0 {
			return 0
		}
	}
	if r.unitAt.File != nil && unit != r.Unit {
		diag.Raise(diag.Errorf(e.valueAt, "this file mixes times in seconds with whole numbers of ut; see line %d", r.unitAt.Line()).
			Hint(`give every time a unit, as in "1.5us", or none`))
	}
	r.Unit, r.unitAt = unit, e.valueAt
	return ticks
}

func badTime(e entry) *diag.Error {
	return diag.Errorf(e.valueAt, "%s must be a time: not negative, and whole unless it has a unit", e.name()).
		Hint(`write a whole number of ut, or a string such as "1.5us", in s, ms, us, ns or ps`)
}

func picoseconds(e entry) int64 {
	parts := regexp.MustCompile(`^\s*((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)\s*(\pL+)\s*$`).FindStringSubmatch(strings.ToLower(e.text))
	for _, scale := range scales {
		if parts == nil || strings.NewReplacer("µ", "u", "μ", "u").Replace(parts[2]) != scale.suffix {
			continue
		}
		amount, _ := new(big.Rat).SetString(parts[1])
		if amount.Mul(amount, big.NewRat(scale.ticks, 1)); !amount.IsInt() {
			diag.Raise(diag.Errorf(e.valueAt, "%s is not a whole number of picoseconds", e.text).Hint("round it"))
		}
		if !amount.Num().IsInt64() {
			diag.Raise(diag.Errorf(e.valueAt, "%s is too long a time", e.text).Hint("stay below 106 days"))
		}
		return amount.Num().Int64()
	}
	diag.Raise(badTime(e))
	return 0
}
