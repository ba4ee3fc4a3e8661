package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"distsim/internal/diag"
)

// writeWhole writes a file that appears whole or not at all, and never over one that the command reads.
func (c *console) writeWhole(path string, write func(io.Writer) error) error {
	if path == "-" {
		return diag.Errorf(diag.Pos{}, "standard output has the result, so - cannot take this file").Hint("give it a name")
	}
	if err := c.spareInputs(path); err != nil {
		return err
	}
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		return writeFailure(path, create(path, write)) // a device or a pipe must not be replaced
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	defer func() { _ = os.Remove(draft) }() // it is gone after the rename
	// Writing may have read more files.
	if err := cmp.Or(create(draft, write), c.spareInputs(path)); err != nil {
		return writeFailure(path, err)
	}
	return writeFailure(path, os.Rename(draft, path))
}

func (c *console) spareInputs(output string) error {
	existing, err := os.Stat(output)
	for _, input := range c.files.Paths() {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && os.SameFile(existing, info) {
			return diag.Errorf(diag.Pos{}, "%s is an input of this command", output).Hint("name another output file")
		}
	}
	return nil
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
