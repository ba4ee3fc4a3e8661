package distsim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The manual's program builds in a module of its own, and prints what the manual shows.
func TestDocumentedProgram(t *testing.T) {
	t.Parallel()
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	checkout, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```\\s*```text\n(.*?)```").FindStringSubmatch(read("docs/api.md"))
	// Our own requirements stand in for go mod tidy, which would need the network.
	folder, module := t.TempDir(), strings.Replace(read("go.mod"), "module distsim", "module sweep", 1)
	for name, text := range map[string]string{"main.go": blocks[1], "go.mod": module, "go.sum": read("go.sum")} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var printed []byte
	for _, args := range [][]string{{"mod", "edit", "-require=distsim@v0.0.0", "-replace=distsim=" + checkout}, {"run", "."}} {
		process := exec.CommandContext(t.Context(), "go", args...)
		process.Dir = folder
		if printed, err = process.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, printed)
		}
	}
	if string(printed) != blocks[2] {
		t.Errorf("it prints\n%s", printed)
	}
}
