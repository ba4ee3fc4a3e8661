package space

import "distsim/internal/formula"

// Points is the number of points in the counter's nest.
func (c *Counter) Points(env *formula.Env) (points int64) {
	c.Count(env, func(t Tally) { points = Add(points, t.Points) })
	return points
}
