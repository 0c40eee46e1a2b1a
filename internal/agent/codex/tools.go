package codex

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use) []event.Event {
	// Some models call the subagent tools in a namespace, which is joined to the name.
	switch strings.TrimPrefix(use.Name, "collaboration") {
	case "Bash":
		return use.Shell("command", "")
	case "write_stdin":
		return use.Typed(use.Optional("chars"))
	case "js_repl":
		return use.Node("code")
	case "apply_patch":
		return use.Patch("command")
	case "view_image":
		return use.Read("path")
	case "read_mcp_resource":
		return use.Resource("server")
	case "spawn_agent", "send_input", "wait_agent", "resume_agent", "close_agent", "list_agents",
		"update_plan", "request_user_input", "tool_search", "list_mcp_resources", "list_mcp_resource_templates":
		return use.Internal()
	}
	return use.Qualified("mcp__", "", "__")
}
