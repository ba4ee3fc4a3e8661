package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"distsim"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Help is called by kong.
func (*completionCommand) Help() string {
	return "Example:\n\n  distsim completion bash >> ~/.bashrc"
}

// Run is called by kong.
func (cmd *completionCommand) Run(c *console) error {
	const bash = "complete -o default -C 'distsim complete' distsim"
	_, err := fmt.Fprintln(c.stdout, map[string]string{
		"bash": bash,
		"zsh":  "autoload -U +X compinit bashcompinit && compinit && bashcompinit && " + bash,
		"fish": "complete -c distsim -a '(env COMP_LINE=(commandline -cp) distsim complete)'",
	}[cmd.Shell])
	return err
}

// completeCommand answers a shell, which gives the line so far in COMP_LINE. Where it lists nothing, the shell offers files.
type completeCommand struct {
	Words []string `arg:"" optional:"" passthrough:"all"`
}

// Run is called by kong.
func (*completeCommand) Run(c *console) error {
	line := os.Getenv("COMP_LINE")
	if point, err := strconv.ParseUint(os.Getenv("COMP_POINT"), 10, 31); err == nil {
		line = line[:min(int(point), len(line))]
	}
	words := strings.Fields(line + "|") // the mark keeps an empty last word
	word := strings.TrimSuffix(words[len(words)-1], "|")
	var matches strings.Builder
	for _, choice := range choices(newParser("").Model.Node, words[:len(words)-1], word) {
		if choice != "" && strings.HasPrefix(choice, word) {
			matches.WriteString(choice + "\n")
		}
	}
	_, err := io.WriteString(c.stdout, matches.String())
	return err
}

func choices(root *kong.Node, before []string, word string) (all []string) {
	node := root
	for _, command := range root.Children {
		if len(before) > 1 && before[1] == command.Name {
			node = command
		} else if len(before) == 1 && !command.Hidden {
			all = append(all, command.Name)
		}
	}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if slices.Index(before, "--"+flag.Name) == len(before)-1 && !flag.IsBool() {
			return valuesOf(flag.Value)
		}
		if strings.HasPrefix(word, "-") {
			all = append(all, "--"+flag.Name)
		}
	}
	for _, argument := range node.Positional {
		all = append(all, valuesOf(argument)...)
	}
	return all
}

func valuesOf(value *kong.Value) []string {
	if value.Name != "machine" && value.Name != "name" {
		return value.EnumSlice()
	}
	return distsim.Presets()
}
