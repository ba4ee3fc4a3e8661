// Package listing builds indented program text.
package listing

import (
	"fmt"
	"strings"
)

// deepest bounds the indentation, so that deep nests leave room on their lines.
const deepest = 24

// Listing is indented text.
type Listing struct {
	strings.Builder
	Depth int
}

// Line adds a line.
func (l *Listing) Line(format string, args ...any) {
	if format != "" {
		l.WriteString(strings.Repeat("  ", min(l.Depth, deepest)))
	}
	fmt.Fprintf(l, format+"\n", args...)
}

// Indented has write add lines one level deeper.
func (l *Listing) Indented(write func()) {
	l.Depth++
	write()
	l.Depth--
}
