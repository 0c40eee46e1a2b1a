package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/facts"
)

const (
	// programRoute is followed by a program, and perhaps by one of its words.
	programRoute = "program:"
	// noSubcommand is the word of a command whose subcommand is missing or unknown.
	noSubcommand = ""
)

// Route returns the sorted names of the gates that an event can reach. A gate
// names its routes in its METADATA; settings lists the settings that are in use.
func Route(in *facts.Input, settings []string) []string {
	routes, _ := part(partRoutes)
	var gates []string
	follow := func(route string) {
		reached, found := routes.find(route)
		for i := 0; found && i < reached.len(); i++ {
			if gate := reached.child(i).text(); !slices.Contains(gates, gate) {
				gates = append(gates, gate)
			}
		}
	}

	switch in.Tool {
	case event.Shell, event.Read, event.Write, event.Edit, event.Delete, event.Search,
		event.WebFetch, event.WebSearch, event.MCP, event.Internal:
		follow("tool:" + in.Tool)
	default:
		follow("tool:other")
	}
	for _, setting := range settings {
		follow("setting:" + setting)
	}
	for _, command := range in.Commands {
		routeCommand(&command, follow)
	}
	for _, path := range in.Paths {
		follow("path:" + string(path.Access))
		follow("zone:" + string(path.Zone))
	}
	for route, count := range map[string]int{
		"requests": len(in.Requests), "variables": len(in.Variables),
		"credentials": len(in.Credentials), "unseen": len(in.Unseen),
	} {
		if count > 0 {
			follow(route)
		}
	}
	slices.Sort(gates)
	return gates
}

func routeCommand(command *facts.Command, follow func(string)) {
	program := programRoute + command.Argv[0]
	follow(program)
	if len(command.Unknown) > 0 || len(command.Operands) == 0 {
		follow(program + " " + noSubcommand)
	}
	for _, operand := range command.Operands {
		follow(program + " " + operand)
		if end := strings.IndexAny(operand, ":_-"); end > 0 {
			operand = operand[:end]
		}
		follow("operand:" + operand)
	}
	for _, flag := range command.Flags {
		follow(program + " " + flag)
		follow("flag:" + flag)
	}
	for name := range command.Env {
		follow(program + " " + name)
		follow("env")
	}
	for _, wrapper := range command.Wrappers {
		follow("wrapper:" + wrapper)
	}
}

// toolRoutes derives a program's routes from its entry in a tools table: one for
// each word that can start an objection, or the program's own if any use can.
func toolRoutes(program string, entry map[string]any) []string {
	program = programRoute + program
	words := []string{noSubcommand}
	for key, value := range entry {
		switch {
		case slices.Contains(config.Class("").Values(), key):
			words = append(words, texts(value)...)
		case key == "when":
			words = append(words, caseWords(object(entry, key))...)
		case key != "harmless" && key != "dry_run":
			return []string{program}
		}
	}
	if slices.Contains(words, "*") {
		return []string{program}
	}
	routes := make([]string, len(words))
	for i, phrase := range words {
		first, _, _ := strings.Cut(strings.ReplaceAll(phrase, "=", " "), " ")
		routes[i] = program + " " + first
	}
	return routes
}

// caseWords returns the phrases of an entry's when table. A case for any phrase
// is reached by the tokens that it needs.
func caseWords(when map[string]any) (words []string) {
	for phrase, cases := range when {
		if phrase != "*" {
			words = append(words, phrase)
			continue
		}
		list, _ := cases.([]any)
		for _, item := range list {
			conditions, _ := item.(map[string]any)
			needed := texts(conditions["with"])
			if len(needed) == 0 {
				return []string{"*"}
			}
			words = append(words, needed...)
		}
	}
	return words
}

func texts(value any) (list []string) {
	items, _ := value.([]any)
	for _, item := range items {
		list = append(list, fmt.Sprint(item))
	}
	return list
}
