// Package progress lets long work say how far it is, to whoever is watching.
package progress

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
)

// Meter is the state of the work. A nil Meter ignores everything.
type Meter struct {
	layouts, simulated atomic.Int64
	line, done, total  atomic.Int64
	stage              atomic.Pointer[string]
}

type key struct{}

// With has the work under the returned context report to a new meter.
func With(ctx context.Context) (context.Context, *Meter) {
	m := &Meter{}
	return context.WithValue(ctx, key{}, m), m
}

// From returns the context's meter, or nil.
func From(ctx context.Context) *Meter {
	m, _ := ctx.Value(key{}).(*Meter)
	return m
}

// Expect announces so many more layouts to simulate.
func (m *Meter) Expect(layouts int) {
	if m != nil {
		m.layouts.Add(int64(layouts))
	}
}

// Finish counts one of them.
func (m *Meter) Finish() {
	if m != nil {
		m.simulated.Add(1)
	}
}

// At says how far the outermost loop on a line is. A total of 0 is unknown.
func (m *Meter) At(line int, done, total int64) {
	if m != nil {
		m.line.Store(int64(line))
		m.done.Store(done)
		m.total.Store(total)
	}
}

// Stage names work that is no simulation, and says how far it is.
func (m *Meter) Stage(name string, done, total int64) {
	if m != nil {
		m.stage.Store(&name)
		m.At(0, done, total)
	}
}

func (m *Meter) String() string {
	parts := []string{"working"}
	if stage := m.stage.Load(); stage != nil {
		parts[0] = *stage
	}
	if layouts := m.layouts.Load(); layouts > 1 {
		return fmt.Sprintf("%d of %d layouts simulated", m.simulated.Load(), layouts)
	}
	if line := m.line.Load(); line > 0 {
		parts = append(parts, fmt.Sprint("on line ", line))
	}
	if done, total := m.done.Load(), m.total.Load(); total > 0 {
		parts = append(parts, fmt.Sprintf("(%.0f%%)", 100*min(1, float64(done)/float64(total))))
	}
	return strings.Join(parts, " ")
}

type adviceKey struct{}

// WithAdvice has long work under the returned context tell, once, how it could be cut short.
func WithAdvice(ctx context.Context, tell func(advice string)) context.Context {
	var once sync.Once
	return context.WithValue(ctx, adviceKey{}, func(advice string) { once.Do(func() { tell(advice) }) })
}

// Advise passes advice on, if anyone is listening.
func Advise(ctx context.Context, advice string) {
	if tell, ok := ctx.Value(adviceKey{}).(func(string)); ok {
		tell(advice)
	}
}

// Quiet keeps the work under the returned context from reporting to any meter, and from giving advice.
func Quiet(ctx context.Context) context.Context {
	return WithAdvice(context.WithValue(ctx, key{}, (*Meter)(nil)), func(string) {})
}
