// Package driver takes a program through the passes: it loads it once, and then
// lays it out, lowers, simulates, searches, emits or verifies it for any setup.
//
// Several of a program's methods may run at once. Its results keep the node
// program, for the packages that draw them.
package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"distsim/codegen"
	"distsim/examples"
	"distsim/internal/course"
	"distsim/internal/cpp"
	"distsim/internal/diag"
	"distsim/internal/disk"
	"distsim/internal/dist"
	"distsim/internal/syntax"
	"distsim/ir"
	"distsim/parser"
)

// Source says where a program is, and what it is run with.
type Source struct {
	// Files are paths, in any order; "-" is Stdin. The files under examples/ are built in, for when the disk has none such.
	Files []string
	Stdin io.Reader
	// FS, if it is not nil, holds those, the included files and the program's input. It gets their paths as they are given.
	FS fs.FS
	// Form is that of all the files. By default the extension decides, or else the content.
	Form parser.Form
	// IncludeDirs are searched for an included file, after the including file's folder.
	IncludeDirs []string
	// Defines are the preprocessor's, each NAME or NAME=VALUE.
	Defines []string
	// Set gives values, such as "n=1024".
	Set []string
	// Entry is the subroutine to start at. By default it is the main program, or else the only one.
	Entry string
	// Shapes give the extents that declarations leave open, such as "a(64,64)".
	Shapes []string
	// Args are the simulated program's command arguments.
	Args []string
	// Input is the path of the file that the simulated program reads as standard input.
	Input string
	// Region is what alone is timed: a subroutine's name, or "FILE:FROM-TO".
	Region string
	// Trips fix how often loops run, each "LINE=N" or "FILE:LINE=N".
	Trips []string
	// SkipOutOfBounds skips each statement instance that leaves its array.
	SkipOutOfBounds bool
	// Procs is what number_of_processors() gives while loading. Each Setup has its own.
	Procs dist.Grid
}

// Program is a checked program.
type Program struct {
	course   *course.Course
	compiler *codegen.Compiler

	// These build it again, if it asks for number_of_processors().
	syntax  *syntax.Program
	options ir.Options
}

// Load reads and checks a program.
func Load(ctx context.Context, source Source) (*Program, error) {
	if err := source.Procs.Check(); err != nil {
		return nil, err
	}
	if source.FS == nil {
		source.FS = &disk.Files{Spare: examples.Files}
	}
	options, err := source.options()
	if err != nil {
		return nil, err
	}
	parsed, err := source.parse()
	if err != nil {
		return nil, err
	}
	return build(ctx, parsed, options)
}

// mostBuilds bounds the rounds in which a run tells the next build what it could not know.
const mostBuilds = 200

func build(ctx context.Context, parsed *syntax.Program, given ir.Options) (*Program, error) {
	options := given
	options.Flat, options.Measured = map[diag.Pos]bool{}, map[diag.Pos]ir.Measure{}
	for builds := 1; ; builds++ {
		program, err := ir.Build(parsed, options)
		if err != nil {
			return nil, err
		}
		charted, err := course.Chart(ctx, program)
		if err == nil {
			return &Program{charted, codegen.NewCompiler(program), parsed, given}, nil
		}
		if builds == mostBuilds || !options.Learn(err) {
			return nil, err
		}
	}
}

// on returns the program as it is on those processors.
func (p *Program) on(ctx context.Context, procs dist.Grid) (*Program, error) {
	if err := procs.Check(); err != nil {
		return nil, err
	}
	options := p.options
	if options.Processors = procs.CountOrDefault(); !p.course.Program.CountsProcessors || options.Processors == p.options.Processors {
		return p, nil
	}
	return build(ctx, p.syntax, options)
}

// mostFiles counts a file each time that it is included.
const mostFiles = 50_000

func (s Source) parse() (*syntax.Program, error) {
	var files []*diag.File
	for _, path := range s.Files {
		file, err := s.read(path, "source file")
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	bytes, inclusions := 0, 0
	count := func(file *diag.File, at diag.Pos) *diag.File {
		if bytes, inclusions = bytes+len(file.Text), inclusions+1; bytes > cpp.MostText || inclusions > mostFiles {
			diag.Raise(diag.Errorf(at, "with all that it includes, the source has more than %d MiB or %d files", cpp.MostText>>20, mostFiles).
				Hint("give only the files that the run needs, and check that no files include each other over and over"))
		}
		return file
	}
	if err := diag.Catch(func() {
		for _, file := range files {
			count(file, file.At(0))
		}
	}); err != nil {
		return nil, err
	}
	open := func(name string, at diag.Pos) *diag.File { return count(s.include(name, at), at) }
	return parser.ParseProgram(parser.Options{Form: s.Form, Defines: s.Defines, Open: open}, files...)
}

func (s Source) read(path, role string) (*diag.File, error) {
	if path != "-" || s.Stdin == nil {
		return readFrom(s.FS, path, role)
	}
	text, err := readAtMost(s.Stdin, role)
	if err != nil {
		return nil, diag.Errorf(diag.Pos{}, "cannot read standard input: %v", err).Hint("name a file instead")
	}
	return diag.NewFile("<stdin>", string(text)), nil
}

// include finds an included file. It raises its errors.
func (s Source) include(name string, at diag.Pos) *diag.File {
	for _, dir := range append([]string{filepath.Dir(at.File.Name)}, s.IncludeDirs...) {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		if info, err := fs.Stat(s.FS, path); err == nil && info.Mode().IsRegular() {
			file, err := readFrom(s.FS, path, "included file")
			if err != nil {
				diag.Raise(err)
			}
			return file
		}
	}
	diag.Raise(diag.Errorf(at, "cannot find the file %s", name).Hint("name its folder with -I"))
	return nil
}

func readAtMost(from io.Reader, role string) ([]byte, error) {
	most := int64(cpp.MostText)
	if role == inputRole {
		most = largestInput
	}
	text, err := io.ReadAll(io.LimitReader(from, most+1))
	if int64(len(text)) > most {
		return nil, fmt.Errorf("it has more than %d MiB", most>>20)
	}
	return text, err
}

func readFile(path, role string) (*diag.File, error) {
	return readFrom(&disk.Files{Spare: examples.Files}, path, role)
}

func readFrom(files fs.FS, path, role string) (*diag.File, error) {
	var text []byte
	file, err := files.Open(path)
	if err == nil {
		text, err = readAtMost(file, role)
		_ = file.Close() // it was only read
	}
	if err != nil {
		var cause *fs.PathError
		if errors.As(err, &cause) {
			err = cause.Err
		}
		return nil, diag.Errorf(diag.Pos{}, "cannot read the %s %s: %v", role, path, err).Hint("check the path")
	}
	return diag.NewFile(path, string(text)), nil
}
