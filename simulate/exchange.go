package simulate

import (
	"cmp"
	"slices"

	"distsim/internal/course"
	"distsim/internal/diag"
	"distsim/internal/dist"
	"distsim/internal/formula"
	"distsim/internal/space"
	"distsim/internal/spmd"
	"distsim/internal/tree"
)

// transfer is one message of an exchange.
type transfer struct {
	from, to int32
	bytes    int64
}

func compareTransfers(a, b transfer) int { return cmp.Or(int(a.from-b.from), int(a.to-b.to)) }

// countingWeight is about how many iterations of an interpreter it takes to count an exchange.
const countingWeight = 256

// plannedExchange keeps its messages for as long as nothing changes them.
type plannedExchange struct {
	*planner
	at        diag.Pos
	arrays    []arrayTraffic
	inputs    *course.Memo
	transfers []transfer
	batch     *batch   // the same, if they are many
	bases     []int32  // of each reader, if it is a broadcast
	rounds    []*batch // the same, as trees
	items     itemiser
}

type arrayTraffic struct {
	*space.Traffic
	mapping *dist.Mapping
	bytes   int64
}

func (p *planner) exchange(x *spmd.Exchange, around course.Sweeps) *plannedExchange {
	planned := &plannedExchange{planner: p, at: x.At, inputs: p.NewMemo(around)}
	if x.Audience != nil {
		planned.bases = make([]int32, p.layout.Processors)
		for reader := range planned.bases {
			planned.bases[reader] = int32(x.Audience.Base(reader))
		}
	}
	var arrays []*tree.Var
	needs := map[*tree.Var][]*spmd.Need{}
	for _, need := range slices.Concat(x.Needs, x.Delivered) {
		if needs[need.Array()] == nil {
			arrays = append(arrays, need.Array())
		}
		needs[need.Array()] = append(needs[need.Array()], need)
		planned.inputs.Watch(need.Depth, need.Formulas()...)
	}
	for _, array := range arrays {
		var readings []space.Reading
		for _, need := range needs[array] {
			readings = append(readings, space.Reading{
				Nest: need.Nest, Index: need.Operand.Ref.Index, Reader: need.Readers.Owner,
				Copies: p.copiesOf(need.Readers.Mapping), Settled: !slices.Contains(x.Needs, need), Label: p.profile.ofNeed(need),
			})
		}
		mapping := p.layout.Of(array)
		traffic := arrayTraffic{space.NewTraffic(array.Dims, mapping.Owner, readings), mapping, array.Type.Bytes()}
		if planned.arrays = append(planned.arrays, traffic); p.profile != nil {
			traffic.itemiseInto(&planned.items)
		}
		watchNeeds(needs[array], around)
	}
	if p.buffer == nil {
		p.buffer = space.NewBuffer(p.layout.Processors)
	}
	return planned
}

func (a arrayTraffic) itemiseInto(items *itemiser) {
	items.first = map[ends]siteID{}
	a.Itemise = func(owner, reader int, site siteID, elements int64) {
		if sender := a.mapping.Sender(owner, reader); sender != reader {
			items.add(ends{int32(sender), int32(reader)}, site, elements*a.bytes)
		}
	}
}

func (p *planner) copiesOf(mapping *dist.Mapping) []int64 {
	if p.copies[mapping] == nil {
		for distance := range mapping.Holders(0) {
			p.copies[mapping] = append(p.copies[mapping], int64(distance))
		}
	}
	return p.copies[mapping]
}

// watchNeeds lets a loop repeat an exchange while the owners and the nests stay
// the same, and all the needs of an array move through it as one.
func watchNeeds(needs []*spmd.Need, around course.Sweeps) {
	for _, need := range needs {
		around[:need.Depth].Repeat(append(need.Nest.Formulas(), need.Operand.Owner, need.Readers.Owner)...)
	}
	for _, sweep := range around {
		first, _ := motionOf(needs[0], sweep.Depth)
		if slices.ContainsFunc(needs, func(need *spmd.Need) bool {
			motion, rigid := motionOf(need, sweep.Depth)
			return !rigid || motion != first
		}) {
			sweep.Step()
		}
	}
}

