package codex

import (
	"bytes"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
)

// commandArguments returns what the model gave to a shell tool. The payload has
// only the command, but Codex writes the call to its transcript before the hook.
func commandArguments(payload agent.Object) agent.Object {
	id := payload.Text("tool_use_id")
	if id == "" {
		return nil
	}
	for line := range bytes.Lines(agent.ReadEnd(payload.Text("transcript_path"))) {
		if !bytes.Contains(line, []byte(id)) {
			continue
		}
		entry, _ := agent.ParseObject(line)
		if call := entry.Object("payload"); call.Text("type") == "function_call" && call.Text("call_id") == id {
			arguments, _ := tool.Unwrap(call["arguments"]).(map[string]any)
			return arguments
		}
	}
	return nil
}
