//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"

	"distsim/internal/machine"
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

func totalsOf(c command) (t totals) {
	must(json.Unmarshal([]byte(c.output()), &t))
	return t
}

func (b *bench) scaling() {
	r := b.race(b.simulate(blocks, 1024), b.simulate(blocks, 1024, "--set", "n=40960"), b.simulate("*(cyclic(16),cyclic(16))", 1024),
		b.simulate(blocks, 4096), b.simulate(blocks, 65536), b.simulate(blocks, 1<<20))
	b.slower("10 times the extent, on 1,024", r[1], r[0], 1.5)
	b.slower("cyclic(16) against block, on 1,024", r[2], r[0], 3)
	b.slower("65,536 processors against 4,096", r[4], r[3], 20)
	b.memory("1,048,576 processors", r[5], 400)
}

// figure finds the number that follows a label in a peer's output.
func figure(output, label string) int64 {
	match := regexp.MustCompile(label + `\s*(\d+)`).FindStringSubmatch(output)
	if match == nil {
		must(fmt.Errorf("no %q in:\n%s", label, output))
	}
	n, err := strconv.ParseInt(match[1], 10, 64)
	must(err)
	return n
}

// Both peers exit with 0 on a deadlock, so their counts are checked.
func requireCount(what string, got, want int64) {
	if got != want {
		must(fmt.Errorf("%s: %d, and distsim has %d", what, got, want))
	}
}

const smpiPlatform = `<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
%s
</platform>
`

// smpiCommand launches so many ranks on a constant network, with computation off.
func (b *bench) smpiCommand(ranks int) command {
	hosts := ""
	for n := range ranks {
		hosts += fmt.Sprintf("    <host id=\"h%d\" speed=\"1Gf\"/>\n", n)
	}
	return append(b.smpiOn(ranks, `  <zone id="world" routing="None">`+"\n"+hosts+"  </zone>"), "--cfg=network/model:Constant")
}

// smpiOn takes a platform whose hosts are h0, h1 and so on.
func (b *bench) smpiOn(ranks int, platform string) command {
	names := ""
	for n := range ranks {
		names += fmt.Sprintf("h%d\n", n)
	}
	return command{
		"smpirun", "-np", strconv.Itoa(ranks), "-platform", b.file("platform.xml", fmt.Sprintf(smpiPlatform, platform)), "-hostfile", b.file("hosts", names),
		"--cfg=smpi/simulate-computation:no", "--log=root.thres:error",
	}
}

// skeleton is the benchmark's messages on 1,024 ranks, under SMPI in its fastest mode.
func (b *bench) skeleton() command {
	command{"smpicc", "-O2", "-o", b.path("skeleton"), "bench/programs/skeleton.c"}.run(nil)
	return append(b.smpiCommand(1024), "--cfg=smpi/privatization:no", b.path("skeleton"), "32", "4096", "100")
}

func (b *bench) smpi() {
	const processors = 1024
	ours, theirs := b.simulate(blocks, processors), b.skeleton()
	want, output := totalsOf(ours), theirs.output()
	requireCount("messages received under SMPI", figure(output, "messages"), want.Messages)
	requireCount("bytes received under SMPI", figure(output, "bytes"), want.Bytes)
	r := b.raceTopologies("SMPI", processors, 500, theirs, b.simulate(blocks, processors, "--machine", b.wired(machine.Torus, true)))
	b.faster("the same on a torus with contention", r[2], r[1], 50)
}

// schedule has a compile command write GOAL. It returns LogGOPSim's command for that, by the cost of a byte.
func (b *bench) schedule(compile command) func(perByte string) command {
	if b.loggopsimDir == "" {
		must(errors.New("give the folder of an optimised LogGOPSim build with -loggopsim"))
	}
	append(compile, "--emit", "goal", "-o", b.path("schedule.goal")).run(nil)
	command{filepath.Join(b.loggopsimDir, "txt2bin"), "-i", b.path("schedule.goal"), "-o", b.path("schedule.bin")}.run(nil)
	// LogGOPS has one overhead for both ends, so it gets the mean of 40 and 25.
	return func(perByte string) command {
		return command{
			filepath.Join(b.loggopsimDir, "LogGOPSim"), "-f", b.path("schedule.bin"), "-b",
			"-L", "300", "-o", "32", "-g", "0", "-G", perByte, "-O", "0", "-S", "1000000000",
		}
	}
}

// freeBytes is the machine on which distsim's model and LogGOPSim's are the same.
func (b *bench) freeBytes() string {
	return b.file("common.toml", "processor = {load = 2, store = 3, flop = 1}\nnetwork = {send = 32, receive = 32, latency = 300}\n")
}

func (b *bench) loggopsim() {
	const processors = 4096
	peer := b.schedule(b.jacobi("compile", blocks, processors))
	ours, theirs := b.simulate(blocks, processors), peer("6")
	// Its events are each message's send, flight and receive, and the work of
	// each rank before the first step and after every step's exchange.
	requireCount("events in LogGOPSim", figure(theirs.output(), "Events:"), 3*totalsOf(ours).Messages+processors*101)
	b.raceTopologies("LogGOPSim", processors, 50, theirs)

	// The models charge for bytes differently. Without that cost they must agree.
	text, _ := makespans("makespan", ours, theirs)
	fmt.Println(text)
	text, gap := makespans("makespan with free bytes", b.simulate(blocks, processors, "--machine", b.freeBytes()), peer("0"))
	b.report(math.Abs(gap) <= 2, "%s (target: within 2%%)", text)
}

func finishingTime(logGOPSim command) int64 {
	return figure(logGOPSim.output(), `Maximum finishing time at host \d+:`)
}

func makespans(what string, ours, theirs command) (text string, percent float64) {
	own, other := totalsOf(ours).Makespan, finishingTime(theirs)
	percent = 100 * (float64(other)/float64(own) - 1)
	return fmt.Sprintf("%s: %d, and %d in LogGOPSim, %+.2f%%", what, own, other, percent), percent
}
