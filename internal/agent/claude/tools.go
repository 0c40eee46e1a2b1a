package claude

import (
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use, mcpServer string) []event.Event {
	switch use.Name {
	case "Bash":
		return use.Shell("command", "")
	case "PowerShell":
		return use.PowerShell("command", "")
	case "Monitor":
		if url := use.Args().Object("ws").Text("url"); url != "" && !use.Args().Has("command") {
			return tool.Fetch(url)
		}
		return use.Shell("command", "")
	case "REPL":
		return use.Node("code")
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
		return use.Edit("notebook_path", "new_source")
	case "Grep":
		return use.Search("path", "pattern", "glob")
	case "Glob", "LS":
		return use.List("path", "pattern")
	case "WebFetch":
		return use.Fetch("url")
	case "WebSearch":
		return use.WebSearch("query")
	case "ReadMcpResourceTool", "ReadMcpResourceDirTool":
		return use.Resource("server")
	case "SendUserFile":
		return use.ReadMany("files")
	case "EnterPlanMode", "ExitPlanMode", "ProposeGoal",
		"TodoWrite", "TodoRead", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate",
		"AskUserQuestion", "Skill", "SlashCommand", "ProposeSkills", "Agent", "Task", "Workflow":
		return use.Internal()
	}
	return use.Qualified("mcp__", mcpServer, "__")
}
