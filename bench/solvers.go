//go:build unix

package main

// solvers races LU, whose plan changes at each step, and two pipelines, with their tuning.
func (b *bench) solvers() {
	for _, kernel := range [][2]string{{"lu", "a(cyclic,cyclic)"}, {"adi", "u(*,block)"}, {"gauss_seidel", "a(*,block)"}} {
		distsim := func(verb string, more ...string) command {
			return append(command{
				b.path("distsim"), verb, "examples/loops/" + kernel[0] + ".f90", "--machine", "examples/machines/loggp.toml",
				"--layout", kernel[1], "--procs", "256", "--set", "n=2048",
			}, more...)
		}
		ours, theirs := distsim("run", "--format", "json"), b.schedule(distsim("compile"))("6")
		// It exits with 0 on a deadlock. A whole run has three events for each message, and more for the work.
		events, least := figure(theirs.output(), "Events:"), 3*decode[totals](ours).Messages
		requireCount("events of messages in LogGOPSim", min(events, least), least)
		r := b.race(ours, theirs)
		b.faster(kernel[0]+" on 256 processors, against LogGOPSim", r[0], r[1], 20)
	}
}
