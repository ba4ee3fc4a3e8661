//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The same platform for both: a switch with a 1.25 GB/s link each way for each
// host, 20 us from end to end, and sends that wait for their receiver.
const (
	switchedMachine = "[network]\nlatency = '20us'\nbyte = '800ps'\nsynchronous = true\ncontention = true\n"
	switchedCluster = `  <cluster id="world" prefix="h" suffix="" radical="0-%d" speed="1Gf" bw="1.25GBps" lat="10us" sharing_policy="SPLITDUPLEX"/>`
)

// These take away SMPI's corrections for TCP and its own costs of calls, and have it poll finely.
var plainSMPI = []string{
	"--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:0", "--cfg=smpi/send-is-detached-thresh:0",
	"--cfg=smpi/test:1e-7", "--cfg=smpi/grow-injected-times:no", "--cfg=smpi/wtime:0",
}

// simulators compares predictions at scale with two other simulators.
func (b *bench) simulators() {
	fmt.Println("| Program | Layout | Ranks | distsim (ms) | SMPI (ms) | difference | against LogGOPSim | with free bytes |\n|---|---|" + strings.Repeat("--:|", 6))
	for _, kernel := range [][]string{
		{"examples/loops/jacobi.f90", blocks, "--set", "n=4096,steps=20"},
		{"examples/loops/converge.f90", blocks, "--set", "n=2048", "--trips", "14=10"},
		{"examples/loops/gauss_seidel.f90", "*(*,block)", "--set", "n=2048,steps=2", "--strip", "256"},
		{"examples/loops/lu.f90", "*(cyclic,cyclic)", "--set", "n=96"},
		{"bench/programs/transpose.f90", "*(*,block)", "--set", "n=4096,steps=1"},
	} {
		for _, ranks := range []int{64, 256} {
			distsim := func(verb, machine string, more ...string) command {
				return slices.Concat(command{b.path("distsim"), verb, kernel[0], "--procs", strconv.Itoa(ranks), "--machine", machine, "--layout"}, kernel[1:], more)
			}
			switched, loggp := b.file("switched.toml", switchedMachine), "examples/machines/loggp.toml"
			distsim("compile", switched, "--emit", "timed-mpi", "-o", b.path("node.f90")).run(nil)
			program := b.compile(command{"smpif90", "-O2"}, b.path("node.f90"), "emitted")
			theirs := slices.Concat(b.smpiOn(ranks, fmt.Sprintf(switchedCluster, ranks-1)), plainSMPI, command{program}).stopwatch()
			ours, peer := predict(distsim("run", switched)).Makespan, b.schedule(distsim("compile", loggp))
			against := func(machine, perByte string) float64 {
				return 100 * (predict(distsim("run", machine)).Makespan/float64(finishingTime(peer(perByte))) - 1)
			}
			fmt.Printf("| %s | `%s` | %d | %.3f | %.3f | %+.1f%% | %+.1f%% | %+.1f%% |\n", strings.TrimSuffix(filepath.Base(kernel[0]), ".f90"), kernel[1][1:], ranks,
				1e3*ours, 1e3*theirs, 100*(ours/theirs-1), against(loggp, "6"), against(b.freeBytes(), "0"))
		}
	}
}
