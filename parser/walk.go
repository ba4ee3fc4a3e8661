package parser

// Inspect calls visit for each statement of body, and those inside it, in order.
func Inspect(body []Stmt, visit func(Stmt)) {
	for _, s := range body {
		visit(s)
		switch s := s.(type) {
		case *Do:
			Inspect(s.Body, visit)
		case *If:
			Inspect(s.Then, visit)
			Inspect(s.Else, visit)
		}
	}
}
