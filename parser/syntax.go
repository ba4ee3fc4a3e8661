// Package parser reads Fortran source and layout text into syntax trees.
//
// Fortran reserves no words, so reading takes four steps. The source form
// joins lines into statements; a hand-written lexer splits each into tokens;
// a classifier names the statement's kind; and that kind's participle grammar
// parses the rest, with expressions by precedence climbing. Names are in lower
// case throughout.
package parser

import "distsim/internal/diag"

// maxNesting bounds the depth of expressions and of blocks, which bounds the
// stack of every later pass.
const maxNesting = 1000

// Node gives a piece of syntax its position.
type Node struct{ At diag.Pos }

// Pos is where the piece starts, or its operator.
func (n Node) Pos() diag.Pos { return n.At }

// Expr is an expression, or a piece of an argument list.
type Expr interface {
	Pos() diag.Pos
	expr()
}

// LiteralKind tells literals apart.
type LiteralKind uint8

// The kinds of literal.
const (
	IntegerLiteral LiteralKind = iota
	RealLiteral
	LogicalLiteral
	StringLiteral
)

type (
	// Literal is a constant as written, with any kind suffix or quotes.
	Literal struct {
		Node
		Kind LiteralKind
		Text string
	}
	// Name is an identifier.
	Name struct {
		Node
		Text string
	}
	// Apply is an array element or a function call.
	Apply struct {
		Node
		Name   string
		Args   []Expr
		Square bool // written a[i,j]
	}
	// Unary is a sign or .not.
	Unary struct {
		Node
		Op string
		X  Expr
	}
	// Binary spells its operator as Fortran 90 does.
	Binary struct {
		Node
		Op   string
		X, Y Expr
	}
	// Group is a list in parentheses; most have one item.
	Group struct {
		Node
		Items []Expr
	}
	// Constructor is [1, 2] or (/ 1, 2 /).
	Constructor struct {
		Node
		Items []Expr
	}
	// ImpliedDo is (items, i = first, last, step).
	ImpliedDo struct {
		Node
		Items []Expr
		LoopControl
	}
	// Range is low:high:step; each part may be nil.
	Range struct {
		Node
		Low, High, Step Expr
	}
	// Star is an asterisk in place of a value.
	Star struct{ Node }
	// Keyword is name=value in an argument list.
	Keyword struct {
		Node
		Name  string
		Value Expr
	}
)

func (*Literal) expr()     {}
func (*Name) expr()        {}
func (*Apply) expr()       {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Group) expr()       {}
func (*Constructor) expr() {}
func (*ImpliedDo) expr()   {}
func (*Range) expr()       {}
func (*Star) expr()        {}
func (*Keyword) expr()     {}

// LoopControl is i = first, last, step; the step may be nil.
type LoopControl struct {
	Index             *Name
	First, Last, Step Expr
}

// Stmt is a statement or a whole construct.
type Stmt interface {
	Pos() diag.Pos
	stmt()
}

// TypeSpec is a base type, and its kind or nil.
type TypeSpec struct {
	Node
	Base string // integer, real, logical or double precision
	Kind Expr
}

// Entity is one declared name. Shape and Init may be nil.
type Entity struct {
	Name  *Name
	Shape []Expr
	Init  Expr
}

// ImplicitRule types the names that start with the letters From to To.
type ImplicitRule struct {
	Type     *TypeSpec
	From, To byte
}

type (
	// Declaration is a type, dimension or parameter statement. Only the first has a Type.
	Declaration struct {
		Node
		Type      *TypeSpec
		Parameter bool
		Entities  []Entity
	}
	// Implicit has no rules for "implicit none".
	Implicit struct {
		Node
		Rules []ImplicitRule
	}
	// Use imports a module. An item is a Name, or a Keyword that renames one.
	Use struct {
		Node
		Module *Name
		Only   bool
		Items  []Expr
	}
	// Assign is target = value.
	Assign struct {
		Node
		Target, Value Expr
	}
	// Do is a counted loop, a do while, or an endless loop.
	Do struct {
		Node
		Name    string
		Control *LoopControl
		While   Expr
		Body    []Stmt
	}
	// If holds an else-if as the only statement of Else.
	If struct {
		Node
		Condition  Expr
		Then, Else []Stmt
	}
	// Jump is exit, cycle or stop.
	Jump struct {
		Node
		Keyword string
		Operand Expr // the construct's name or the stop code; may be nil
	}
	// Transfer is print, write or read, on the standard units.
	Transfer struct {
		Node
		Input   bool
		Format  Expr
		Advance Expr // may be nil
		Items   []Expr
	}
)

func (*Declaration) stmt() {}
func (*Implicit) stmt()    {}
func (*Use) stmt()         {}
func (*Assign) stmt()      {}
func (*Do) stmt()          {}
func (*If) stmt()          {}
func (*Jump) stmt()        {}
func (*Transfer) stmt()    {}

// Program is a main program.
type Program struct {
	Name       string
	Body       []Stmt
	Directives []Directive
	// DirectiveWords holds every name that a directive mentions.
	DirectiveWords map[string]bool
}

// Directive is a statement about the layout.
type Directive interface {
	Pos() diag.Pos
	directive()
}

type (
	// Decompose lays a mask over arrays.
	Decompose struct {
		Node
		Arrays []Entity
		Mask   Entity
	}
	// DistributeMask gives each cell of a mask its processor.
	DistributeMask struct {
		Node
		Mask        *Name
		Coordinates []*Name
		Processor   Expr // a Group of several items for grid coordinates
	}
	// MaskShorthand is a(1,8)=j: both of the above, for one array.
	MaskShorthand struct {
		Node
		Array     *Name
		Extents   []Expr
		Processor Expr
	}
	// Declare is HPF's processors or template.
	Declare struct {
		Node
		Entity   Entity
		Template bool
	}
	// Distribute is HPF's distribute, or its shorthand.
	Distribute struct {
		Node
		Distributee *Name  // nil for every array of that rank
		Formats     []Expr // may be nil
		Onto        *Name  // may be nil
	}
	// Align is HPF's align. Either list may be nil.
	Align struct {
		Node
		Alignee    *Name
		Sources    []Expr
		Target     *Name
		Subscripts []Expr
	}
	// Advice is a directive that changes no mapping, such as independent.
	Advice struct {
		Node
		Keyword string
	}
)

func (*Decompose) directive()      {}
func (*DistributeMask) directive() {}
func (*MaskShorthand) directive()  {}
func (*Declare) directive()        {}
func (*Distribute) directive()     {}
func (*Align) directive()          {}
func (*Advice) directive()         {}
