package tree

import "slices"

// File is standard input, or a file that the program opens.
type File struct {
	Name    string
	Text    string // what the program can read of it
	Fed     bool   // there is such a text
	Written bool
	// Streamed means that some of it is read during the run, and not all beforehand.
	Streamed bool

	Position *Var // its fact is the offset of the next record
}

// Spec is a specifier such as advance='no'.
type Spec struct {
	Name  string
	Value Expr
}

// Print is a statement on an output unit, which the first processor makes. The
// items of a write are Put statements, loops of them, and what they need computed.
type Print struct {
	Common
	Keyword      string // write, open, close and so on
	Unit, Format Expr   // nil for an asterisk
	Unformatted  bool
	Specs        []Spec
	File         *File // nil if it is not known
	Items        []Stmt
}

// Put is one item of a Print.
type Put struct {
	Common
	Value Expr
}

// Read is a read statement, which every processor makes. Its items are
// assignments of [Incoming] values, and loops of them. The last takes the status.
type Read struct {
	Common
	File    *File // nil for an internal read
	Text    Expr  // of an internal read
	Records bool  // the text is an array's, with line ends between its elements
	Format  Expr  // nil for an asterisk
	Checked bool  // the program looks at the status, so a failure is no error
	Items   []Stmt
}

// Seek moves a file to the record that starts at an offset.
type Seek struct {
	Common
	File   *File
	Offset int
}

// Exprs implements Stmt.
func (p *Print) Exprs() (exprs []Expr) {
	for _, operand := range p.Operands() {
		exprs = append(exprs, Present(*operand)...)
	}
	return exprs
}

// Exprs implements Stmt.
func (p *Put) Exprs() []Expr { return []Expr{p.Value} }

// Exprs implements Stmt.
func (r *Read) Exprs() []Expr { return Present(r.Text, r.Format) }

// Exprs implements Stmt.
func (*Seek) Exprs() []Expr { return nil }

// Operands implements Stmt.
func (p *Print) Operands() []*Expr {
	operands := []*Expr{&p.Unit, &p.Format}
	for i := range p.Specs {
		operands = append(operands, &p.Specs[i].Value)
	}
	return operands
}

// Operands implements Stmt.
func (p *Put) Operands() []*Expr { return []*Expr{&p.Value} }

// Operands implements Stmt.
func (r *Read) Operands() []*Expr { return []*Expr{&r.Text, &r.Format} }

// IsItem reports whether a statement among the items of a transfer moves a value, or has some that do.
func IsItem(s Stmt) bool {
	switch s := s.(type) {
	case *Put:
		return true
	case *Assign:
		incoming, ok := s.Value.(*Incoming)
		return ok && incoming.Target != nil
	case *Do:
		return slices.ContainsFunc(s.Body, IsItem)
	case *If:
		return slices.ContainsFunc(s.Then, IsItem)
	}
	return false
}
