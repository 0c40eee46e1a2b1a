package codex

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use) []event.Event {
	// Some models call the subagent tools in a namespace, which is joined to the name.
	switch strings.TrimPrefix(strings.TrimPrefix(use.Name, "collaboration"), "multi_agent_v1") {
	case "Bash":
		return use.SystemShell("command", "")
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
	case "spawn_agent", "send_input", "send_message", "followup_task", "wait_agent", "interrupt_agent",
		"resume_agent", "close_agent", "list_agents", "list_agent_models", "wait", "sleep", "clocksleep", "clockcurr_time",
		"update_plan", "get_goal", "create_goal", "update_goal", "get_context_remaining", "new_context",
		"request_user_input", "request_user_input_async", "send_message_to_user_async", "request_permissions",
		"environment_info", "wait_for_environment", "list_available_plugins_to_install",
		"tool_search", "list_mcp_resources", "list_mcp_resource_templates":
		return use.Internal()
	}
	return use.Qualified("mcp__", "", "__")
}
