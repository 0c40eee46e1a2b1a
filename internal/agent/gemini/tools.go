package gemini

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use, mcp agent.Object) []event.Event {
	if name := mcp.Text("tool_name"); name != "" {
		return use.MCP(mcp.Text("server_name"), name)
	}
	switch use.Name {
	case "run_shell_command":
		return use.SystemShell("command", "dir_path")
	case "read_file":
		return use.Read("file_path")
	case "read_many_files":
		return use.ReadMany("include|paths")
	case "write_file":
		return use.Write("file_path", "content")
	case "replace":
		return use.Edit("file_path", "new_string")
	case "grep_search", "search_file_content":
		return use.Search("dir_path", "pattern", "include_pattern|include")
	case "glob", "list_directory":
		return use.List("dir_path", "pattern")
	case "web_fetch":
		return tool.Fetch(append(addressesIn(use.Optional("prompt")), use.Several("url")...)...)
	case "google_web_search":
		return use.WebSearch("query")
	case "read_mcp_resource":
		return use.Resource("serverName")
	case "enter_plan_mode", "exit_plan_mode", "write_todos", "tracker_create_task", "tracker_update_task",
		"tracker_get_task", "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize",
		"ask_user", "activate_skill", "invoke_agent":
		return use.Internal()
	}
	return use.Qualified("mcp_", "", "_")
}

// addressesIn finds what Gemini fetches: each word of the prompt that holds "://".
func addressesIn(prompt string) []string {
	var addresses []string
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			addresses = append(addresses, word)
		}
	}
	return addresses
}
