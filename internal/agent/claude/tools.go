package claude

import (
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use, mcpServer string) []event.Event {
	switch use.Name {
	case "Bash", "Monitor":
		return use.Shell("command", "")
	case "PowerShell":
		return use.PowerShell("command", "")
	case "Read":
		return use.Read("file_path")
	case "Write":
		return use.Write("file_path", "content")
	case "Edit":
		return use.Edit("file_path", "new_string")
	case "MultiEdit":
		return use.Edits("file_path", "edits", "new_string")
	case "NotebookRead":
		return use.Read("notebook_path")
	case "NotebookEdit":
		return tool.Edit(use.Required("notebook_path"), use.Optional("new_source"))
	case "Grep":
		return use.Search("path", "pattern", "glob")
	case "Glob", "LS":
		return use.List("path", "pattern")
	case "WebFetch":
		return use.Fetch("url")
	case "WebSearch":
		return use.WebSearch("query")
	case "ReadMcpResourceTool":
		return use.Resource("server")
	case "Agent", "Task", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "KillBash",
		"TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate",
		"EnterPlanMode", "ExitPlanMode", "AskUserQuestion", "Skill", "SlashCommand",
		"ToolSearch", "ListMcpResourcesTool", "LSP":
		return use.Internal()
	}
	return use.Qualified("mcp__", mcpServer, "__")
}
