//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The command is stuck where no context reaches it: with its output open, it reads a source that never ends.
func TestAnInterruptLeavesNoDraft(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	process := exec.CommandContext(t.Context(), "distsim", "calibrate", "-", "-o", filepath.Join(folder, "mine.toml"))
	if _, err := process.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	left := func() []os.DirEntry {
		entries, err := os.ReadDir(folder)
		if err != nil {
			t.Fatal(err)
		}
		return entries
	}
	for len(left()) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	if err := process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); process.ProcessState.ExitCode() != exitInterrupted || len(left()) > 0 {
		t.Errorf("it ended with %v, and left %v", err, left())
	}
}
