// Package completion completes gatepost's command line in bash, zsh and fish.
// The scripts only pass the typed words back to the program, which answers from
// its grammar, so they never go out of date.
package completion

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

//go:embed gatepost.*
var scripts embed.FS

// Script returns what a shell has to load, or "" for an unknown shell.
func Script(shell string) string {
	script, _ := scripts.ReadFile("gatepost." + shell)
	return string(script)
}

// Candidates returns what can complete the last of the words that follow the
// program's name. With none, the shell offers files.
func Candidates(command *kong.Node, words []string) []string {
	typed, last := words[:len(words)-1], words[len(words)-1]
	if slices.Contains(typed, "--") {
		return nil
	}
	var waiting *kong.Flag // The flag whose value comes next.
	for _, word := range typed {
		if waiting != nil {
			waiting = nil
		} else if flag := findFlag(command, word); flag != nil && !flag.IsBool() {
			waiting = flag
		} else if i := slices.IndexFunc(command.Children, func(child *kong.Node) bool {
			return child.Name == word
		}); i >= 0 {
			command = command.Children[i]
		}
	}
	var all []string
	switch {
	case waiting != nil:
		all = waiting.EnumSlice()
	case strings.HasPrefix(last, "-"):
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			all = append(all, "--"+flag.Name)
		}
	case len(command.Positional) > 0:
		all = command.Positional[0].EnumSlice()
	default:
		for _, child := range command.Children {
			if !child.Hidden {
				all = append(all, child.Name)
			}
		}
	}
	return slices.DeleteFunc(all, func(word string) bool { return word == "" || !strings.HasPrefix(word, last) })
}

func findFlag(command *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}
