//go:build unix

package main

import (
	"errors"
	"path/filepath"
)

// solvers races LU, whose plan changes at each step, and two pipelines, with their tuning.
func (b *bench) solvers() {
	if b.loggopsimDir == "" {
		must(errors.New("give the folder of an optimised LogGOPSim build with -loggopsim"))
	}
	for _, kernel := range [][2]string{{"lu", "a(cyclic,cyclic)"}, {"adi", "u(*,block)"}, {"gauss_seidel", "a(*,block)"}} {
		distsim := func(verb string, more ...string) command {
			return append(command{
				b.path("distsim"), verb, "examples/loops/" + kernel[0] + ".f90", "--machine", "examples/machines/loggp.toml",
				"--layout", kernel[1], "--procs", "256", "--set", "n=2048",
			}, more...)
		}
		distsim("compile", "--emit", "goal", "-o", b.path("solver.goal")).run(nil)
		command{filepath.Join(b.loggopsimDir, "txt2bin"), "-i", b.path("solver.goal"), "-o", b.path("solver.bin")}.run(nil)
		ours, theirs := distsim("run", "--format", "json"), command{
			filepath.Join(b.loggopsimDir, "LogGOPSim"), "-f", b.path("solver.bin"), "-b",
			"-L", "300", "-o", "32", "-g", "0", "-G", "6", "-O", "0", "-S", "1000000000",
		}
		// It exits with 0 on a deadlock. A whole run has three events for each message, and more for the work.
		events, least := figure(theirs.output(), "Events:"), 3*totalsOf(ours).Messages
		requireCount("events of messages in LogGOPSim", min(events, least), least)
		r := b.race(ours, theirs)
		b.faster(kernel[0]+" on 256 processors, against LogGOPSim", r[0], r[1], 20)
	}
}
