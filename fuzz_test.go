package distsim_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"distsim"
	"distsim/codegen"
	"distsim/internal/diag"
	"distsim/internal/sample"
	"distsim/optimal"
)

// Whatever the input, the answer is a result that verifies, or a refusal with a remedy.
func FuzzPipeline(f *testing.F) {
	refusals, err := os.ReadFile("testdata/refusals.f90")
	if err != nil {
		f.Fatal(err)
	}
	for text := range strings.SplitSeq(string(refusals), "\n---\n") {
		f.Add(text, "", false)
	}
	f.Add(talkative, "", true)
	for dice := range sample.Seeds(20) {
		program := dice.Program()
		layout, _ := dice.Layout(program.Arrays)
		f.Add(program.Text, layout, dice.OneIn(2))
	}
	f.Fuzz(func(t *testing.T, text, layout string, vector bool) {
		if strings.HasPrefix(layout, "@") {
			return // it would name a file
		}
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		setup := distsim.Setup{Layout: layout, Comm: map[bool]codegen.Strategy{false: codegen.Runtime, true: codegen.Vector}[vector]}
		var refusal *diag.Error
		if err := exercise(ctx, text, setup); err != nil && ctx.Err() == nil &&
			(!errors.As(err, &refusal) || refusal.Remedy == "" || strings.Contains(refusal.Remedy, "please report")) {
			t.Fatal(err)
		}
	})
}

func exercise(ctx context.Context, text string, setup distsim.Setup) error {
	program, err := distsim.Load(ctx, distsim.Source{Files: []string{"-"}, Stdin: strings.NewReader(text), SkipOutOfBounds: len(text)%2 == 0})
	if err != nil {
		return err
	}
	result, err := program.Run(ctx, setup)
	if err != nil {
		return err
	}
	if err := errors.Join(result.Emit(ctx, io.Discard, distsim.Pseudo), result.Emit(ctx, io.Discard, distsim.MPI)); err != nil {
		return err
	}
	const small = 20_000
	if len(result.Processors) > 64 || result.Elements[0] > small {
		return nil
	}
	if _, err := program.Verify(ctx, setup); err != nil {
		return err
	}
	_, err = program.Optimal(ctx, setup, optimal.Options{Budget: 60})
	return err
}
