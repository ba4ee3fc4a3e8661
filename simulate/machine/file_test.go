package machine_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"distsim/internal/diag"
	"distsim/simulate/machine"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]machine.Machine{
		"": {Unit: "ut", Load: 1, Store: 1, Send: 5},
		"\uFEFF# m\xe1quina\r\n[processor]\r\nguard = 2\r\n[NETWORK]\r\nsend = 1_000": {Unit: "ut", Load: 1, Store: 1, Guard: 2, Send: 1000},
		"[network]\nlatency = \"1.5us\"\nbyte = '0.08 ns'\nhop = 0\nflit = 4":         {Unit: "s", Latency: 1_500_000, Byte: 80, Flit: 4},
		"network = { send = \"2µs\" }\nprocessor.flop = \"1e-9s\"":                    {Unit: "s", Send: 2_000_000, Flop: 1000},
	} {
		want.Name, want.Switching = "m.toml", machine.Wormhole
		got, err := machine.Parse(diag.NewFile("m.toml", text))
		if diff := cmp.Diff(&want, got); err != nil || diff != "" {
			t.Errorf("%q: %v %s", text, err, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"[network]\nlatancy = 3":                      "m.toml:2:1: error: a machine file has no key latancy\n    latancy = 3\n    ^\n  did you mean latency?",
		"[network]\nload = 3":                         "2:1: error: load belongs in the table [processor]",
		"[netwrk]":                                    "1:2: error: a machine file has no table [netwrk]",
		"[network]\nsend = -1":                        "2:8: error: send must be a time: not negative",
		"[network]\nsend = 1.5":                       "2:8: error: send must be a time",
		"[network]\nsend = \"5\"":                     "2:8: error: send must be a time",
		"[network]\nsend = 5\nbyte = \"1ns\"":         "3:8: error: this file mixes",
		"[network]\nbyte = \"0.5ps\"":                 "2:8: error: 0.5ps is not a whole number of picoseconds",
		"[network]\nsend = 5\nsend = 6":               "error: this is not valid TOML",
		"[network]\nsend = 5us":                       "error: this is not valid TOML",
		"[network]\nswitching = \"wormhol\"":          "did you mean wormhole?",
		"[network]\nsend = 99999999999999999999":      "m.toml:2:8: error: ",
		"[network]\ntopology = \"torus\"":             "2:12: error: distsim does not simulate the torus topology",
		"[network]\ntopology = \"crossbar\"\nflit=-1": "3:6: error: flit must be a whole number",
	} {
		if _, err := machine.Parse(diag.NewFile("m.toml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestFlight(t *testing.T) {
	for switching, want := range map[machine.Switching]int64{machine.StoreAndForward: 187, machine.Wormhole: 207, machine.Circuit: 247} {
		m := machine.Machine{Latency: 100, Hop: 7, Byte: 10, Flit: 2, Probe: 3, Switching: switching}
		if got := m.Flight(8); got != want {
			t.Errorf("%s: %d, want %d", switching, got, want)
		}
	}
}
