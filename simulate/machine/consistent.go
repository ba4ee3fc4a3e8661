package machine

import (
	"math"
	"slices"

	"distsim/internal/diag"
)

// requireConsistent checks what no single key shows.
func (r *reader) requireConsistent(tables []*table) {
	n := &r.Network
	r.requireTopology("shape", Mesh, Torus)
	r.requireTopology("chord", Chordal)
	r.requireTopology("radix", FatTree)
	if sizeOf(n.Shape) > mostNodes || len(n.Shape) > mostAxes {
		diag.Raise(r.refuse("shape", "a shape has at most %d axes and %d nodes", mostAxes, mostNodes).Hint("make it smaller"))
	}
	if n.Nodes > 0 {
		if err := r.requireFit(n.Nodes, 0); err != nil {
			diag.Raise(err.Hint("make the two agree"))
		}
	}
	for _, t := range tables {
		if (t.name == "node" || t.name == "node.segment") && r.Node.Processors == 0 {
			diag.Raise(diag.Errorf(t.at, "[node] needs the key processors").Hint("say how many a node holds"))
		}
	}
	held := map[int]int{}
	for _, node := range r.Node.Placement {
		if held[node]++; held[node] > r.Node.Processors {
			diag.Raise(r.refuse("placement", "this puts more than %s on node %d", diag.Count(r.Node.Processors, "processor"), node).
				Hint("move one, or raise processors"))
		}
	}
	if r.Unit == Abstract {
		r.requireWholeCosts()
	}
}

func (r *reader) requireTopology(key string, fitting ...Topology) {
	if _, given := r.places[key]; given && !slices.Contains(fitting, r.Network.Topology) {
		diag.Raise(r.refuse(key, "%s does not apply to the %s topology", key, r.Network.Topology).
			Hint("remove it, or use topology = %q", fitting[0]))
	}
}

// requireWholeCosts refuses speeds that rounding would spoil, as it does not in picoseconds.
func (r *reader) requireWholeCosts() {
	for _, speed := range r.Speeds {
		for i, cost := range r.Pace.costs() {
			if exact := float64(*cost) / speed; math.Abs(exact-math.Round(exact)) > 1e-3*exact {
				diag.Raise(r.refuse("speeds", "at speed %g, %s = %d is no whole number of ut", speed, paceKeys[i], *cost).
					Hint("multiply every time in the file by one number, or give them in seconds"))
			}
		}
	}
}
