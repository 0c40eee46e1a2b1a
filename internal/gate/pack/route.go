package pack

import (
	"slices"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/facts"
)

// programRoute leads to the gates whose tools table lists the program.
const programRoute = "program:"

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
	follow(programRoute + command.Argv[0])
	if len(command.Operands) > 0 {
		follow("subcommand:" + command.Operands[0])
	}
	for _, wrapper := range command.Wrappers {
		follow("wrapper:" + wrapper)
	}
	if len(command.Env) > 0 {
		follow("env")
	}
}
