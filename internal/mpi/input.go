package mpi

import (
	"fmt"
	"slices"
	"strings"

	"distsim/internal/fortran"
	"distsim/internal/tree"
)

// The sizes and the layout were fixed by the program's input, so the emitted
// program carries it. Each rank reads a scratch copy of its own.

func (e *emitter) unitOf(f *tree.File) string {
	return fmt.Sprint("ds_input_", slices.Index(e.Source.Files, f)+1)
}

func (e *emitter) startSurroundings() {
	for _, f := range e.Source.Files {
		if !f.Streamed {
			continue
		}
		e.Line("call ds_feed(%s)", e.unitOf(f))
		for record := range strings.Lines(f.Text) {
			e.feed(e.unitOf(f), strings.TrimRight(record, "\r\n"))
		}
		e.Line("rewind (%s)", e.unitOf(f))
	}
	if e.used[fortran.Clock] && !e.Record && !clockSteers(e.Source) {
		e.Line("ds_real_time = .true.")
	}
}

func (e *emitter) feed(unit, record string) {
	const longestPiece = 4000
	for ; len(record) > longestPiece; record = record[longestPiece:] {
		e.Line("write (%s, '(a)', advance='no') %s", unit, quoted(record[:longestPiece]))
	}
	e.Line("write (%s, '(a)') %s", unit, quoted(record))
}

func quoted(text string) string { return fortran.String(len(text)).Literal(fortran.Text(text)) }

func (e *emitter) input(r *tree.Read) {
	last, _ := r.Items[len(r.Items)-1].(*tree.Assign)
	unit, status := e.unitOf(r.File), e.text(last.Target)
	if r.Records {
		unit = "ds_unit"
		e.Line("call ds_feed(ds_unit)")
		e.Line("write (ds_unit, '(a)') %s", e.text(r.Text))
		e.Line("rewind (ds_unit)")
		defer e.Line("close (ds_unit)")
	} else if r.File == nil {
		unit = e.spare("record", "character(:), allocatable", "")
		e.Line("%s = %s", unit, e.text(r.Text))
	}
	e.Line("read (%s, %s, iostat=%s) %s", unit, e.style().OrStar(r.Format), status, strings.Join(e.style().Items(r.Items, counter), ", "))
	if r.Checked {
		e.Line("if (%s > 0) %[1]s = %d", status, fortran.BadInput)
	}
}

func (e *emitter) seek(s *tree.Seek) {
	e.Line("call ds_seek(%s, %d)", e.unitOf(s.File), len(slices.Collect(strings.Lines(s.File.Text[:s.Offset]))))
}
