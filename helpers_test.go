package distsim_test

import (
	"strings"
	"testing"

	"distsim/internal/diag"
	"distsim/simulate/machine"

	"distsim"
)

func load(t *testing.T, text string, change ...func(*distsim.Source)) (*distsim.Program, error) {
	t.Helper()
	source := distsim.Source{Files: []string{"-"}, Stdin: strings.NewReader(text)}
	for _, apply := range change {
		apply(&source)
	}
	return distsim.Load(t.Context(), source)
}

func mustLoad(t *testing.T, text string, change ...func(*distsim.Source)) *distsim.Program {
	t.Helper()
	program, err := load(t, text, change...)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return program
}

func skipping(skip bool) func(*distsim.Source) {
	return func(s *distsim.Source) { s.SkipOutOfBounds = skip }
}

func setting(values ...string) func(*distsim.Source) {
	return func(s *distsim.Source) { s.Set = values }
}

// mustVerify also proves that the reference executor agrees with the result.
func mustVerify(t *testing.T, program *distsim.Program, setup distsim.Setup) *distsim.Result {
	t.Helper()
	verdict, err := program.Verify(t.Context(), setup)
	if err != nil {
		t.Fatal(err)
	}
	return verdict.Result
}

func mustMachine(t *testing.T, text string) *machine.Machine {
	t.Helper()
	m, err := machine.Parse(diag.NewFile("m.toml", text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}
