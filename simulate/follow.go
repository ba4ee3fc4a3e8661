package simulate

import "slices"

// Activity is what a processor spends time on.
type Activity uint8

// The activities.
const (
	Computing Activity = iota
	Sending
	Receiving
	Waiting
)

func (a Activity) String() string { return [...]string{"compute", "send", "receive", "wait"}[a] }

// Span is a stretch of one processor's time. Only a send or a receive can be empty.
// Between two messages, all of a statement's work is one span, wherever its instances lie.
type Span struct {
	Processor  int // from 0; a master is -1
	Activity   Activity
	Start, End int64
	// Site has no place for work that every processor does.
	Site *Site

	// Message is false for computing, start-up and migration. Otherwise the rest describe it.
	Message bool
	Peer    int
	Bytes   int64
	// Sent is the start of its send.
	Sent int64
}

// Leg is a part of the critical path. It is some time on one processor, and then the time that
// a message or a migration spends in the network, queues included.
type Leg struct {
	Processor                       int
	Start                           int64
	Compute, Send, Receive, Network int64
	// Site is that of what ends the leg, or nil.
	Site *Site
}

// End is the start of the next leg.
func (l *Leg) End() int64 { return l.Start + l.Compute + l.Send + l.Receive + l.Network }

// trail is the chain of causes that leads to a time: what a processor has done since it last
// waited, and what it waited for. Trails share their hops, and those that no clock depends on are garbage.
type trail struct {
	compute, send, receive int64
	before                 *hop
}

// hop is where a trail leaves a processor.
type hop struct {
	trail
	processor int32
	site      siteID // 0 if it is no message
	end       int64
}

// journey is a message, with the trail to its departure.
type journey struct {
	transfer
	trail
	site siteID
	sent int64
}

// followed is a processor, with a trail for each of its times.
type followed struct {
	clock, port trail
	// It has been told of up to since. From there to now, it has worked for one site.
	since, now int64
	site       siteID
}

// rendezvous is the same for the times of synchronous messages.
type rendezvous struct {
	ready     trail
	delivered journey
}

// follower turns a player's steps into spans, waits and the critical path.
type follower struct {
	books      *ledger
	first      int // see [machine.Wiring]
	processors []followed
	meetings   []rendezvous
	span       Span
}

func newFollower(books *ledger) *follower {
	f := &follower{books: books, first: books.system.First, processors: make([]followed, books.system.Processors)}
	if books.system.Synchronous {
		f.meetings = make([]rendezvous, len(f.processors))
	}
	return f
}

func (f *follower) tell(p int32, activity Activity, site siteID, end int64) {
	s, own := &f.span, &f.processors[p]
	s.Processor, s.Activity, s.Site, s.Start, s.End = int(p)-f.first, activity, f.books.profile.sites[site], own.since, end
	own.since, own.now, s.Message = end, end, s.Message && activity != Computing
	f.books.profile.Span(s)
}

// work takes any time since the last step as work that every processor does.
func (f *follower) work(p int32, site siteID, start, ticks int64) {
	own := &f.processors[p]
	if start > own.now {
		f.work(p, 0, own.now, start-own.now)
	}
	if ticks == 0 {
		return
	}
	if site != own.site && own.now > own.since {
		f.tell(p, Computing, own.site, own.now)
	}
	own.site, own.now, own.clock.compute = site, start+ticks, own.clock.compute+ticks
}

// reach tells of all work up to a time.
func (f *follower) reach(p int32, now int64) *followed {
	own := &f.processors[p]
	if now > own.since {
		f.work(p, 0, now, 0)
		f.tell(p, Computing, own.site, now)
	}
	return own
}

func (f *follower) describe(j *journey, peer int32) {
	f.span.Message, f.span.Peer, f.span.Bytes, f.span.Sent = true, int(peer)-f.first, j.bytes, j.sent
}

func (f *follower) post(p int32, now int64) { f.meetings[p].ready = f.reach(p, now).clock }

// send gives a journey its trail. The sender's clock is that after the send, and its port that before.
func (f *follower) send(j *journey, clock, port, depart int64) {
	own := f.reach(j.from, j.sent)
	switch own.clock.send += clock - j.sent; depart {
	case clock:
		j.trail, own.port = own.clock, own.clock
	case port:
		j.trail = own.port
	default:
		own.port = trail{before: &hop{f.meetings[j.to].ready, j.to, 0, depart}}
		j.trail = own.port
	}
	f.describe(j, j.to)
	f.tell(j.from, Sending, j.site, clock)
}

func (f *follower) arrive(j *journey, now, arrival int64) {
	f.reach(j.to, now)
	f.describe(j, j.from)
	f.await(j.to, j, arrival)
}

func (f *follower) receive(j *journey, overhead int64) {
	own := &f.processors[j.to]
	f.describe(j, j.from)
	own.clock.receive += overhead
	f.tell(j.to, Receiving, j.site, own.now+overhead)
}

// deliver notes the latest of a sender's synchronous messages.
func (f *follower) deliver(j *journey) { f.meetings[j.from].delivered = *j }

func (f *follower) complete(p int32, now, delivered int64) {
	j := &f.meetings[p].delivered
	f.reach(p, now)
	f.describe(j, j.to)
	f.await(p, j, delivered)
}

func (f *follower) await(p int32, j *journey, arrival int64) {
	if own := &f.processors[p]; arrival > own.now {
		f.books.add(&f.books.profile.sites[j.site].Wait, arrival-own.now, 1)
		own.clock = trail{before: &hop{j.trail, j.from, j.site, arrival}}
		f.tell(p, Waiting, j.site, arrival)
	}
}

// close returns the critical path.
func (f *follower) close(r *Result) (legs []Leg) {
	all := r.All()
	for p := range all {
		f.reach(int32(p), all[p].Time)
	}
	last := slices.IndexFunc(all, func(p Processor) bool { return p.Time == r.Makespan })
	for h := (&hop{trail: f.processors[last].clock, processor: int32(last)}); h != nil; h = h.before {
		leg := Leg{Processor: int(h.processor) - f.first, Compute: h.compute, Send: h.send, Receive: h.receive}
		if h.before != nil {
			leg.Start = h.before.end
		}
		if h.site != 0 {
			leg.Site, leg.Network = f.books.profile.sites[h.site], h.end-leg.End()
		}
		legs = append(legs, leg)
	}
	slices.Reverse(legs)
	return legs
}
