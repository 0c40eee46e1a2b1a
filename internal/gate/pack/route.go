package pack

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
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
	_, listed := part(partPrograms, command.Argv[0])
	if len(command.Unknown) > 0 || len(command.Operands) == 0 {
		follow(program + " " + noSubcommand)
	}
	for _, operand := range command.Operands {
		follow(program + " " + operand)
		if end := strings.IndexAny(operand, ":_-"); end > 0 {
			operand = operand[:end]
		}
		follow("operand:" + operand)
		if !listed {
			follow("unlisted:" + operand)
		}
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
