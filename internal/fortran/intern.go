package fortran

import (
	"strings"
	"sync"
)

// Each distinct string gets a number, so that a Value holds no pointer and
// arrays cost the garbage collector nothing. The empty string is 0. No number
// is given twice, so a released one can never read as another string.
var texts = struct {
	sync.RWMutex
	byText   map[string]*interned
	byNumber map[int64]*interned
	last     int64
}{byText: map[string]*interned{}, byNumber: map[int64]*interned{}}

type interned struct {
	text          string
	number, holds int64
}

// Text is the value of a string. Each call holds the string, for good unless it is released.
func Text(s string) Value {
	if len(s) > MaxLength {
		panic(LongString)
	}
	if s == "" {
		return Value{}
	}
	texts.Lock()
	defer texts.Unlock()
	entry := texts.byText[s]
	if entry == nil {
		texts.last++
		// A copy, so that a part of a string does not keep the whole.
		entry = &interned{text: strings.Clone(s), number: texts.last}
		texts.byText[entry.text], texts.byNumber[entry.number] = entry, entry
	}
	entry.holds++
	return Int(entry.number)
}

// Text reads a string.
func (v Value) Text() string {
	if v.Low == 0 {
		return ""
	}
	texts.RLock()
	defer texts.RUnlock()
	return texts.byNumber[v.Low].text
}

// Release gives up one hold on a string, which is forgotten with the last.
func (v Value) Release() {
	if v.Low == 0 {
		return
	}
	texts.Lock()
	defer texts.Unlock()
	entry := texts.byNumber[v.Low]
	if entry.holds--; entry.holds == 0 {
		delete(texts.byText, entry.text)
		delete(texts.byNumber, entry.number)
	}
}
