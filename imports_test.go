package distsim_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The architecture page lists every package, each after all that it imports.
func TestImportsGoOneWay(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## Packages")
	table, _, _ = strings.Cut(table, "\n## ")
	var order []string
	for _, cell := range regexp.MustCompile(`(?m)^\| [^|]*`).FindAllString(table, -1) {
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(cell, -1) {
			order = append(order, name[1])
		}
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(strings.ReplaceAll(line, "distsim/", ""))
		place := slices.Index(order, names[0])
		if place < 0 {
			t.Errorf("the page does not list %s", names[0])
		}
		for _, imported := range names[1:] {
			if slices.Index(order, imported) > place {
				t.Errorf("%s imports %s, which comes after it", names[0], imported)
			}
		}
	}
}
