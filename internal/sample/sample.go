// Package sample draws random programs, layouts and machines for the property
// tests. The same seed always gives the same case.
package sample

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"strconv"

	"distsim/simulate/machine"
)

// Seeds yields count seeds. DISTSIM_SEEDS=N multiplies the count by N, and
// DISTSIM_SEED=S yields only S.
func Seeds(count int) iter.Seq[*Dice] {
	return func(yield func(*Dice) bool) {
		first := 0
		if factor, err := strconv.Atoi(os.Getenv("DISTSIM_SEEDS")); err == nil {
			count *= factor
		}
		if only, err := strconv.Atoi(os.Getenv("DISTSIM_SEED")); err == nil {
			first, count = only, only+1
		}
		for seed := first; seed < count; seed++ {
			if !yield(&Dice{seed, rand.New(rand.NewPCG(uint64(seed), 1))}) {
				return
			}
		}
	}
}

// Dice is a seeded source of choices.
type Dice struct {
	Seed   int
	source *rand.Rand
}

func (d *Dice) String() string { return fmt.Sprint("DISTSIM_SEED=", d.Seed) }

// Between draws from low to high, both included.
func (d *Dice) Between(low, high int) int { return low + d.source.IntN(high-low+1) }

// OneIn is true once in n draws.
func (d *Dice) OneIn(n int) bool { return d.source.IntN(n) == 0 }

// Shuffled draws an order of the numbers below n.
func (d *Dice) Shuffled(n int) []int { return d.source.Perm(n) }

// Pick draws one of the choices.
func Pick[T any](d *Dice, choices ...T) T { return choices[d.source.IntN(len(choices))] }

// Machine draws costs. Zeros are common, since they make ties.
func (d *Dice) Machine() *machine.Machine {
	cost := func(most int) int64 { return int64(Pick(d, 0, d.Between(1, most), d.Between(1, most))) }
	if d.OneIn(5) {
		return machine.Paper()
	}
	return &machine.Machine{
		Name: "random", Unit: machine.Abstract,
		Load: cost(4), Store: cost(4), Flop: cost(3), Guard: cost(2),
		Send: cost(40), Receive: cost(30), Latency: cost(300), Byte: cost(8), Hop: cost(9),
		Switching: Pick(d, machine.Wormhole, machine.StoreAndForward, machine.Circuit), Flit: cost(4), Probe: cost(4),
	}
}

// fork gives the same choices for the same style.
func (d *Dice) fork(style uint64) *Dice { return &Dice{d.Seed, rand.New(rand.NewPCG(style, 2))} }
