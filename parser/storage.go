package parser

var (
	commonForm = form{"common statement", "common /grid/ a(n, n), m"}
	dataForm   = form{"data statement", "data n, a /3, 8*0.0/"}
)

type commonSyntax struct {
	Items []struct {
		Opens  bool         `parser:"( @'//' | @'/'"`
		Block  identifier   `parser:"@@? '/' )?"`
		Member shapedSyntax `parser:"@@ ','?"`
	} `parser:"@@+"`
}

func (r *reader) common(s statement) (blocks []Stmt) {
	var block *Common
	for _, item := range parse[commonSyntax](r, commonForm, s.rest).Items {
		if item.Opens || block == nil {
			block = &Common{Node: s.Node}
			block.Block, _ = nameAndArgs(item.Block)
			blocks = append(blocks, block)
		}
		block.Members = append(block.Members, item.Member.entity())
	}
	return blocks
}

// datum = [ "+" | "-" ] primary
func (p *exprParser) datum() Expr {
	if sign := p.tokens.Peek().Value; sign == "+" || sign == "-" {
		return &Unary{p.here(), p.tokens.Next().Value, p.primary()}
	}
	return p.primary()
}

type datumSyntax struct {
	First  datum `parser:"@@"`
	Second datum `parser:"('*' @@)?"`
}

func dataOf(list []datumSyntax) []Datum {
	data := make([]Datum, len(list))
	for i, item := range list {
		if data[i] = (Datum{Value: item.First}); item.Second != nil {
			data[i] = Datum{item.First, item.Second}
		}
	}
	return data
}

type dataSyntax struct {
	Sets []struct {
		Objects []datum       `parser:"@@ (',' @@)*"`
		Values  []datumSyntax `parser:"'/' @@ (',' @@)* '/' ','?"`
	} `parser:"@@+"`
}

func (r *reader) data(s statement) (sets []Stmt) {
	for _, set := range parse[dataSyntax](r, dataForm, s.rest).Sets {
		sets = append(sets, &Data{s.Node, expressions(set.Objects), dataOf(set.Values)})
	}
	return sets
}

// associated marks the variables of an equivalence, or the groups of a namelist.
func (r *reader) associated(s statement) Stmt {
	d, depth := &Declaration{Node: s.Node, Attributes: []string{s.keyword}}, 0
	for i, token := range s.rest {
		switch {
		case token.Value == "(":
			depth++
		case token.Value == ")":
			depth--
		case isName(&token) && (depth == 1 || i > 0 && s.rest[i-1].Value == "/" && s.rest[i+1].Value == "/"):
			d.Entities = append(d.Entities, Entity{Name: &Name{r.node(token), token.Value}})
		}
	}
	return d
}
