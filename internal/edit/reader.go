package edit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrEnd is the fault of reading past the end of a stream.
var ErrEnd = errors.New("end of file")

// Stream is input text, and a position in it. Copying the value saves the position.
type Stream struct {
	Text   string
	Offset int
}

func (s *Stream) rest() string { return s.Text[min(s.Offset, len(s.Text)):] }

// skipTo moves to where rest, a suffix of the text, starts.
func (s *Stream) skipTo(rest string) { s.Offset = len(s.Text) - len(rest) }

// Reader reads the items of one input statement.
type Reader struct {
	control
	stream *Stream
	record string // the current one, of formatted input
	list   listState
}

// NewReader starts a statement. The format includes its parentheses; "" is list-directed.
func NewReader(stream *Stream, format string) *Reader {
	r := &Reader{control: newControl(format), stream: stream}
	if r.format != nil {
		r.nextRecord()
	} else if stream.rest() == "" {
		r.fail(ErrEnd)
	}
	return r
}

// Get reads the next item, whose Kind and Size are given, and returns it
// filled in. It reports false, and the variable is to be left alone, for a
// null value, after a slash, and after any fault.
func (r *Reader) Get(item Item) (Item, bool) {
	read, present := item, true
	switch {
	case r.err != nil:
	case r.format == nil:
		read, present = r.listItem(item)
	case item.Kind == Complex:
		realPart, imaginaryPart := item.parts()
		read.Real = r.formattedItem(realPart).Real
		read.Imag = r.formattedItem(imaginaryPart).Real
	default:
		read = r.formattedItem(item)
	}
	if !present || r.err != nil {
		return item, false
	}
	return read, true
}

// Close moves the stream to the start of the next record, and returns the
// first fault: ErrEnd, or an error in the user's terms.
func (r *Reader) Close() error {
	if r.format != nil {
		r.advance(r, false)
	} else {
		_, rest, _ := strings.Cut(r.stream.rest(), "\n")
		r.stream.skipTo(rest)
	}
	return r.err
}

func (r *Reader) nextRecord() {
	if r.stream.rest() == "" {
		r.fail(ErrEnd)
	}
	record, rest, _ := strings.Cut(r.stream.rest(), "\n")
	r.stream.skipTo(rest)
	r.record, r.column = strings.TrimSuffix(record, "\r"), 0
}

func (r *Reader) literal(string) { r.fail(errors.New("a format for input cannot hold a string")) }

func (r *Reader) formattedItem(item Item) Item {
	d, ok := r.descriptorFor(item.Kind, r)
	switch {
	case !ok:
		return item
	case d.width == 0:
		r.fail(fmt.Errorf("%s needs a positive width for input", d.name))
		return item
	case d.width == absent && item.Kind == Character:
		d.width = item.Size
	case d.width == absent:
		d.width = 1
	}
	field := r.record[min(r.column, len(r.record)):min(r.column+d.width, len(r.record))]
	if item.Kind == Character {
		r.column += d.width
		item.Text = padRight(field[max(len(field)-item.Size, 0):], item.Size)
		return item
	}
	field, _, hasComma := strings.Cut(field, ",")
	if hasComma {
		d.width = len(field) + 1
	}
	r.column += d.width
	return r.fieldValue(item, field, d)
}

func (r *Reader) fieldValue(item Item, field string, d descriptor) Item {
	field = strings.TrimLeft(field, blanks)
	blank := ""
	if r.blankIsZero {
		blank = "0"
	}
	text := strings.ReplaceAll(field, " ", blank)
	if item.Kind != Logical && (text == "" || text == "+" || text == "-") {
		text += "0"
	}
	item, err := convert(item, text, notation{radix: radix(d.name), decimals: d.digits, scale: r.scale})
	r.failToRead(item, field, err)
	return item
}

// failToRead words the error, if any, of a conversion.
func (r *Reader) failToRead(item Item, text string, err error) {
	text = strings.TrimSpace(text)
	if errors.Is(err, strconv.ErrRange) {
		r.fail(fmt.Errorf("%q is too large for %s of kind %d", text, item.Kind.noun(), item.Size))
	} else if err != nil {
		r.fail(fmt.Errorf("%q is not %s", text, item.Kind.noun()))
	}
}
