package opencode

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use, payload agent.Object) []event.Event {
	switch use.Name {
	case "bash":
		return use.Shell("command", "workdir")
	case "execute":
		return use.Node("code")
	case "read":
		return use.Read("filePath")
	case "write":
		return use.Write("filePath", "content")
	case "edit":
		return use.Edit("filePath", "newString")
	case "multiedit":
		return use.Edits("filePath", "edits", "newString")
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
	case "read_mcp_resource":
		return use.Resource("server")
	case "task", "todowrite", "todoread", "plan_enter", "plan_exit", "question", "skill", "lsp", "invalid",
		"list_mcp_resources", "list_mcp_resource_templates":
		return use.Internal()
	}
	server := mcpServer(use.Name, payload.Texts("mcpServers"))
	if server == "" && payload.Has("mcpServers") {
		return use.Unknown() // A tool of the project or of another plugin.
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
