package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"distsim/internal/progress"
)

func TestProgressShowsOnlyForLongWork(t *testing.T) {
	for work, want := range map[time.Duration]string{
		900 * time.Millisecond:  "",
		1100 * time.Millisecond: eraseLine + "working on line 7 (25%), 1s" + eraseLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			_, meter := progress.With(t.Context())
			meter.At(7, 1, 4)
			stop := showProgress(&terminal, meter)
			time.Sleep(work)
			if stop(); terminal.String() != want {
				t.Errorf("after %v: %q, want %q", work, terminal.String(), want)
			}
		})
	}
}
