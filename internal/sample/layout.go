package sample

import (
	"fmt"
	"strings"

	"distsim/distribute"
)

// Layout draws layout text for some of the arrays, and a value for --procs.
func (d *Dice) Layout(arrays []*Array) (string, distribute.Grid) {
	var texts []string
	style := d.source.Uint64()
	for i, array := range arrays {
		// Arrays mostly share one style, as in real programs.
		if d.OneIn(3) {
			style = d.source.Uint64()
		}
		if i == 0 || !d.OneIn(5) {
			texts = append(texts, d.fork(style).mask(array))
		}
	}
	return strings.Join(texts, " "), Pick(d, nil, nil, distribute.Grid{mostProcessors + 1})
}

const mostProcessors = 9

func (d *Dice) mask(array *Array) string {
	extents, coordinates := make([]string, len(array.Dims)), []string{}
	room := mostProcessors
	for dim, span := range array.Dims {
		name, processors := distribute.Coordinates[dim], d.Between(1, min(room, 5))
		room /= processors
		cells, coordinate := processors, Pick(d, name, name, fmt.Sprintf("%d-%s", processors+1, name))
		if d.OneIn(2) {
			cells, coordinate = Pick(d, span.extent(), span.extent()/3+1), fmt.Sprintf("mod(%s-1,%d)+1", name, processors)
		}
		extents[dim], coordinates = fmt.Sprint(cells), append(coordinates, coordinate)
	}
	processor := "(" + strings.Join(coordinates, ",") + ")"
	if last, count := distribute.Coordinates[len(array.Dims)-1], d.Between(2, 5); d.OneIn(4) {
		for dim, span := range array.Dims {
			extents[dim] = fmt.Sprint(Pick(d, span.extent(), span.extent()/2+1))
		}
		processor = fmt.Sprintf(Pick(d, "modulo(i+%s,%d)+1", "modulo(2*i-%s,%d)+1", "mod(i*%s,%d)+1", "min((i+%s)/7,%d)+1", "mod(abs(i-2*%s)/3,%d)+1"), last, count)
	}
	return fmt.Sprintf("%s(%s)=%s", array.Name, strings.Join(extents, ","), processor)
}
