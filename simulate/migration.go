package simulate

// A processor that is away starts no send, receive or exchange, and its computing stops. All that time is waiting.

// pause keeps a processor waiting until a time, because of a migration.
func (e *engine) pause(p int32, until int64) {
	a := &e.actors[p]
	if f := e.follower; f != nil && until > a.clock {
		own := f.reach(p, a.clock)
		f.span.Message = false
		f.await(p, &journey{transfer: transfer{from: p}, trail: own.clock, site: e.profile.ofRun(Migration)}, until)
	}
	a.clock = max(a.clock, until)
}

// attend has a processor wait until it is back, if it is away.
func (e *engine) attend(p int32) {
	if e.system.Absences != nil {
		e.pause(p, e.system.Back(int(p), e.actors[p].clock))
	}
}

// work takes the ticks of a deed around the processor's absences.
func (e *engine) work(p int32, d *deed) {
	a := &e.actors[p]
	for left := d.amount; left > 0; {
		ticks := left
		if e.attend(p); e.system.Absences != nil {
			for _, away := range e.system.Absences[p] {
				if away.From > a.clock {
					ticks = min(ticks, away.From-a.clock)
				}
			}
		}
		if e.follower != nil {
			e.follower.work(p, d.site, a.clock, ticks)
		}
		a.clock, left = e.sum(a.clock, ticks), left-ticks
	}
}

// reachable waits until a send can start, and reports whether it goes through a broker.
// On a direct network, that is when both its ends are there.
func (e *engine) reachable(from, to int32) (brokered bool) {
	broker := e.system.Machine.Broker
	for e.system.Absences != nil {
		e.attend(from)
		back := e.system.Back(int(to), e.actors[from].clock)
		if back == e.actors[from].clock {
			break
		}
		if broker.Count > 0 {
			return true
		}
		e.pause(from, back)
	}
	return broker.Always()
}
