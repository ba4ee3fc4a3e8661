package fortran

import (
	"errors"
	"fmt"
	"strings"
	"sync"
)

// Each distinct string gets a number, so that a Value holds no pointer and
// arrays cost the garbage collector nothing. The empty string is 0.
var texts = struct {
	sync.RWMutex
	numbers map[string]int64
	all     []string
}{numbers: map[string]int64{"": 0}, all: []string{""}}

// MaxLength bounds the length of a string.
const MaxLength = 1 << 20

// The faults of strings.
const (
	OutsideString Fault = "a substring outside its string"
	LongString    Fault = "a string of more than 1048576 characters"
)

// Text is the value of a string.
func Text(s string) Value {
	if len(s) > MaxLength {
		panic(LongString)
	}
	texts.Lock()
	defer texts.Unlock()
	number, known := texts.numbers[s]
	if !known {
		number = int64(len(texts.all))
		texts.numbers[s], texts.all = number, append(texts.all, s)
	}
	return Int(number)
}

// Text reads a string.
func (v Value) Text() string {
	texts.RLock()
	defer texts.RUnlock()
	return texts.all[v.Low]
}

// Fit cuts a string to a length, or pads it with blanks.
func Fit(s string, length int) string {
	return s[:min(len(s), length)] + strings.Repeat(" ", max(0, length-len(s)))
}

func compareText(a, b string) int {
	length := max(len(a), len(b))
	return strings.Compare(Fit(a, length), Fit(b, length))
}

func stringLiteral(s string) string {
	text := "'"
	for i := range len(s) {
		switch c := s[i]; {
		case c < ' ' || c == 0x7f:
			text += fmt.Sprintf("'//achar(%d)//'", c)
		case c == '\'':
			text += "''"
		default:
			text += s[i : i+1]
		}
	}
	return text + "'"
}

func concatenation(args []Type) (Operation, error) {
	if args[0].Base != Character || args[1].Base != Character {
		return Operation{}, errString
	}
	result := String(int(args[0].Len + args[1].Len))
	if args[0].Len == AnyLength || args[1].Len == AnyLength || result.Len > MaxLength {
		result.Len = AnyLength
	}
	return Operation{Params: args, Result: result, Binary: func(a, b Value) Value { return Text(a.Text() + b.Text()) }}, nil
}

// span gives the bytes of s that a substring means.
func span(s string, first, last Value) (from, to int64) {
	if last.Low < first.Low {
		return 0, 0
	}
	if first.Low < 1 || last.Low > int64(len(s)) {
		panic(OutsideString)
	}
	return first.Low - 1, last.Low
}

// Substring takes a string, and the places of the first and the last character.
func Substring(args []Type, length int) Operation {
	return Operation{Params: args, Result: String(length), Many: func(args []Value) Value {
		s := args[0].Text()
		from, to := span(s, args[1], args[2])
		return Text(s[from:to])
	}}
}

// Splice takes those too, and then what replaces the substring.
func Splice(args []Type) Operation {
	return Operation{Params: args, Result: args[0], Many: func(args []Value) Value {
		s := args[0].Text()
		from, to := span(s, args[1], args[2])
		return Text(s[:from] + Fit(args[3].Text(), int(to-from)) + s[to:])
	}}
}

func trimBlanks(s string) string { return strings.TrimRight(s, " ") }
func adjustLeft(s string) string { return Fit(strings.TrimLeft(s, " "), len(s)) }
func adjustRight(s string) string {
	return strings.Repeat(" ", len(s)-len(trimBlanks(s))) + trimBlanks(s)
}
func firstCode(s string) int { return int(Fit(s, 1)[0]) }

func firstOutside(s, set string) int {
	return strings.IndexFunc(s, func(r rune) bool { return !strings.ContainsRune(set, r) })
}

func lastOutside(s, set string) int {
	return strings.LastIndexFunc(s, func(r rune) bool { return !strings.ContainsRune(set, r) })
}

// reshaping maps a string to one of any length, or with 0, of the same.
func reshaping(f func(string) string, length int32) Intrinsic {
	return Intrinsic{Arity: 1, rule: func(args []Type) (Operation, error) {
		if args[0].Base != Character {
			return Operation{}, errString
		}
		return Operation{Params: args, Result: String(int(args[0].Len | length)), Unary: func(s Value) Value { return Text(f(s.Text())) }}, nil
	}}
}

func measuring(f func(string) int) Intrinsic {
	return Intrinsic{Arity: 1, Gives: DefaultInteger, rule: func(args []Type) (Operation, error) {
		if args[0].Base != Character {
			return Operation{}, errString
		}
		return Operation{Params: args, Result: DefaultInteger, Unary: func(s Value) Value { return Int(int64(f(s.Text()))) }}, nil
	}}
}

func searching(forward, backward func(s, sought string) int) Intrinsic {
	return Intrinsic{Arity: 2, Optional: 1, Keywords: []string{"string", "set", "back"}, rule: func(args []Type) (Operation, error) {
		if args[0].Base != Character || args[1].Base != Character || len(args) > 2 && args[2].Base != Logical {
			return Operation{}, errString
		}
		return Operation{Params: args, Result: DefaultInteger, Many: func(args []Value) Value {
			find := forward
			if len(args) > 2 && args[2].Bool() {
				find = backward
			}
			return Int(int64(find(args[0].Text(), args[1].Text()) + 1))
		}}, nil
	}}
}

func character(args []Type) (Operation, error) {
	if args[0].Base != Integer {
		return Operation{}, errInteger
	}
	return Operation{Params: args, Result: String(1), Unary: func(code Value) Value { return Text(string([]byte{byte(code.Low)})) }}, nil
}

func repetition(args []Type) (Operation, error) {
	if args[0].Base != Character || args[1].Base != Integer {
		return Operation{}, errors.New("a string, then an integer")
	}
	return Operation{Params: args, Result: String(AnyLength), Binary: func(s, copies Value) Value {
		if min(copies.Low, MaxLength+1)*int64(len(s.Text())) > MaxLength {
			panic(LongString)
		}
		return Text(strings.Repeat(s.Text(), int(max(copies.Low, 0))))
	}}, nil
}
