package machine

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"distsim/internal/diag"
)

// entry is one key and its value, with their places. A decoded struct would
// have lost those.
type entry struct {
	key            string // with its table, as network.send
	keyAt, valueAt diag.Pos
	kind           unstable.Kind
	text           string
	items          []entry
}

var shoutedTruth = regexp.MustCompile(`(?i)=[ \t]*(true|false)\b`)

// readEntries flattens a TOML file. A table's header is an entry too.
func readEntries(file *diag.File) []entry {
	// Comments in another encoding are harmless. Each stray byte keeps its place.
	data := []byte(file.Text)
	for offset, r := range file.Text {
		if r == '\uFFFD' && !strings.HasPrefix(file.Text[offset:], "\uFFFD") {
			data[offset] = '?'
		}
	}
	data = shoutedTruth.ReplaceAllFunc(data, bytes.ToLower)
	requireTOML(file, data)
	var p unstable.Parser
	var entries []entry
	table := ""
	for p.Reset(data); p.NextExpression(); {
		node := p.Expression()
		if node.Kind == unstable.KeyValue {
			entries = appendPair(entries, file, table, node)
			continue
		}
		header := keyOf(file, "", node)
		header.kind, table = unstable.Table, header.key+"."
		entries = append(entries, header)
	}
	return entries
}

func requireTOML(file *diag.File, data []byte) {
	err := toml.Unmarshal(data, &struct{}{})
	if err == nil {
		return
	}
	at := file.At(0)
	var located *toml.DecodeError
	if errors.As(err, &located) {
		at = file.AtLine(located.Position())
	}
	diag.Raise(diag.Errorf(at, "this is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: ")).
		Hint(`write one key a line, such as send = 5 or send = "1.5us"`))
}

func keyOf(file *diag.File, prefix string, node *unstable.Node) entry {
	var e entry
	var parts []string
	for key := node.Key(); key.Next(); {
		parts = append(parts, strings.ToLower(string(key.Node().Data)))
		e.keyAt = file.At(int(key.Node().Raw.Offset))
	}
	e.key = prefix + strings.Join(parts, ".")
	return e
}

func appendPair(entries []entry, file *diag.File, prefix string, pair *unstable.Node) []entry {
	e, value := keyOf(file, prefix, pair), pair.Value()
	if value.Kind != unstable.InlineTable {
		return append(entries, withValue(e, file, value))
	}
	for inner := value.Children(); inner.Next(); {
		entries = appendPair(entries, file, e.key+".", inner.Node())
	}
	return entries
}

func withValue(e entry, file *diag.File, value *unstable.Node) entry {
	e.kind, e.text, e.valueAt = value.Kind, string(value.Data), e.keyAt
	if value.Raw.Length > 0 {
		e.valueAt = file.At(int(value.Raw.Offset))
	}
	for item := value.Children(); value.Kind == unstable.Array && item.Next(); {
		e.items = append(e.items, withValue(entry{key: e.key, keyAt: e.keyAt}, file, item.Node()))
	}
	return e
}
