package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

const root = "../.."

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"distsim": main}) }

func TestScripts(t *testing.T) {
	examples, err := filepath.Abs(root + "/examples/loops")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: os.Getenv("DISTSIM_UPDATE") != "",
		Setup:         func(env *testscript.Env) error { env.Setenv("LOOPS", examples); return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARGS runs distsim, and demands that exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("distsim", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
		},
	})
}

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	shellWord    = regexp.MustCompile(`'[^']*'|\S+`)
)

// Every command that a page shows in a console block must print what follows it.
func TestDocumentedCommands(t *testing.T) {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, root+"/README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		blocks := consoleBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\\\n", ""), -1)
		if len(blocks) == 0 && strings.HasSuffix(page, "README.md") {
			t.Error("the README shows no command")
		}
		for _, block := range blocks {
			for _, example := range strings.Split("\n"+strings.TrimSuffix(block[1], "\n"), "\n$ ")[1:] {
				command, want, _ := strings.Cut(example, "\n")
				if diff := cmp.Diff(want, output(t, command)); diff != "" {
					t.Errorf("%s: %s (-shown +printed):\n%s", page, command, diff)
				}
			}
		}
	}
}

// Every command's help has an example. Those that need no MPI and no browser run as typed, in any folder.
func TestHelpExamples(t *testing.T) {
	for _, command := range newParser("").Model.Children {
		_, examples, found := strings.Cut(command.Detail, "Example:\n\n")
		if !found && !command.Hidden {
			t.Errorf("distsim %s --help has no example", command.Name)
		}
		for example := range strings.Lines(examples) {
			example, _, _ = strings.Cut(example, ">")
			if _, err := newParser("").Parse(wordsOf(example)[1:]); err != nil {
				t.Errorf("%s: %v", example, err)
			}
			if command.Name == "calibrate" || command.Name == "explore" {
				continue
			}
			if _, diagnostics, err := runIn(t, t.TempDir(), example); err != nil {
				t.Errorf("%s: %v\n%s", example, err, diagnostics)
			}
		}
	}
}

func wordsOf(command string) []string {
	words := shellWord.FindAllString(command, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	return words
}

func runIn(t *testing.T, folder, command string) (stdout, stderr string, err error) {
	t.Helper()
	var printed, diagnostics bytes.Buffer
	words := wordsOf(command)
	process := exec.CommandContext(t.Context(), words[0], words[1:]...)
	process.Dir, process.Stdout, process.Stderr = folder, &printed, &diagnostics
	err = process.Run()
	return printed.String(), diagnostics.String(), err
}

func standardOutput(t *testing.T, command string) string {
	t.Helper()
	printed, diagnostics, err := runIn(t, root, command)
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, diagnostics)
	}
	return printed
}

// output is what a terminal shows. A refusal is no failure.
func output(t *testing.T, command string) string {
	t.Helper()
	printed, diagnostics, err := runIn(t, root, command)
	if err != nil && !strings.Contains(diagnostics, "error: ") {
		t.Errorf("%s: %v\n%s", command, err, diagnostics)
	}
	if strings.HasPrefix(command, "go ") {
		diagnostics = "" // it may tell of downloads
	}
	return strings.TrimSuffix(diagnostics+printed, "\n")
}
