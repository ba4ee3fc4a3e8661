package distsim

import (
	"context"
	"io"

	"distsim/internal/diag"
	"distsim/simulate"
)

// Language is a form in which a node program can be written.
type Language string

// The languages.
const (
	// Pseudo is pseudo-code in global indices.
	Pseudo Language = "pseudo"
	// GOAL is the schedule language of LogGOPSim.
	GOAL Language = "goal"
)

// Emit writes the node program.
func (p *Plan) Emit(ctx context.Context, out io.Writer, language Language) error {
	switch language {
	case Pseudo:
		_, err := io.WriteString(out, p.Node.Pseudo())
		return err
	case GOAL:
		return simulate.WriteGOAL(ctx, out, p.course, p.Node, p.Machine)
	}
	return diag.Errorf(diag.Pos{}, "distsim does not emit %s", language).Hint("use pseudo or goal")
}
