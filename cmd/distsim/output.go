package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"distsim/internal/diag"
)

// writeWhole writes a file that appears whole or not at all, and never over
// one of the inputs.
func writeWhole(path string, content []byte, inputs []string) error {
	existing, err := os.Stat(path)
	for _, input := range inputs {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && os.SameFile(existing, info) {
			return diag.Errorf(diag.Pos{}, "%s is an input of this command", path).Hint("name another output file")
		}
	}
	if err == nil && !existing.Mode().IsRegular() {
		err = os.WriteFile(path, content, 0o666) // a device or a pipe must not be replaced
	} else {
		err = replace(path, content)
	}
	if err == nil {
		return nil
	}
	var cause *fs.PathError
	if errors.As(err, &cause) {
		err = cause.Err
	}
	return diag.Errorf(diag.Pos{}, "cannot write %s: %v", path, err).Hint("check the folder, and the room on its disk")
}

func replace(path string, content []byte) error {
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	defer func() { _ = os.Remove(draft) }() // it is gone after the rename
	if err := os.WriteFile(draft, content, 0o666); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
