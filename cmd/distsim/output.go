package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"distsim/internal/diag"
)

// writeWhole writes a file that appears whole or not at all, and never over
// one of the inputs.
func writeWhole(path string, inputs []string, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	for _, input := range inputs {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && os.SameFile(existing, info) {
			return diag.Errorf(diag.Pos{}, "%s is an input of this command", path).Hint("name another output file")
		}
	}
	if err == nil && !existing.Mode().IsRegular() {
		return writeFailure(path, create(path, write)) // a device or a pipe must not be replaced
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	defer func() { _ = os.Remove(draft) }() // it is gone after the rename
	if err = create(draft, write); err == nil {
		err = os.Rename(draft, path)
	}
	return writeFailure(path, err)
}

func create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// writeFailure words an error of the system, and passes any other on.
func writeFailure(what string, err error) error {
	var cause *fs.PathError
	if errors.As(err, &cause) {
		return diag.Errorf(diag.Pos{}, "cannot write %s: %v", what, cause.Err).Hint("check the folder, and the room on its disk")
	}
	return err
}
