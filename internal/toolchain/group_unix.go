//go:build unix

package toolchain

import (
	"os/exec"
	"syscall"
)

// confine puts a process in a group of its own. When cancelled, the group is
// first asked to end, since a launcher then ends its ranks, wherever they are.
// The result kills whatever is left.
func confine(process *exec.Cmd) (reap func()) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGTERM) }
	return func() { _ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL) } // mostly none is left
}
