package simulate

import (
	"fmt"

	"distsim/internal/diag"
)

// These bound the memory of a run.
const (
	// mostTransfers is for one exchange, or all the rounds of one reduction.
	mostTransfers = 1 << 26
	// The rest are the event engine's.
	mostActors   = 1 << 20
	mostDeeds    = 1 << 25
	mostMessages = 1 << 24
)

// crowdError says what the event engine has too many of. [locate] gives it a place.
type crowdError struct {
	most int
	what string
}

func (e crowdError) Error() string {
	return fmt.Sprintf("this run is too large to simulate in order of time: it has more than %d %s", e.most, e.what)
}

func (e crowdError) at(pos diag.Pos) error {
	return diag.Errorf(pos, "%s", e).Hint("do without contention, brokers and migration, or use fewer processors, fewer steps or --comm vector")
}

func tooManyTransfers(at diag.Pos, what string) error {
	return diag.Errorf(at, "%s has more than %d messages, which is too many to simulate", what, mostTransfers).
		Hint("use fewer processors, or a layout under which each has fewer partners")
}
