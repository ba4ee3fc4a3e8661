package distsim

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"distsim/codegen"
	"distsim/distribute"
	"distsim/internal/calibrate"
	"distsim/internal/diag"
	"distsim/internal/interp"
	"distsim/internal/mpi"
	"distsim/internal/toolchain"
	"distsim/ir"
	"distsim/simulate"
	"distsim/simulate/machine"
)

// Calibration is a machine whose costs are being fitted to measurements. Its
// methods may be called in any number and order, but nests come last: their
// times are kept as multiples of the machine's.
type Calibration struct {
	Machine *machine.Machine
	Fits    []Fit
	Nests   []TimedNest
	Notes   []string
}

// Fit tells how well some costs match their measurements.
type Fit = calibrate.Quality

// TimedNest is a nest's sequential time in seconds, as measured and as the machine's general costs give it.
type TimedNest struct {
	Place             string
	Measured, General float64
	Noise             float64
}

// NewCalibration starts from a copy of a machine in seconds, or with nil, from a crossbar that costs nothing.
func NewCalibration(base *machine.Machine) (*Calibration, error) {
	if base == nil {
		return &Calibration{Machine: &machine.Machine{Name: "calibrated", Unit: machine.Seconds, Network: machine.Network{Topology: machine.Crossbar}}}, nil
	}
	if base.Unit != machine.Seconds {
		return nil, diag.Errorf(diag.Pos{}, "the machine %s is in ut, and measured times are in seconds", base.Name).
			Hint("start from a machine in seconds, or leave --machine out")
	}
	return &Calibration{Machine: new(*base)}, nil
}

// Measure runs the benchmarks on so many ranks, and fits the costs of work and of messages.
func (c *Calibration) Measure(ctx context.Context, tools Toolchain, ranks int, duration time.Duration) error {
	if ranks < 2 {
		return diag.Errorf(diag.Pos{}, "messages cannot be measured on %s", diag.Count(ranks, "rank")).Hint("give --procs 2 or more")
	}
	return tools.work(ctx, true, duration, func(ctx context.Context, shop *toolchain.Workshop) error {
		measured, err := calibrate.Measure(ctx, shop, ranks, duration)
		if err != nil {
			return err
		}
		c.Notes = append(c.Notes, fmt.Sprintf("measured in %s on %d ranks, built with %s", diag.Count(measured.Rounds, "round"), ranks, shop.Compiler()))
		levels, quality := measured.Alone.Fit(measured.Crowded)
		m := c.Machine
		m.Pace, m.Levels, m.Nests, c.Fits = levels[0].Pace, levels[1:], nil, append(c.Fits, quality)
		if err := c.measureGuard(ctx, shop, ranks); err != nil {
			return err
		}
		if len(measured.Between) > 0 {
			c.fitNetwork(measured.Between, "messages between nodes")
			m.Node.Processors, m.Node.Placement = measured.Together, nil
		}
		switch {
		case len(measured.Inside) == 0:
		case m.Node.Processors > 1:
			m.Node.Tariff, quality = measured.Inside.Fit("messages inside a node")
			c.Fits = append(c.Fits, quality)
		default:
			c.fitNetwork(measured.Inside, "messages")
			c.Notes = append(c.Notes, "all ranks were on one host, so every message costs what it does inside a node; launch them on two for a cluster")
		}
		return nil
	})
}

// guardedProgram sends nothing, so under run-time resolution its time is that of its ownership tests.
const guardedProgram = `double precision a(500,500), b(500,500)
!hpf$ distribute (*,block) :: a, b
do k = 1, 4
  a = a + b
end do`

func (c *Calibration) measureGuard(ctx context.Context, shop *toolchain.Workshop, ranks int) error {
	program, err := Load(ctx, Source{Files: []string{"-"}, Stdin: strings.NewReader(guardedProgram)})
	if err != nil {
		return err
	}
	counting := &machine.Machine{Pace: machine.Pace{Guard: 1}}
	guards, err := program.Run(ctx, Setup{Procs: distribute.Grid{ranks}, Machine: counting, Comm: codegen.Runtime})
	var text strings.Builder
	if err == nil {
		err = guards.Emit(ctx, &text, TimedMPI)
	}
	if err == nil {
		_, err = shop.Build(ctx, "guards", text.String())
	}
	if err != nil {
		return err
	}
	accounts, err := timeRuns(ctx, shop, "guards", ranks, time.Second)
	if err != nil {
		return err
	}
	m := c.Machine
	m.Guard = int64(accounts[0].Median() / m.Unit.Seconds(guards.Makespan) / (1 + m.Crowding))
	for i := range m.Levels {
		m.Levels[i].Guard = m.Guard
	}
	return nil
}

// fitNetwork has the tariff stand for the whole flight.
func (c *Calibration) fitNetwork(messages calibrate.Messages, what string) {
	n := &c.Machine.Network
	tariff, quality := messages.Fit(what)
	n.Tariff, n.Hop, n.Flit, n.Probe, n.Switching, c.Fits = tariff, 0, 0, 0, machine.Wormhole, append(c.Fits, quality)
}

