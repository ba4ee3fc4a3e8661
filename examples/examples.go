// Package examples holds the example programs and machines, so that an installed distsim has them too.
package examples

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed loops machines programs
var files embed.FS

// Files has them by their paths in the checkout, such as examples/loops/jacobi.f90.
var Files fs.FS = folder{}

type folder struct{}

func (folder) Open(path string) (fs.File, error) {
	if inner, found := strings.CutPrefix(path, "examples/"); found {
		return files.Open(inner)
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
}
