//go:build unix

// Bench measures distsim against its peers. Each figure is a ratio of two
// programs that take turns in one run, so it means something on any machine.
//
// From the root of the checkout:
//
//	go run ./bench SUITE...
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

var suites = map[string]func(*bench){
	"accuracy":   (*bench).accuracy,
	"simulators": (*bench).simulators,
	"growth":     (*bench).growth,
	"pictures":   (*bench).pictures,
	"screenshot": (*bench).screenshot,
	"search":     (*bench).search,
	"polybench":  (*bench).polybench,
	"sequential": (*bench).sequential,
	"emitted":    (*bench).emitted,
	"smpirun":    (*bench).smpirun,
	"scaling":    (*bench).scaling,
	"loading":    (*bench).loading,
	"smpi":       (*bench).smpi,
	"solvers":    (*bench).solvers,
	"loggopsim":  (*bench).loggopsim,
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.IntVar(&b.rounds, "rounds", 5, "how often each command is timed")
	flag.StringVar(&b.loggopsimDir, "loggopsim", "", "the folder with LogGOPSim and txt2bin")
	flag.StringVar(&b.outDir, "out", "docs", "the folder for plots")
	flag.BoolVar(&b.keep, "keep", false, "keep the programs and machine files")
	flag.StringVar(&b.polybenchDir, "polybench", "", "the folder of PolyBench/Fortran 1.0")
	flag.Parse()
	if flag.NArg() == 0 || slices.ContainsFunc(flag.Args(), func(name string) bool { return suites[name] == nil }) {
		log.Fatalf("usage: go run ./bench [flags] SUITE...\nsuites: %s", strings.Join(slices.Sorted(maps.Keys(suites)), " "))
	}
	if err := b.runSuites(flag.Args()); err != nil {
		log.Fatal(err)
	}
	if b.missed {
		fmt.Println("A target was missed.")
		os.Exit(1)
	}
}