// Read fits the network's costs to a CSV file of sizes and one-way times, or to the output of osu_latency.
func (c *Calibration) Read(path string) error {
	file, err := readFile(path, "table of times")
	if err != nil {
		return err
	}
	messages, notes, err := calibrate.ReadTable(file)
	if err != nil {
		return err
	}
	c.fitNetwork(messages, "messages")
	c.Notes = append(append(c.Notes, notes...), "messages were fitted to "+path+
		", which cannot show overheads or an eager limit: each end pays a quarter of the smallest message's time, and no message waits")
	if m := c.Machine; m.Pace == (machine.Pace{}) && m.Levels == nil {
		preset, err := LoadMachine("cluster")
		if err != nil {
			return err
		}
		m.Pace, c.Notes = preset.Pace, append(c.Notes, "computing was not measured, and has the illustrative costs of the preset cluster")
	}
	return nil
}

// leastShare of a program's time makes a nest worth keeping.
const leastShare = 0.005

// TimeNests runs a program sequentially, and has the machine keep how its nests differ from the general costs.
func (c *Calibration) TimeNests(ctx context.Context, p *Program, tools Toolchain, duration time.Duration) error {
	source := p.course.Program
	if err := interp.RequireRoom(source.Arrays(), 1); err != nil {
		return err
	}
	// Arrays that are laid out, if on one processor, are declared as a parallel program has them. That changes what the compiler makes of the loops.
	var ranks []string
	for _, array := range source.Arrays() {
		ranks = append(ranks, "*("+strings.Repeat("*,", array.Rank()-1)+"block)")
	}
	slices.Sort(ranks)
	plan, err := p.Compile(ctx, Setup{Layout: strings.Join(slices.Compact(ranks), " "), Procs: distribute.Grid{1}, Comm: codegen.Vector, KeepOrder: true})
	if err != nil {
		return err
	}
	nests := calibrate.Nests(plan.Node.Body)
	groups := calibrate.Groups(nests)
	if groups == nil {
		return diag.Errorf(diag.Pos{}, "the program has no loop to time").Hint("calibrate without it, or check --entry and --region")
	}
	// Unset data gets its seeded values, since zeros can be faster than any real input.
	text, err := mpi.Emit(plan.Node, mpi.Options{Seeded: func(*ir.Var) bool { return true }, Stopwatch: plan.stopwatch(nests...)})
	if err != nil {
		return err
	}
	return tools.work(ctx, true, duration, func(ctx context.Context, shop *toolchain.Workshop) error {
		if _, err := shop.Build(ctx, "sequential", text); err != nil {
			return err
		}
		accounts, err := timeRuns(ctx, shop, "sequential", 1, duration)
		if err != nil {
			return err
		}
		c.Notes = append(c.Notes, fmt.Sprintf("the nests of %s were timed in %s, built with %s", groups[0].At.File.Name, diag.Count(len(accounts[0]), "run"), shop.Compiler()))
		if accounts[0].Median() < 0.01 {
			c.Notes = append(c.Notes, "that program ran for under 10 ms, which is short to time: a larger size would serve better")
		}
		return c.scaleNests(ctx, plan, groups, accounts)
	})
}

func (c *Calibration) scaleNests(ctx context.Context, plan *Plan, groups []*calibrate.Group, accounts []calibrate.Samples) error {
	_, bytes := plan.Node.Layout.Footprint()
	sequential := func(nests []machine.Nest) (float64, error) {
		m := *c.Machine
		m.Nests = nests
		result, err := simulate.Run(ctx, plan.program.course, plan.Node, &m)
		if err != nil {
			return 0, err
		}
		return m.Unit.Seconds(result.Sequential), nil
	}
	whole, err := sequential(nil)
	if err != nil {
		return err
	}
	files := filesOf(plan.Node.Source.Body)
	kept := slices.DeleteFunc(slices.Clone(c.Machine.Nests), func(n machine.Nest) bool {
		return slices.ContainsFunc(files, func(f *diag.File) bool { return n.In(f) && (n.Bytes == bytes || !n.Current(f)) })
	})
	for _, g := range groups {
		seconds := make(calibrate.Samples, len(accounts[0]))
		for _, nest := range g.Members {
			floats.Add(seconds, accounts[1+nest])
		}
		if seconds.Median() < leastShare*accounts[0].Median() {
			continue
		}
		// What doubling its costs adds is its share.
		doubled, err := sequential(g.Scaled(2, bytes))
		if err != nil {
			return err
		}
		if general := doubled - whole; general > 0 {
			scale, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", min(max(seconds.Median()/general, 1e-6), 1e6)), 64) // it is a number
			kept = append(kept, g.Scaled(scale, bytes)...)
			c.Nests = append(c.Nests, TimedNest{fmt.Sprintf("%s:%d", g.At.File.Name, g.At.Line()), seconds.Median(), general, seconds.Noise()})
		}
	}
	c.Machine.Nests = kept
	return nil
}

// File is the machine as a file, under comments that say how it was made.
func (c *Calibration) File() string {
	text := "# Fitted by distsim calibrate.\n"
	for _, note := range c.Notes {
		text += "# Note: " + diag.Clip(note, len(note)) + ".\n"
	}
	for _, f := range c.Fits {
		text += fmt.Sprintf("# The fit of %s is typically %.1f%% out, and at worst %.1f%%.\n", f.What, 100*f.Median, 100*f.Worst)
	}
	return text + "\n" + c.Machine.TOML()
}
