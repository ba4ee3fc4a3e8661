package parser

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"distsim/internal/diag"
)

const (
	nameToken lexer.TokenType = lexer.EOF - 1 - iota
	integerToken
	realToken
	logicalToken
	stringToken
	bitsToken
	symbolToken
)

// Longer spellings stand before their prefixes.
var symbols = []struct{ written, meant string }{
	{"**", "**"}, {"==", "=="}, {"/=", "/="}, {"<=", "<="}, {">=", ">="}, {"=>", "=>"}, {"::", "::"},
	{"//", "//"}, {"(/", "(/"}, {"/)", "/)"}, {"←", "="},
}

var dottedWords = map[string]string{
	".eq.": "==", ".ne.": "/=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=",
	".and.": ".and.", ".or.": ".or.", ".not.": ".not.", ".eqv.": ".eqv.", ".neqv.": ".neqv.", ".xor.": ".neqv.",
	".true.": ".true.", ".false.": ".false.",
}

// tokenize splits a statement. The last token is the end of the statement.
func (r *reader) tokenize(l *line) []lexer.Token {
	written := strings.TrimRight(string(l.text), " \t")
	text := lowerASCII(written)
	last := l.origin[len(text)-1]
	r.origin = append(append(r.origin[:0], l.origin[:len(text)]...), last.File.At(last.Offset+1))
	tokens := make([]lexer.Token, 0, len(text)/2+2)
	for i := 0; i < len(text); {
		if isBlank(text[i]) {
			i++
			continue
		}
		token, length := scan(text[i:])
		token.Pos.Offset = i
		switch {
		case length > 0 && token.Type == stringToken:
			token.Value = written[i : i+length]
		case token.Type == stringToken:
			diag.Raise(diag.Errorf(l.origin[i], "this string is never closed").Hint("add the closing %c", text[i]))
		case length == 0:
			character, _ := utf8.DecodeRuneInString(written[i:])
			diag.Raise(diag.Errorf(l.origin[i], "the character %q has no meaning here", character).
				Hint("remove it, or start a comment with !"))
		}
		tokens = append(tokens, token)
		i += length
	}
	return append(tokens, lexer.EOFToken(lexer.Position{Offset: len(text)}))
}

// scan reads one token from the start of text. Its length is 0 on a fault.
func scan(text string) (token lexer.Token, length int) {
	c := text[0]
	switch {
	case (c == 'b' || c == 'o' || c == 'z') && len(text) > 1 && (text[1] == '\'' || text[1] == '"') && stringLength(text[1:]) > 0:
		length = 1 + stringLength(text[1:])
		return lexer.Token{Type: bitsToken, Value: text[:length]}, length
	case isLetter(c):
		length = span(text, 0, isNamePart)
		return lexer.Token{Type: nameToken, Value: text[:length]}, length
	case isDigit(c) || c == '.' && len(text) > 1 && isDigit(text[1]):
		return scanNumber(text)
	case c == '\'' || c == '"':
		return lexer.Token{Type: stringToken}, stringLength(text)
	case c == '.':
		word := dottedWord(text)
		if word == ".true." || word == ".false." {
			length = kindSuffix(text, len(word))
			return lexer.Token{Type: logicalToken, Value: text[:length]}, length
		}
		return lexer.Token{Type: symbolToken, Value: cmp.Or(dottedWords[word], word)}, len(word)
	}
	for _, symbol := range symbols {
		if c == symbol.written[0] && strings.HasPrefix(text, symbol.written) {
			return lexer.Token{Type: symbolToken, Value: symbol.meant}, len(symbol.written)
		}
	}
	if strings.IndexByte("+-*/()[],=:<>%", c) < 0 {
		return token, 0
	}
	return lexer.Token{Type: symbolToken, Value: text[:1]}, 1
}

// scanNumber leaves the dot of 1.eq.2 to the operator.
func scanNumber(text string) (lexer.Token, int) {
	kind, end := integerToken, span(text, 0, isDigit)
	if end < len(text) && text[end] == '.' && dottedWord(text[end:]) == "" {
		kind, end = realToken, span(text, end+1, isDigit)
	}
	if end+1 < len(text) && (text[end] == 'e' || text[end] == 'd') {
		digits := end + 1
		if text[digits] == '+' || text[digits] == '-' {
			digits++
		}
		if after := span(text, digits, isDigit); after > digits {
			kind, end = realToken, after
		}
	}
	end = kindSuffix(text, end)
	return lexer.Token{Type: kind, Value: text[:end]}, end
}

func kindSuffix(text string, end int) int {
	if end+1 < len(text) && text[end] == '_' {
		return span(text, end+1, isNamePart)
	}
	return end
}

// dottedWord returns the operator or constant that text starts with, or "".
func dottedWord(text string) string {
	word := text[:min(span(text, 1, isLetter)+1, len(text))]
	if len(word) > 2 && word[len(word)-1] == '.' {
		return word
	}
	return ""
}

// isDefinedOperator reports whether a token is an operator of the program's own, such as .cross.
func isDefinedOperator(token *lexer.Token) bool {
	return token.Type == symbolToken && len(token.Value) > 2 && token.Value[0] == '.' && dottedWords[token.Value] == ""
}

func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] {
			continue
		}
		if i++; i == len(text) || text[i] != text[0] {
			return i
		}
	}
	return 0
}

func span(text string, from int, belongs func(byte) bool) int {
	for from < len(text) && belongs(text[from]) {
		from++
	}
	return from
}

// lowerASCII keeps every byte's offset, which strings.ToLower would not.
func lowerASCII(text string) string {
	lowered := []byte(text)
	for i, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[i] += 'a' - 'A'
		}
	}
	return string(lowered)
}

func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c && c <= 'z' }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '$' }