// motionOf spells the terms of a need's subscripts that change with one loop.
// The motion is rigid if they move all its elements alike.
func motionOf(need *spmd.Need, depth int) (motion string, rigid bool) {
	rigid = true
	for _, subscript := range need.Operand.Ref.Index {
		var moving formula.Expr
		for _, part := range subscript.Summands() {
			if depth <= need.Depth && part.Mentions(depth) {
				moving, rigid = moving.Add(part), rigid && slices.Max(part.Depths()) <= need.Depth
			}
		}
		motion += moving.Key() + ";"
	}
	return motion, rigid
}

func (x *plannedExchange) plan() *tree.Jump {
	if x.inputs.Changed() {
		x.count()
	}
	if x.bases != nil {
		x.addRounds(x.rounds)
		return nil
	}
	if x.batch != nil {
		x.addBatch(op{kind: opExchange, batch: x.batch})
		return nil
	}
	for _, kind := range sides(x.system.Synchronous) {
		for _, t := range x.transfers {
			x.message(kind, t, 0)
		}
	}
	return nil
}

func (x *plannedExchange) count() {
	x.Memory.Weigh(countingWeight)
	x.Steps += countingWeight / 4
	if x.transfers = x.transfers[:0]; x.batch != nil {
		x.transfers, x.batch = make([]transfer, 0, len(x.batch.transfers)), nil // the schedule may still hold the old ones
	}
	for _, array := range x.arrays {
		if len(x.transfers) > mostTransfers/2 {
			x.transfers = merged(x.transfers) // arrays share their messages
		}
		start, owners, last := len(x.transfers), int64(0), -1
		array.Count(&x.Env, x.buffer, func(owner, reader int, elements int64) {
			if owner != last {
				owners, last = owners+1, owner
			}
			if sender := array.mapping.Sender(owner, reader); sender != reader {
				if len(x.transfers) == cap(x.transfers) {
					x.reserve(len(x.transfers)-start, owners, array.Owners())
				}
				x.transfers = append(x.transfers, transfer{int32(sender), int32(reader), elements * array.bytes})
			}
		})
	}
	if x.transfers = merged(x.transfers); x.bases != nil {
		x.rounds = x.trees(x.transfers, x.bases)
	} else if len(x.transfers) >= smallestBatch || x.profile != nil {
		x.batch = newExchangeBatch(x.transfers, x.system)
	}
	if x.profile != nil && x.bases != nil {
		x.items.book(x.rounds...)
	} else if x.profile != nil {
		x.items.book(x.batch)
	}
}

// reserve grows a full list to its likely final size, since growing by steps
// would double the peak memory of a large run. Room that is never written costs
// no memory, so it can be generous.
func (x *plannedExchange) reserve(found int, ownersSeen, owners int64) {
	const fairSample = 1 << 14
	size := len(x.transfers)
	if size >= mostTransfers {
		diag.Raise(tooManyTransfers(x.at, "the exchange before this statement"))
	}
	if found >= fairSample && owners > ownersSeen {
		more := 1.5 * float64(found) * float64(owners-ownersSeen) / float64(ownersSeen)
		size += max(int(min(more, mostTransfers)), found)
	}
	if size > mostTransfers/2 {
		size = mostTransfers // so that it is never copied again
	}
	if size > len(x.transfers) {
		x.transfers = append(make([]transfer, 0, size), x.transfers...)
	}
}

// merged leaves one transfer for each pair, in order.
func merged(transfers []transfer) []transfer {
	if !slices.IsSortedFunc(transfers, compareTransfers) {
		slices.SortFunc(transfers, compareTransfers)
	}
	result := transfers[:0]
	for _, t := range transfers {
		if last := len(result) - 1; last >= 0 && result[last].from == t.from && result[last].to == t.to {
			result[last].bytes = space.Add(result[last].bytes, t.bytes)
		} else {
			result = append(result, t)
		}
	}
	return result
}
