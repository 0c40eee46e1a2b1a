// Package plugin is the common part of the clients that load JavaScript in place
// of running a command. Their plugins decide nothing: they hand each event to
// gatepost through relay.ts and carry out the reply.
package plugin

import (
	_ "embed"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
)

//go:embed relay.ts
var relay string

// File returns a plugin as one file that needs no other: the relay and then the
// sources, without the imports and exports that join them. gateEvent is the event
// before a tool.
func File(client *agent.Client, target agent.Target, path, gateEvent string, sources ...string) agent.File {
	hook := agent.Object{
		"program": target.Program, "args": target.HookArguments(client.Name, "EVENT"), "failure": target.Failure(),
		"pinned": target.UsesPinned(),
	}
	var bundle strings.Builder
	bundle.WriteString("// " + agent.Generated + "\n")
	for line := range strings.Lines(relay + strings.Join(sources, "")) {
		switch {
		case strings.HasPrefix(line, "declare const hook"):
			line = "const hook = " + agent.AsText(hook) + ";\n"
		case strings.HasPrefix(line, "import ") && strings.Contains(line, `.ts";`):
			continue
		case !strings.HasPrefix(line, "export default "):
			line = strings.TrimPrefix(line, "export ")
		}
		bundle.WriteString(line)
	}
	return agent.File{
		Path:    path,
		Content: []byte(bundle.String()),
		Gate:    append([]string{target.Program}, target.HookArguments(client.Name, gateEvent)...),
	}
}

// Reply encodes an answer as the Reply of relay.ts.
func Reply(call agent.Call, answer agent.Answer) agent.Reply {
	body := agent.Object{}.Put("deny", answer.Deny).Put("ask", answer.Ask).Put("continue", answer.Continue).
		Put("preface", answer.Preface).Put("context", answer.Context).Put("notice", answer.Notice)
	if answer.Grant {
		body["grant"] = true
	}
	if answer.Output != nil {
		body["output"] = answer.Output
	}
	return commandhook.Send(call, answer, body)
}
