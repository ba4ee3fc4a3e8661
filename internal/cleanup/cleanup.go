// Package cleanup lets a process that must end at once first remove its drafts and end its children.
package cleanup

import (
	"slices"
	"sync"
)

var (
	mutex   sync.Mutex
	pending []*func()
)

// Later notes a step for [All], and returns the function that takes it in the usual way. It is taken only once.
func Later(step func()) (take func()) {
	once := sync.OnceFunc(step)
	mutex.Lock()
	defer mutex.Unlock()
	pending = append(pending, &once)
	return func() {
		once()
		mutex.Lock()
		defer mutex.Unlock()
		pending = slices.DeleteFunc(pending, func(other *func()) bool { return other == &once })
	}
}

// All takes the pending steps, the latest first. The process must then end, since Later blocks from here on.
func All() {
	mutex.Lock()
	for _, step := range slices.Backward(pending) {
		(*step)()
	}
}
