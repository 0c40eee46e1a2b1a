package tool

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/event"
)

// Fetch requests one address.
func (u *Use) Fetch(url string) []event.Event { return Fetch(u.Required(url)) }

// Fetch is a request for each of the addresses.
func Fetch(urls ...string) []event.Event {
	var actions []event.Event
	for _, url := range urls {
		actions = append(actions, one(event.WebFetch, agent.Object{"url": url})...)
	}
	return actions
}

// WebSearch asks a search engine.
func (u *Use) WebSearch(query string) []event.Event {
	return one(event.WebSearch, agent.Object{"query": u.Required(query)})
}

// MCP calls the named tool of the named server.
func (u *Use) MCP(server, name string) []event.Event {
	input := u.Input
	if input == nil {
		input = map[string]any{}
	}
	return one(event.MCP, agent.Object{"server": server, "name": name, "input": input})
}

// Qualified is an MCP tool if its name is prefix, server, separator and tool, and
// [Use.Other] if not. server is empty unless the client tells it.
func (u *Use) Qualified(prefix, server, separator string) []event.Event {
	rest, prefixed := strings.CutPrefix(u.Name, prefix)
	name, found := strings.CutPrefix(rest, server+separator)
	if !found || server == "" {
		server, name, _ = strings.Cut(rest, separator)
	}
	if !prefixed || server == "" || name == "" {
		return u.Other()
	}
	return u.MCP(server, name)
}

// Resource reads a resource of an MCP server.
func (u *Use) Resource(server string) []event.Event {
	return u.MCP(u.Optional(server), "read_resource")
}

// Send delivers a message to people outside the conversation. It is put as an
// MCP tool of the client, so that policy judges it like any other that sends.
func (u *Use) Send(client string) []event.Event { return u.MCP(client, "send_"+u.Name) }
