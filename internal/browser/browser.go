// Package browser drives a headless Chromium, for the tests and benchmarks of the pages.
package browser

import (
	"context"
	"errors"
	"iter"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const patience = time.Minute

// ErrMissing means that there is no browser to drive.
var ErrMissing = errors.New("there is no chromium on the PATH, and CHROMIUM is not set")

// Tab is one page of a browser of its own.
type Tab struct {
	ctx   context.Context //nolint:containedctx // chromedp's handle of a tab is a context
	Close func()

	faults chan []string
}

func find() (string, error) {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrMissing
}

// Open starts a browser that can reach only this computer.
func Open(ctx context.Context) (*Tab, error) {
	path, err := find()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "browser") // Chromium leaves folders of its own when it is killed
	if err != nil {
		return nil, err
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1366, 900),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.DisableGPU, chromedp.Env("TMPDIR="+scratch))...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t := &Tab{ctx: ctx, faults: make(chan []string, 1), Close: func() { closeTab(); closeBrowser(); _ = os.RemoveAll(scratch) }}
	messages := chromedp.Console(ctx)
	if err := t.Do(); err != nil {
		t.Close()
		return nil, err
	}
	go t.hear(messages)
	return t, nil
}

// lastWords is logged to learn that all earlier messages have been heard.
const lastWords = "the end of the faults"

func (t *Tab) hear(messages iter.Seq2[chromedp.ConsoleMessage, error]) {
	var faults []string
	for message, err := range messages {
		if err != nil {
			return
		}
		if message.Text == lastWords {
			t.faults <- faults
		} else if message.Type == "error" || message.IsException() {
			faults = append(faults, message.Text)
		}
	}
}

// Faults lists the errors on the console so far.
func (t *Tab) Faults() ([]string, error) {
	if _, err := Evaluate[chromedp.Void](t, "console.log('"+lastWords+"')"); err != nil {
		return nil, err
	}
	select {
	case faults := <-t.faults:
		return faults, nil
	case <-t.ctx.Done():
		return nil, t.ctx.Err()
	}
}

// Do takes some steps in turn.
func (t *Tab) Do(steps ...chromedp.Action[chromedp.Void]) error { return chromedp.Do(t.ctx, steps...) }

// Evaluate gives the value of a script, once any promise is kept.
func Evaluate[T any](t *Tab, script string) (T, error) {
	return chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Await waits until a script's value is true.
func (t *Tab) Await(script string) error {
	return t.Do(chromedp.Poll[chromedp.Void](script, chromedp.WithPollingTimeout(patience), chromedp.WithPollingInterval(20*time.Millisecond)))
}

// Emulate gives the page a size, and a colour scheme: light or dark.
func (t *Tab) Emulate(width, height int64, scheme string) error {
	_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	return errors.Join(err, t.Do(chromedp.EmulateViewport(width, height)))
}

// Screenshot is a PNG of what is in view.
func (t *Tab) Screenshot() ([]byte, error) { return chromedp.Run(t.ctx, chromedp.CaptureScreenshot()) }
