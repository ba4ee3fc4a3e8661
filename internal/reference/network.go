package reference

import (
	"cmp"
	"slices"

	"distsim/internal/topology"
	"distsim/simulate/machine"
)

// network is the state of the links, under contention.
type network struct {
	travelling []*journey    // the first to move is last
	free       map[int]int64 // when each channel next is
	launched   int
}

type journey struct {
	*message
	sender, number int
	bytes          int64
	time           int64 // at which its head reaches the first of the route
	route          []int // the channels ahead
}

func (r *run) launch(m *message, l link, bytes, depart int64) {
	if !r.system.Machine.Network.Contention || m.path.Links() == 0 {
		m.arrival = depart + r.system.Flight(m.path, bytes)
		return
	}
	r.launched++
	r.queue(&journey{m, l.from, r.launched, bytes, depart, topology.Route(nil, r.system.Network, r.system.NodeOf(l.from), r.system.NodeOf(l.to))})
}

func (n *network) queue(j *journey) {
	place, _ := slices.BinarySearchFunc(n.travelling, j, func(a, b *journey) int {
		return cmp.Or(cmp.Compare(b.time, a.time), b.sender-a.sender, b.number-a.number)
	})
	n.travelling = slices.Insert(n.travelling, place, j)
}

// moveTraffic grants links until a message is through, and reports false if none is under way.
func (r *run) moveTraffic() bool {
	for len(r.travelling) > 0 {
		j := r.travelling[len(r.travelling)-1]
		if r.travelling = r.travelling[:len(r.travelling)-1]; r.move(j) {
			return true
		}
		r.queue(j)
	}
	return false
}

// move follows the cost model's words, and shares no sum with the event engine.
func (r *run) move(j *journey) (through bool) {
	costs, n := r.system.Rate(j.path).Costs, &r.system.Machine.Network
	body := j.bytes * costs.Byte
	taken, held, head, tail := j.route[:1], body, n.Hop+n.Flit*costs.Byte, body
	switch n.Switching {
	case machine.StoreAndForward:
		head, tail = n.Hop+body, 0
	case machine.Circuit:
		taken, head = j.route, int64(len(j.route))*(n.Hop+2*n.Probe*costs.Byte)
		held = head + body
	case machine.Wormhole:
	}
	for _, channel := range taken {
		j.time = max(j.time, r.free[channel])
	}
	for _, channel := range taken {
		r.free[channel] = j.time + held
	}
	if j.time, j.route = j.time+head, j.route[len(taken):]; len(j.route) == 0 {
		j.arrival = j.time + tail + costs.Latency
	}
	return len(j.route) == 0
}
