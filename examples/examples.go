// Package examples holds the example loops, so that an installed distsim has them too.
package examples

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed loops
var loops embed.FS

// Files has them by their paths in the checkout, such as examples/loops/jacobi.f90.
var Files fs.FS = folder{}

type folder struct{}

func (folder) Open(path string) (fs.File, error) {
	return loops.Open(strings.TrimPrefix(path, "examples/"))
}
