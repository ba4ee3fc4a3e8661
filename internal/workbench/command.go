package workbench

import (
	"slices"
	"strconv"
	"strings"

	"distsim/internal/view"
	"distsim/internal/web"
)

// command is the call of distsim run that gives what the page shows.
func (s *shelf) command(c web.Choices) string {
	source, _ := s.source(c)
	args := slices.Concat([]string{"run"}, source.Files)
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value = strings.TrimSpace(value); value != "" {
				args = append(args, flag, value)
			}
		}
	}
	add("-I", source.IncludeDirs...)
	add("-D", source.Defines...)
	add("--form", string(source.Form))
	add("--entry", source.Entry)
	add("--shape", source.Shapes...)
	add("--args", argumentLine(source.Args))
	add("--stdin", source.Input)
	add("--region", source.Region)
	add("--trips", source.Trips...)
	add("--set", source.Set...)
	add("--layout", c.Layout)
	add("--procs", c.Procs)
	add("--machine", c.Machine)
	add("--comm", c.Comm)
	setup := s.fixed(c)
	number := func(n int64) string { return strings.TrimPrefix(strconv.FormatInt(n, 10), "0") }
	add("--strip", number(setup.Strip))
	add("--tile", setup.Tile.String())
	add("--tile-steps", number(setup.Tile.Steps))
	add("--migrate", setup.Migrate...)
	if source.SkipOutOfBounds {
		args = append(args, "--skip-out-of-bounds")
	}
	if setup.KeepOrder {
		args = append(args, "--no-reassociate")
	}
	return view.Command(args...)
}

// argumentLine quotes the program's own arguments as --args splits them.
func argumentLine(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if strings.Contains(word, `"`) {
			words[i] = "'" + word + "'"
		} else if word == "" || strings.ContainsAny(word, " \t'") {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ")
}
