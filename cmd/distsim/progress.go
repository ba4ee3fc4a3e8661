package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	quietTime   = time.Second
	refreshTime = 200 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

// showProgress keeps one line of the terminal up to date once the work has
// lasted a while. The result ends that and erases the line.
func showProgress(terminal io.Writer, state fmt.Stringer) (stop func()) {
	done, erased, start := make(chan struct{}), make(chan struct{}), time.Now()
	go func() {
		defer close(erased)
		for wait, shown := quietTime, false; ; wait, shown = refreshTime, true {
			select {
			case <-time.After(wait):
				fmt.Fprintf(terminal, "%s%s, %v", eraseLine, state, time.Since(start).Round(time.Second))
			case <-done:
				if shown {
					fmt.Fprint(terminal, eraseLine)
				}
				return
			}
		}
	}()
	return sync.OnceFunc(func() {
		close(done)
		<-erased
	})
}
