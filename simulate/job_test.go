package simulate

import (
	"errors"
	"slices"
	"testing"

	"distsim/internal/sample"
)

func TestLimitGivesUpOnlyWhatIsTooSlow(t *testing.T) {
	t.Parallel()
	abandoned := 0
	for dice := range sample.Seeds(300) {
		job := randomJob(t, dice)
		_, whole, err := job.Run(t.Context(), Limit{})
		if _, within, limited := job.Run(t.Context(), Limit{Time: must(whole, err).Makespan}); limited != nil || !slices.Equal(within.Processors, whole.Processors) {
			t.Fatalf("%s: a limit of its own makespan changed the run (%v)", dice, limited)
		}
		_, _, err = job.Run(t.Context(), Limit{Time: whole.Makespan / 2, Loose: true})
		if slow, ok := errors.AsType[*AbandonedError](err); ok && slow.Slow {
			abandoned++
		}
	}
	if abandoned < 200 {
		t.Errorf("only %d runs were given up at half their time", abandoned)
	}
}

func TestProfileAddsUp(t *testing.T) {
	t.Parallel()
	for dice := range sample.Seeds(300) {
		job := randomJob(t, dice)
		program, plain, err := job.Run(t.Context(), Limit{})
		profiled := must(job.Profile(t.Context(), must(program, err)))
		var got, want Site
		for _, s := range profiled.Sites {
			if s.At.File == nil {
				t.Fatalf("%s: %+v has no place", dice, s)
			}
			got = Site{Compute: got.Compute + s.Compute, Assignments: got.Assignments + s.Assignments,
				Send: got.Send + s.Send, Receive: got.Receive + s.Receive, Messages: got.Messages + s.Messages, Bytes: got.Bytes + s.Bytes}
		}
		for _, p := range plain.Processors {
			want = Site{Compute: want.Compute + p.Compute, Assignments: want.Assignments + p.Assignments,
				Send: want.Send + p.Send, Receive: want.Receive + p.Receive, Messages: plain.Messages, Bytes: plain.Bytes}
		}
		if got != want || !slices.Equal(profiled.Processors, plain.Processors) {
			t.Fatalf("%s: the sites have %+v, and the processors %+v", dice, got, want)
		}
	}
}
