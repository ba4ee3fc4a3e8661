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

func output(t *testing.T, command string) string {
	t.Helper()
	words := shellWord.FindAllString(command, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	var printed, diagnostics bytes.Buffer
	process := exec.CommandContext(t.Context(), words[0], words[1:]...)
	process.Dir, process.Stdout, process.Stderr = root, &printed, &diagnostics
	if err := process.Run(); err != nil && !strings.Contains(diagnostics.String(), "error: ") {
		t.Errorf("%s: %v\n%s", command, err, &diagnostics)
	}
	if words[0] == "go" {
		diagnostics.Reset() // it may tell of downloads
	}
	return strings.TrimSuffix(diagnostics.String()+printed.String(), "\n")
}
