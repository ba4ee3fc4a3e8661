package simulate

// event is a message that reaches a link, or a processor that wakes.
type event struct {
	time int64
	// order settles a tie. A processor's is its number, and so comes before any message's.
	order uint64
	id    int32
}

// sequenceBits hold a message's place among all that are sent, below its sender.
const sequenceBits = 40

func (e event) before(other event) bool {
	return e.time < other.time || e.time == other.time && e.order < other.order
}

// agenda is a binary heap. One from container/heap takes three times as long.
type agenda []event

func (a *agenda) push(e event) {
	*a = append(*a, e)
	a.raise(len(*a)-1, e)
}

func (a agenda) raise(hole int, e event) {
	for hole > 0 && e.before(a[(hole-1)/2]) {
		a[hole], hole = a[(hole-1)/2], (hole-1)/2
	}
	a[hole] = e
}

func (a *agenda) pop() event {
	first, last, heap := (*a)[0], (*a)[len(*a)-1], (*a)[:len(*a)-1]
	if *a = heap; len(heap) == 0 {
		return first
	}
	hole := 0
	for child := 1; child < len(heap); child = 2*hole + 1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		heap[hole], hole = heap[child], child
	}
	heap.raise(hole, last)
	return first
}
