package simulate

import (
	"context"

	"distsim/codegen"
	"distsim/internal/course"
	"distsim/simulate/machine"
)

// Tune finds the strip size with the least makespan, for a program that has
// recurrences to cut. The size 0, which cuts none, wins a tie. Time falls and
// then rises with the size, so the search goes downhill by factors of two, and then by finer ones.
func Tune(ctx context.Context, c *course.Course, uncut *codegen.Program, m *machine.Machine, lower func(strip int64) *codegen.Program) (*codegen.Program, *Result, error) {
	type trial struct {
		program *codegen.Program
		*Result
	}
	trials := map[int64]trial{}
	var failure error
	makespan := func(strip int64) int64 {
		if _, tried := trials[strip]; !tried && failure == nil {
			t := trial{program: uncut}
			if strip > 0 {
				t.program = lower(strip)
			}
			t.Result, failure = Run(ctx, c, t.program, m)
			trials[strip] = t
		}
		if failure != nil {
			return 0
		}
		return trials[strip].Makespan
	}
	best := int64(1)
	for 4*best*best <= uncut.Widest {
		best *= 2
	}
	for _, factor := range []float64{2, 1.4} {
		for _, next := range []func(int64) int64{
			func(strip int64) int64 { return max(1, int64(float64(strip)/factor)) },
			func(strip int64) int64 { return min(uncut.Widest, int64(float64(strip)*factor+0.5)) },
		} {
			start := best
			for makespan(next(best)) < makespan(best) {
				best = next(best)
			}
			if best != start {
				break
			}
		}
	}
	if makespan(0) <= makespan(best) {
		best = 0
	}
	return trials[best].program, trials[best].Result, failure
}
