// Package clients is the registry of adapters, and the hook's way to them: it
// works out which client sent a payload, decodes it, and encodes the answer so
// that a refusal is never lost and no text is too long for the client.
package clients

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/claude"
	"github.com/gatepost/gatepost/internal/agent/codex"
	"github.com/gatepost/gatepost/internal/agent/copilot"
	"github.com/gatepost/gatepost/internal/agent/cursor"
	"github.com/gatepost/gatepost/internal/agent/gemini"
	"github.com/gatepost/gatepost/internal/agent/generic"
	"github.com/gatepost/gatepost/internal/agent/openclaw"
	"github.com/gatepost/gatepost/internal/agent/opencode"
	"github.com/gatepost/gatepost/internal/agent/vscode"
)

// All returns every client. The first that recognises a payload is its sender.
func All() []*agent.Client {
	return []*agent.Client{
		generic.Client, cursor.Client, gemini.Client, vscode.Client, copilot.Client, codex.Client, opencode.Client,
		openclaw.Client, claude.Client,
	}
}

// Installable returns the clients in which gatepost can install itself, by name.
func Installable() []*agent.Client {
	installable := slices.DeleteFunc(All(), func(client *agent.Client) bool { return client.Setup == nil })
	slices.SortFunc(installable, func(a, b *agent.Client) int { return strings.Compare(a.Name, b.Name) })
	return installable
}

// Named returns the client with that name.
func Named(name string) (*agent.Client, error) {
	var names []string
	for _, client := range All() {
		if client.Name == name {
			return client, nil
		}
		names = append(names, client.Name)
	}
	slices.Sort(names)
	return nil, fmt.Errorf("unknown agent %q; the agents are %s", name, strings.Join(names, ", "))
}
