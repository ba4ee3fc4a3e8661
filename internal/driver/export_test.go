package driver

import (
	"distsim/internal/tree"
)

// IR lets tests run the interpreter on a loaded program.
func (p *Program) IR() *tree.Program { return p.course.Program }
