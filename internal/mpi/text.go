package mpi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"distsim/distribute"
	"distsim/internal/diag"
	"distsim/internal/formula"
	"distsim/internal/fortran"
	"distsim/ir"
)

// names keeps the user's names, except those that would hide something that
// the emitted code needs.
type names struct {
	program string
	renamed map[string]string
	taken   map[string]bool
}

var reserved = []string{"allocated", "c_loc", "count", "huge", "tiny", "epsilon", "logical", "memcpy", "sched_yield", "mpi"}

func newNames(source *ir.Program) names {
	n := names{renamed: map[string]string{}, taken: map[string]bool{}}
	var all []string
	for _, v := range source.Vars {
		all = append(all, v.Name)
	}
	ir.Inspect(source.Body, func(s ir.Stmt) {
		if loop, ok := s.(*ir.Do); ok {
			all = append(all, loop.Name)
		}
	})
	for _, name := range all {
		n.taken[name] = true
	}
	for _, name := range all {
		if hides(name) {
			n.renamed[name] = n.fresh(name)
		}
	}
	n.program = n.fresh(cmp.Or(source.Name, "node"))
	return n
}

func hides(name string) bool {
	intrinsic, known := fortran.LookupIntrinsic(name)
	return known && intrinsic.Name == name || slices.Contains(reserved, name) || strings.HasPrefix(name, "ds_")
}

func (n names) of(name string) string { return cmp.Or(n.renamed[name], name) }

// fresh returns an unused name that is like the stem.
func (n names) fresh(stem string) string {
	const longestStem = 50
	name := strings.Replace(stem[:min(len(stem), longestStem)], "ds_", "d_", 1)
	for first, k := name, 1; n.taken[name] || hides(name); k++ {
		name = fmt.Sprintf("%s_%d", first, k)
	}
	n.taken[name] = true
	return name
}

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "!") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') }) {
			// A literal may end in the name of its kind.
			if _, kind, ok := strings.Cut(word, "_"); ok && (word[0] <= '9' || word[0] == '_' || word[0] == 'e' || word[0] == 'd') {
				words[kind] = true
			}
			words[word] = true
		}
	}
	return words
}

// wrapLines continues the lines that are longer than Fortran allows.
func wrapLines(text string) string {
	const longest, shortest = 130, 70
	var wrapped strings.Builder
	for line := range strings.Lines(text) {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		lead := ""
		for len(lead)+len(line) > longest+1 && (lead != "" || line[len(indent)] != '!') {
			end := longest - 1 - len(lead)
			if blank := strings.LastIndexAny(line[:end], " ,"); len(lead)+blank > shortest {
				end = blank + 1
			}
			// With an ampersand at both ends, a line may break even inside a string.
			wrapped.WriteString(lead + line[:end] + "&\n")
			lead, line = indent+"  &", line[end:]
		}
		wrapped.WriteString(lead + line)
	}
	return wrapped.String()
}

func (e *emitter) style() ir.Style {
	return ir.Style{Ref: e.reference, Name: e.names.of, Expand: e.expandable}
}

func (e *emitter) text(x ir.Expr) string { return e.style().Format(x) }

// integer writes a subscript or a bound as a default integer.
func (e *emitter) integer(x ir.Expr) string {
	if x.Type() != fortran.DefaultInteger {
		return "int(" + e.style().Subscript(x) + ")"
	}
	return e.style().Subscript(x)
}

func (e *emitter) subscripts(ref *ir.Ref) []string {
	texts := make([]string, len(ref.Subscripts))
	for dim, subscript := range ref.Subscripts {
		texts[dim] = e.integer(subscript)
	}
	return texts
}

func vector(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func numbers(values []int64) string { return "[" + diag.Numbers(values, ",") + "]" }

// formulaText writes formulas as Fortran.
type formulaText struct {
	variable func(slot int) string
	wide     bool // in 8-byte integers
}

// narrow reports whether default integers can compute e.
func narrow(e formula.Expr) bool {
	fits := func(part formula.Expr) bool {
		bounds := part.Bounds()
		return max(-bounds.Low, bounds.High, part.Const, -part.Const) < 1<<30
	}
	return fits(e) && !slices.ContainsFunc(e.Summands(), func(part formula.Expr) bool {
		return !fits(part) || !narrow(part.Terms[0].X) || !narrow(part.Terms[0].Y)
	})
}

func (f formulaText) number(n int64) string {
	if f.wide {
		return fortran.LongInteger.Literal(fortran.Value(n))
	}
	return fmt.Sprint(n)
}

func (f formulaText) widened(text string) string {
	if f.wide {
		return "int(" + text + ",8)"
	}
	return text
}

func (f formulaText) write(e formula.Expr) string {
	text := ""
	for _, t := range e.Terms {
		switch t.Coef {
		case 1:
			text += "+" + f.atom(t.Atom)
		case -1:
			text += "-" + f.atom(t.Atom)
		default:
			text += "+" + f.number(t.Coef) + "*" + f.atom(t.Atom)
		}
	}
	if e.Const != 0 || text == "" {
		text += "+" + f.number(e.Const)
	}
	return strings.TrimPrefix(strings.ReplaceAll(text, "+-", "-"), "+")
}

// operand is write, in parentheses where a product would need them.
func (f formulaText) operand(e formula.Expr) string {
	if e.Constant() && e.Const >= 0 || len(e.Terms) == 1 && e.Const == 0 && e.Terms[0].Coef == 1 {
		return f.write(e)
	}
	return "(" + f.write(e) + ")"
}

func (f formulaText) atom(a *formula.Atom) string {
	x, y := f.write(a.X), f.write(a.Y)
	switch a.Op {
	case formula.OpVariable:
		return f.widened(f.variable(a.Slot))
	case formula.OpParameter:
		return f.widened(openAxis("ds_grid", a.Slot))
	case formula.OpMul:
		return "(" + f.operand(a.X) + "*" + f.operand(a.Y) + ")"
	case formula.OpQuotient, formula.OpFloorDiv:
		if a.Op == formula.OpFloorDiv && a.X.Bounds().Low < 0 {
			return fmt.Sprintf("((%s-modulo(%[1]s,%s))/%s)", x, y, f.operand(a.Y))
		}
		return "(" + f.operand(a.X) + "/" + f.operand(a.Y) + ")"
	case formula.OpAbs:
		return "abs(" + x + ")"
	case formula.OpNonNegative:
		return f.widened("merge(1,0," + x + ">=0)")
	case formula.OpZero:
		return f.widened("merge(1,0," + x + "==0)")
	case formula.OpBucket:
		if len(a.Edges) == 0 {
			return f.number(0)
		}
		return f.widened("count(" + x + ">=" + numbers(a.Edges) + ")")
	default:
		name := map[formula.Op]string{formula.OpRemainder: "mod", formula.OpModulo: "modulo", formula.OpMin: "min", formula.OpMax: "max"}[a.Op]
		return name + "(" + x + "," + y + ")"
	}
}

func openAxis(table string, id int) string {
	place, axes := distribute.OpenAxis(id)
	return fmt.Sprintf("%s(%d,%d)", table, place, axes)
}
