package view

import "distsim/simulate"

// bins cut the processors into runs of one size, but for the last.
type bins struct{ size, count int }

func binsOf(processors, most int) bins {
	size := (processors-1)/most + 1
	return bins{size, (processors-1)/size + 1}
}

// Group is some processors in a row.
type Group struct {
	First int `json:"first"`
	Last  int `json:"last"`
	// Times are their means, by [simulate.Activity].
	Times [4]float64 `json:"times"`
	// Longest is the time of the slowest.
	Longest int64 `json:"longest"`
}

// Groups has one for each processor, if there may be as many.
func Groups(processors []simulate.Processor, most int) []Group {
	b := binsOf(len(processors), most)
	groups := make([]Group, b.count)
	for i := range groups {
		g := &groups[i]
		g.First, g.Last = i*b.size+1, min((i+1)*b.size, len(processors))
		for _, p := range processors[g.First-1 : g.Last] {
			for activity, ticks := range [...]int64{p.Compute, p.Send, p.Receive, p.Wait} {
				g.Times[activity] += float64(ticks)
			}
			g.Longest = max(g.Longest, p.Time)
		}
		for activity := range g.Times {
			g.Times[activity] /= float64(g.Last - g.First + 1)
		}
	}
	return groups
}

// mostMatrixBins is the side of the largest matrix.
const mostMatrixBins = 128

// Matrix is who sends what to whom.
type Matrix struct {
	// A row or a column stands for Bin processors, and there are Side of each.
	Bin  int `json:"bin"`
	Side int `json:"side"`
	// Cells are those with messages: the row of the senders, the column of the receivers, the messages and the bytes.
	Cells [][4]int64 `json:"cells"`
}

func newMatrix(processors int) *Matrix {
	b := binsOf(processors, mostMatrixBins)
	return &Matrix{b.size, b.count, make([][4]int64, b.count*b.count)}
}

func (m *Matrix) add(from, to int, messages, bytes int64) {
	cell := &m.Cells[from/m.Bin*m.Side+to/m.Bin]
	cell[2], cell[3] = cell[2]+messages, cell[3]+bytes
}

func (m *Matrix) close() {
	used := [][4]int64{}
	for i, cell := range m.Cells {
		if cell[2] > 0 {
			used = append(used, [4]int64{int64(i / m.Side), int64(i % m.Side), cell[2], cell[3]})
		}
	}
	m.Cells = used
}
