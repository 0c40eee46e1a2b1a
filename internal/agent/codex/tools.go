package codex

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// Actions is the table of Codex's tools, which OpenClaw also offers on its Codex runtime.
func Actions(use *tool.Use) []event.Event {
	// Some models call the subagent tools in a namespace, which is joined to the name.
	use.Name = strings.TrimPrefix(strings.TrimPrefix(use.Name, "collaboration"), "multi_agent_v1")
	switch use.Name {
	case "write_stdin":
		return tool.In("", use.Typed(use.Optional("chars")))
	case "js_repl":
		return use.Node("code")
	case "apply_patch":
		return use.Patch("command")
	case "view_image":
		return use.Read("path")
	case "webrun":
		return web(use)
	case "image_genimagegen", "imagegen":
		return append(use.ReadMany("referenced_image_paths"), use.Other()...)
	case "read_mcp_resource":
		return use.Resource("server")
	case "update_plan", "get_goal", "create_goal", "update_goal",
		"request_user_input", "request_user_input_async", "request_permissions", "spawn_agent":
		return use.Internal()
	}
	return use.Qualified("mcp__", "", "__")
}

// web is one call that holds lists of searches and of pages to open. A page is
// named by its address, or by a reference to an earlier result.
func web(use *tool.Use) (actions []event.Event) {
	for _, key := range []string{"search_query", "image_query"} {
		actions = append(actions, use.Each(key, func(item *tool.Use) []event.Event { return item.WebSearch("q") })...)
	}
	for _, key := range []string{"open", "find", "screenshot"} {
		actions = append(actions, use.Each(key, func(item *tool.Use) []event.Event {
			if !strings.Contains(item.Optional("ref_id"), "://") {
				return nil
			}
			return item.Fetch("ref_id")
		})...)
	}
	if actions == nil {
		return use.Other()
	}
	return actions
}
