package calibrate

import (
	"maps"
	"math"
	"slices"

	"distsim/internal/machine"
)

// kernels count one instance of each kernel of benchmarks.f90.
var kernels = [...]machine.Work{
	{Loads: 1, Stores: 1, Flops: 1},
	{Loads: 2, Stores: 1, Flops: 2},
	{Loads: 1, Stores: 1, Flops: 8},
	{Loads: 5, Stores: 1, Flops: 4},
	{Loads: 2, Stores: 1, Flops: 2, Strided: 1},
	{Loads: 2, Stores: 1, Flops: 3, Chained: 2},
}

// Work is the seconds of an instance of each kernel, by working set.
type Work map[int64]*[len(kernels)]Samples

// crowding is how much slower the crowded kernels are. The ratio of two noisy figures needs more of them, so the neighbouring sizes count too.
func (w Work) crowding(crowded Work, bytes int64) float64 {
	ratios := Samples{}
	for size, alone := range w {
		for i := 0; crowded[size] != nil && size > bytes/3 && size < 3*bytes && i < len(alone); i++ {
			ratios = append(ratios, crowded[size][i].Median()/alone[i].Median())
		}
	}
	if len(ratios) == 0 {
		return 0
	}
	return max(0, math.Round(100*(ratios.Median()-1))/100)
}

// Fit finds a level for each working set. It fits the crowded times, since parallel runs matter most, and takes the
// crowding back out. No load, store or flop is free, so that any nest can be scaled.
func (w Work) Fit(crowded Work) (levels []machine.Level, quality Quality) {
	var fitted []float64
	var measured []Samples
	for _, bytes := range slices.Sorted(maps.Keys(crowded)) {
		var counts [][]float64
		var times []float64
		crowding := w.crowding(crowded, bytes)
		for i, k := range kernels {
			counts = append(counts, []float64{float64(k.Loads), float64(k.Stores), float64(k.Flops), float64(k.Strided), float64(k.Chained)})
			times = append(times, crowded[bytes][i].Median()/(1+crowding))
		}
		costs, _ := fit(counts, times, 0)
		pace := machine.Pace{
			Load: max(ticks(costs[0]), 1), Store: max(ticks(costs[1]), 1), Flop: max(ticks(costs[2]), 1), Stride: ticks(costs[3]), Chain: ticks(costs[4]), Crowding: crowding,
		}
		levels = append(levels, machine.Level{Bytes: bytes, Pace: pace})
		for i, k := range kernels {
			fitted, measured = append(fitted, float64(pace.Ticks(k))*picosecond*(1+crowding)), append(measured, crowded[bytes][i])
		}
	}
	return levels, judge("computing", fitted, measured)
}
