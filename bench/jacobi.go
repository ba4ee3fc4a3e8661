//go:build unix

package main

import (
	"strconv"
)

const blocks = "*(block,block)"

// jacobi is a distsim command on the benchmark, with vectorised messages.
func (b *bench) jacobi(verb, layout string, processors int, more ...string) command {
	return append(command{
		b.path("distsim"), verb, "bench/programs/jacobi.f90", "--machine", "examples/machines/loggp.toml",
		"--layout", layout, "--procs", strconv.Itoa(processors),
	}, more...)
}

func (b *bench) simulate(layout string, processors int, more ...string) command {
	return b.jacobi("run", layout, processors, append(more, "--format", "json")...)
}

type totals struct{ Makespan, Messages, Bytes int64 }

func (b *bench) scaling() {
	r := b.race(b.simulate(blocks, 1024), b.simulate(blocks, 1024, "--set", "n=40960"), b.simulate("*(cyclic(16),cyclic(16))", 1024),
		b.simulate(blocks, 4096), b.simulate(blocks, 65536), b.simulate(blocks, 1<<20))
	b.slower("10 times the extent, on 1,024", r[1], r[0], 1.5)
	b.slower("cyclic(16) against block, on 1,024", r[2], r[0], 3)
	b.slower("65,536 processors against 4,096", r[4], r[3], 20)
	b.memory("1,048,576 processors", r[5], 400)
}
