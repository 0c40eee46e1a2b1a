package cursor

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use) []event.Event {
	const path = "file_path|path"
	switch use.Name {
	case "Shell":
		return use.SystemShell("command", workingFolder(use))
	case "Read":
		return use.Read(path)
	case "Write", "Edit", "StrReplace":
		if use.Args().Has("new_string") {
			return use.Edit(path, "new_string")
		}
		return use.Write(path, "content|contents")
	case "EditNotebook":
		return use.Edit("target_notebook", "new_string")
	case "Delete":
		return use.Delete(path)
	case "Grep":
		return use.Search(path, "pattern", "glob")
	case "Glob", "List", "LS":
		return use.List("target_directory|"+path, "glob_pattern|pattern")
	case "WebFetch", "Fetch":
		return use.Fetch("url")
	case "WebSearch":
		return use.WebSearch("search_term|query")
	case "FetchMcpResource":
		return use.Resource("server")
	case "CreatePlan", "SwitchMode", "TodoWrite", "AskQuestion", "Task":
		return use.Internal()
	}
	if name, isMCP := strings.CutPrefix(use.Name, "MCP:"); isMCP && name != "" {
		return use.MCP("", name)
	}
	return use.Other()
}

// workingFolder names the argument in use. Cursor sends an empty cwd beside the other.
func workingFolder(use *tool.Use) string {
	if use.Optional("working_directory") != "" {
		return "working_directory"
	}
	return "cwd"
}
