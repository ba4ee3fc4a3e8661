package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/driver"
	"distsim/internal/machine"
	"distsim/internal/report"
	"distsim/internal/spmd"
	"distsim/parser"
)

// programFlags are the flags of every command that reads a program.
type programFlags struct {
	Files []string `arg:"" name:"file" help:"Fortran source; - is standard input."`
	setupFlags
	sourceFlags
	formatFlag
}

// setupFlags say how a program is run, whatever its layout.
type setupFlags struct {
	Machine       []string `default:"paper" sep:"none" placeholder:"NAME|FILE" help:"A preset that distsim machines lists (default paper), or a TOML file. compare takes several."`
	Comm          string   `enum:",runtime,vector,tiles" default:"" placeholder:"runtime|vector|tiles" help:"How messages are made; by default runtime on the paper machine, else vector."`
	Strip         int64    `placeholder:"N" help:"Cut pipelines into strips of N iterations, instead of tuning that."`
	Tile          grid     `placeholder:"NxM" help:"Under --comm tiles, cut stencils into tiles of this shape, instead of tuning that."`
	TileSteps     *int64   `placeholder:"N" help:"Under --comm tiles, take N steps in each trip, instead of tuning that."`
	Migrate       []string `placeholder:"P@TIME" help:"Take processor P away at this time, for as long as its data takes to move."`
	NoReassociate bool     `help:"Keep floating-point sums and products in their order."`
}

// sourceFlags say how a program is read, and what it is run with.
type sourceFlags struct {
	Set             []string    `sep:"none" placeholder:"NAME=VALUE" help:"Give a constant, a variable or an element this value."`
	Entry           string      `placeholder:"NAME" help:"Start at this subroutine instead of the main program."`
	Shape           []string    `sep:"none" placeholder:"'a(64,64)'" help:"Give an array the extents that its declaration leaves open."`
	Args            words       `placeholder:"'10 1024'" help:"The simulated program's command arguments."`
	Stdin           string      `placeholder:"FILE" help:"The simulated program's standard input."`
	Region          string      `placeholder:"NAME|FILE:FROM-TO" help:"Time only this subroutine or these lines, and end after them."`
	Trips           []string    `sep:"none" placeholder:"[FILE:]LINE=N" help:"Run the loop that opens on this line exactly N times."`
	Include         []string    `short:"I" sep:"none" placeholder:"DIR" help:"Look for included files here too."`
	Define          []string    `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro for the preprocessor."`
	Form            parser.Form `enum:",free,fixed" default:"" placeholder:"free|fixed" help:"The source form; by default the extension or the content tells."`
	SkipOutOfBounds bool        `help:"Skip each statement instance that leaves its array."`
}

type formatFlag struct {
	Format report.Format `enum:"table,json,csv,markdown" default:"table" placeholder:"FORMAT" help:"table (default), json, csv or markdown."`
}

// layoutFlags choose one layout.
type layoutFlags struct {
	Layout  []string `sep:"none" placeholder:"TEXT|@FILE" help:"Use this layout instead of the source's directives."`
	Explain bool     `help:"Say how each reference is served: its pattern, its exchange, and what holds that there."`
	procsFlag
}

type procsFlag struct {
	Procs grid `placeholder:"N|NxM" help:"The processor count, or a grid."`
}

// Validate is called by kong.
func (f *layoutFlags) Validate() error {
	if len(f.Layout) > 1 {
		return fmt.Errorf("--layout is given %d times; put all arrays in one, or use distsim compare", len(f.Layout))
	}
	return nil
}

type grid dist.Grid

// UnmarshalText reads 16 or 4x4.
func (g *grid) UnmarshalText(text []byte) error {
	parsed, err := dist.ParseGrid(string(text))
	*g = grid(parsed)
	return err
}

// words is a command line.
type words []string

