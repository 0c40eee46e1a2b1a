package copilot

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

// actions has the capitalised names for hooks in Claude Code's settings, where
// the arguments are still Copilot's.
func actions(use *tool.Use) []event.Event {
	switch use.Name {
	case "bash":
		return use.Shell("command", "")
	case "powershell":
		return use.PowerShell("command", "")
	case "Bash":
		return use.SystemShell("command", "")
	case "write_bash":
		return use.Typed(typed(use))
	case "write_powershell":
		return tool.In("powershell", use.Typed(typed(use)))
	case "view", "show_file", "Read":
		return use.Read("path|file_path")
	case "create", "Write":
		return use.Write("path|file_path", "file_text|content")
	case "edit", "apply_patch", "str_replace_editor", "Edit":
		return change(use)
	case "grep", "rg", "Grep":
		return use.Search("paths|path", "pattern", "glob")
	case "glob", "Glob":
		return use.List("paths|path", "pattern")
	case "web_fetch", "WebFetch":
		return use.Fetch("url")
	case "web_search", "WebSearch":
		return use.WebSearch("query")
	case "exit_plan_mode", "update_todo", "TodoWrite", "ask_user", "AskUserQuestion",
		"skill", "Skill", "task", "Agent", "Task":
		return use.Internal()
	}
	return use.Qualified("", mcpServer(use.Name), "-")
}

func typed(use *tool.Use) string { return strings.ReplaceAll(use.Optional("input"), "{enter}", "\n") }

// change covers the tools that edit, which share one name in Claude Code's settings.
func change(use *tool.Use) []event.Event {
	if _, bare := use.Input.(string); bare || use.Name == "apply_patch" {
		return use.Patch("input|patch")
	}
	if use.Name != "edit" {
		switch use.Optional("command") {
		case "view":
			return use.Read("path")
		case "create":
			return use.Write("path", "file_text")
		}
	}
	return use.Edit("path|file_path", "new_str|new_string")
}

// mcpServer finds the server in "server-tool", where both may hold hyphens. A tool
// named in snake_case starts after the last one. Otherwise the answer is empty,
// which splits at the first and so keeps every word that may be the tool's verb.
func mcpServer(name string) string {
	head, _, snakeCase := strings.Cut(name, "_")
	if at := strings.LastIndex(head, "-"); snakeCase && at > 0 {
		return head[:at]
	}
	return ""
}
