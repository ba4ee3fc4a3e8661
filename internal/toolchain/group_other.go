//go:build !unix

package toolchain

import "os/exec"

// confine leaves it to the launcher to end its ranks when it is killed.
func confine(*exec.Cmd) (reap func()) { return func() {} }
