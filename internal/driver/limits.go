package driver

import (
	"context"

	"distsim/internal/interp"
)

// Limits are those that can be raised. A zero field has its default.
type Limits struct {
	// Values is the most bytes for array elements whose values are needed. The default is 1 GiB.
	Values int64
	// Steps is the most iterations of a loop whose end is unknown, each time that it runs. The default is 2,000,000.
	Steps int64
}

// WithLimits has them hold for all that is done under the returned context.
func WithLimits(ctx context.Context, limits Limits) context.Context {
	return interp.WithLimits(ctx, interp.Limits(limits))
}
