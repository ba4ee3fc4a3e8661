// Package machine describes what work and messages cost.
package machine

import (
	"strconv"

	"distsim/internal/space"
)

// Unit is what a tick stands for.
type Unit string

// The units.
const (
	Abstract Unit = "ut" // a tick is one abstract unit of time
	Seconds  Unit = "s"  // a tick is a picosecond
)

const ticksPerSecond = 1e12

// AppendNumber writes a time as a plain number in the unit.
func (u Unit) AppendNumber(text []byte, ticks int64) []byte {
	if u == Seconds {
		return strconv.AppendFloat(text, float64(ticks)/ticksPerSecond, 'g', -1, 64)
	}
	return strconv.AppendInt(text, ticks, 10)
}

// Format writes a time for people, with its unit.
func (u Unit) Format(ticks int64) string {
	if u == Abstract || ticks == 0 {
		return strconv.FormatInt(ticks, 10) + " " + string(u)
	}
	scale := scales[0]
	for _, larger := range scales {
		if ticks >= larger.ticks {
			scale = larger
		}
	}
	amount, decimals := float64(ticks)/float64(scale.ticks), 3
	for limit := 10.0; amount >= limit && decimals > 0; limit *= 10 {
		decimals--
	}
	return strconv.FormatFloat(amount, 'f', decimals, 64) + " " + scale.suffix
}

var scales = []struct {
	suffix string
	ticks  int64
}{{"ps", 1}, {"ns", 1e3}, {"us", 1e6}, {"ms", 1e9}, {"s", ticksPerSecond}}

// Switching is how a message crosses several links.
type Switching string

// The switching modes.
const (
	Wormhole        Switching = "wormhole"
	StoreAndForward Switching = "store-and-forward"
	Circuit         Switching = "circuit"
)

// Machine is a set of equal processors on a crossbar. Times are in ticks.
type Machine struct {
	Name string
	Unit Unit

	Load, Store, Flop, Guard          int64
	Send, Receive, Latency, Byte, Hop int64

	Switching   Switching
	Flit, Probe int64 // in bytes
}

// PaperName is the name of the default machine.
const PaperName = "paper"

// Paper is the machine that gives the times of the paper's tables.
func Paper() *Machine {
	return &Machine{Name: PaperName, Unit: Abstract, Load: 1, Store: 1, Send: 5, Switching: Wormhole}
}

// Flight is the time from a message's departure to its arrival. It stops at
// the largest int64.
func (m *Machine) Flight(bytes int64) int64 {
	switch m.Switching {
	case Wormhole:
		bytes = space.Add(bytes, m.Flit)
	case Circuit:
		bytes = space.Add(bytes, space.Multiply(2, m.Probe))
	case StoreAndForward:
	}
	return space.Add(space.Add(m.Latency, m.Hop), space.Multiply(bytes, m.Byte))
}
