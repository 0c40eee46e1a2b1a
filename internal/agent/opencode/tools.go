package opencode

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// actions has the tools of OpenCode 1 and 2.
func actions(use *tool.Use, payload agent.Object) []event.Event {
	const path = "filePath|path"
	switch use.Name {
	case "bash", "shell":
		return tool.In(payload.Text("shell"), use.Shell("command", "workdir"))
	case "execute":
		return use.Node("code")
	case "read":
		return use.Read(path)
	case "write":
		return use.Write(path, "content")
	case "edit":
		return use.Edit(path, "newString")
	case "multiedit":
		return use.Edits(path, "edits", "newString")
	case "apply_patch", "patch":
		return use.Patch("patchText")
	case "grep":
		return use.Search("path", "pattern", "include")
	case "glob", "list":
		return use.List("path", "pattern")
	case "webfetch":
		return use.Fetch("url")
	case "websearch", "codesearch":
		return use.WebSearch("query")
	case "read_mcp_resource", "opencode_read_mcp_resource":
		return use.Resource("server")
	case "plan_enter", "plan_exit", "todowrite", "todoread", "question", "skill", "task", "subagent":
		return use.Internal()
	}
	server := mcpServer(use.Name, payload.Texts("mcpServers"))
	if server == "" && (payload.Has("mcpServers") || strings.HasPrefix(use.Name, "list_mcp_")) {
		return use.Other() // A tool of OpenCode, of the project or of another plugin.
	}
	return use.Qualified("", server, "_")
}

// mcpServer returns the longest server name that starts the tool's, spelled as it is there.
func mcpServer(toolName string, servers []string) (longest string) {
	for _, server := range servers {
		server = strings.Map(sanitise, server)
		if len(server) > len(longest) && strings.HasPrefix(toolName, server+"_") {
			longest = server
		}
	}
	return longest
}

func sanitise(r rune) rune {
	if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
		return r
	}
	return '_'
}
