// Package frozen holds what a release has promised against what the code now offers, for tests.
package frozen

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// Require fails if a line of the file is not among those offered: that is a break. It also fails
// for a line that is offered and not yet promised, unless DISTSIM_UPDATE is set, which adds it to the file.
func Require(t *testing.T, path string, offered []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range Missing(promised, offered) {
		t.Errorf("a promise in %s is broken: %s", path, line)
	}
	added := Missing(offered, promised)
	if added == nil {
		return
	}
	if os.Getenv("DISTSIM_UPDATE") == "" {
		t.Fatalf("these are new; if they can be kept for good, DISTSIM_UPDATE=1 adds them to %s:\n%s", path, strings.Join(added, "\n"))
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(promised, added...))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Missing lists the wanted lines that are not had.
func Missing(wanted, had []string) (missing []string) {
	for _, line := range wanted {
		if !slices.Contains(had, line) {
			missing = append(missing, line)
		}
	}
	return missing
}
