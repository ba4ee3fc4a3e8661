//go:build unix

package main

import (
	"fmt"
	"strings"
)

// nests writes so many, over 20 arrays: stencils, transposes, sums and recurrences in turn.
func nests(count int) string {
	const arrays = 20
	var text strings.Builder
	text.WriteString("integer, parameter :: n = 64\n")
	for a := range arrays {
		fmt.Fprintf(&text, "real u%d(n,n)\n", a)
	}
	statements := []string{
		"u%d(i,j) = u%d(i-1,j) + u%[2]d(i+1,j) + u%[2]d(i,j-1) + u%[2]d(i,j+1)", "u%d(i,j) = u%d(j,i)", "s = s + u%d(i,j) * u%d(i,j)", "u%d(i,j) = u%[1]d(i,j-1) + u%[2]d(i,j)",
	}
	for nest := range count {
		fmt.Fprintf(&text, "do j = 2, n-1\ndo i = 2, n-1\n"+statements[nest%len(statements)]+"\nend do\nend do\n", nest%arrays, (nest+1+nest/arrays%7)%arrays)
	}
	return text.String()
}

// growth holds ten times the source against a tenth of it.
func (b *bench) growth() {
	for _, comm := range []string{"runtime", "vector"} {
		run := func(count int) command {
			return command{b.path("distsim"), "run", b.file(fmt.Sprint("nests", count, ".f90"), nests(count)), "--layout", "*(*,block)", "--procs", "4", "--comm", comm}
		}
		r := b.race(run(5000), run(500))
		b.slower("5,000 nests against 500, under "+comm, r[0], r[1], 15)
		b.report(r[0].megabytes <= 15*r[1].megabytes, "and %.0f MB against %.0f MB, %.1fx the memory (target: under 15x)", r[0].megabytes, r[1].megabytes, r[0].megabytes/r[1].megabytes)
	}
}
