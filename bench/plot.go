//go:build unix

package main

import (
	"fmt"
	"math"
	"strings"
)

// plot draws predicted against measured time, on logarithmic axes.
func plot(trials []*trial) string {
	const side, margin = 420.0, 60.0
	low, high := math.Inf(1), 0.0
	for _, t := range trials {
		low, high = min(low, t.predicted/1.2, t.measured.Median()/1.2), max(high, t.predicted*1.2, t.measured.Median()*1.2)
	}
	x := func(seconds float64) float64 { return margin + side*math.Log(seconds/low)/math.Log(high/low) }
	y := func(seconds float64) float64 { return side + margin + 20 - x(seconds) }
	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 490" width="500" font-family="sans-serif" font-size="12" text-anchor="middle">`)
	draw(`<title>Predicted against measured time</title><rect width="500" height="490" fill="white"/>`)
	for decade := 1e-3; decade < high; decade *= 10 {
		for _, tick := range []float64{decade, 2 * decade, 5 * decade} {
			if tick > low && tick < high {
				draw(`<path d="M%.1f 20v%gM%g %.1fh%[2]g" stroke="#ddd"/>`, x(tick), side, margin, y(tick))
				draw(`<text x="%.1f" y="456">%.0f</text><text x="54" y="%.1f" text-anchor="end">%.0f</text>`, x(tick), 1e3*tick, y(tick)+4, 1e3*tick)
			}
		}
	}
	draw(`<path d="M%.1f %.1fL%.1f %.1fH%.1fV%.1fL%.1f %.1fH%.1fZ" fill="#888" opacity=".2"/>`,
		x(low), y(low*1.15), x(high/1.15), y(high), x(high), y(high*0.85), x(low/0.85), y(low), x(low))
	draw(`<path d="M%g %gL%g 20" stroke="#555"/>`, margin, side+20, margin+side)
	mark := func(ranks int, x, y float64) {
		draw([]string{1: `<circle cx="%.1f" cy="%.1f" r="3.5" fill="none" stroke="#0072b2" stroke-width="1.5"/>`, 2: `<circle cx="%.1f" cy="%.1f" r="3.5" fill="#d55e00"/>`}[ranks], x, y)
	}
	for _, t := range trials {
		mark(t.ranks, x(t.measured.Median()), y(t.predicted))
	}
	mark(1, 80, 38)
	mark(2, 80, 56)
	draw(`<g text-anchor="start"><text x="90" y="42">1 rank</text><text x="90" y="60">2 ranks</text><text x="90" y="78">within 15%%</text></g>`)
	draw(`<rect x="75" y="69" width="10" height="10" fill="#888" opacity=".3"/>`)
	draw(`<text x="270" y="478">measured (ms)</text><text transform="translate(16 230) rotate(-90)">predicted (ms)</text></svg>`)
	return svg.String()
}