var wordPattern = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// Decode splits it at blanks that are outside quotes. It may start with a hyphen.
func (w *words) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("expected the program's arguments, in quotes")
	}
	for _, word := range wordPattern.FindAllStringSubmatch(fmt.Sprint(token.Value), -1) {
		*w = append(*w, word[1]+word[2]+word[3])
	}
	return nil
}

// load reads the program and the last machine named, and makes a setup for each layout and grid.
func (f *programFlags) load(c *console, layouts []string, grids ...grid) (*driver.Program, []driver.Setup, error) {
	if last := len(f.Machine) - 1; last > 0 {
		fmt.Fprintf(c.stderr, "warning: only compare takes several machines, so this is on %s\n", f.Machine[last])
	}
	return f.loadOn(c, f.Machine[len(f.Machine)-1:], layouts, grids)
}

func (f *programFlags) loadOn(c *console, names, layouts []string, grids []grid) (*driver.Program, []driver.Setup, error) {
	machines, err := loadMachines(c, names)
	setup, setupErr := f.setup()
	if slices.Contains(layouts, "") {
		setupErr = driver.ErrEmptyLayout
	}
	if err = cmp.Or(err, setupErr); err != nil {
		return nil, nil, err
	}
	var setups []driver.Setup
	for _, setup.Layout = range orZero(layouts) {
		if path, inFile := strings.CutPrefix(setup.Layout, "@"); inFile {
			c.files.Watch(path)
		}
		for _, procs := range orZero(grids) {
			setup.Procs = dist.Grid(procs)
			for _, setup.Machine = range machines {
				setups = append(setups, setup)
			}
		}
	}
	program, err := driver.Load(c.ctx, f.source(c, f.Files, setups[0].Procs))
	return program, setups, err
}

func loadMachines(c *console, names []string) (machines []*machine.Machine, err error) {
	for _, name := range names {
		c.files.Watch(name)
		m, err := driver.LoadMachine(name)
		if err != nil {
			return nil, err
		}
		if machines = append(machines, m); m.Unit != machines[0].Unit {
			return nil, diag.Errorf(diag.Pos{}, "the times of %s are in %s, and those of %s in %s", names[0], machines[0].Unit, name, m.Unit).Hint("compare machines that have the same unit")
		}
	}
	return machines, nil
}

// setup has all but the layout, the processors and the machine.
func (f *setupFlags) setup() (driver.Setup, error) {
	setup := driver.Setup{Comm: spmd.Strategy(f.Comm), Strip: f.Strip, Migrate: f.Migrate, KeepOrder: f.NoReassociate}
	for _, extent := range f.Tile {
		setup.Tile.Extents = append(setup.Tile.Extents, int64(extent))
	}
	if f.TileSteps != nil {
		setup.Tile.Steps = cmp.Or(*f.TileSteps, -1) // 0 would have it tuned
	}
	if f.Strip < 0 {
		return setup, diag.Errorf(diag.Pos{}, "a strip cannot have %d iterations", f.Strip).Hint("give --strip 1 or more, or leave it out")
	}
	return setup, nil
}

func (f *sourceFlags) source(c *console, files []string, procs dist.Grid) driver.Source {
	return driver.Source{
		Files: files, Stdin: c.stdin, FS: c.files, Form: f.Form, IncludeDirs: f.Include, Defines: f.Define,
		Set: f.Set, Entry: f.Entry, Shapes: f.Shape, Args: f.Args, Input: f.Stdin, Region: f.Region, Trips: f.Trips,
		SkipOutOfBounds: f.SkipOutOfBounds, Procs: procs,
	}
}

func orZero[T any](values []T) []T {
	if len(values) == 0 {
		return make([]T, 1)
	}
	return values
}

// report writes the warnings, then the result.
func (f *formatFlag) report(c *console, about driver.Context, write func(*report.Writer)) error {
	if c.tell("warning", about.Warnings); f.Format == report.CSV {
		c.tell("note", about.Notes) // CSV has no place for them
	}
	w := report.NewWriter(c.stdout, f.Format)
	w.Colour = c.colour
	write(w)
	return writeFailure("the result", w.Close())
}
