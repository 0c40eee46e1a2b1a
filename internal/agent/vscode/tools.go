package vscode

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// actions gives each path in its plain form, as the tools also take file: addresses.
func actions(use *tool.Use) []event.Event {
	found := lookUp(use)
	for _, action := range found {
		if action.Tool != use.Name {
			agent.Object(action.Args).Put("path", agent.LocalPath(action.Arg("path")))
		}
	}
	return found
}

func lookUp(use *tool.Use) []event.Event {
	switch use.Name {
	case "run_in_terminal":
		return use.SystemShell("command", "")
	case "send_to_terminal":
		return tool.In("", use.Typed(use.Optional("command")))
	case "create_and_run_task":
		return task(use)
	case "read_file", "view_image", "read_notebook_cell_output", "copilot_getNotebookSummary":
		return use.Read("filePath")
	case "create_file":
		return use.Write("filePath", "content")
	case "create_directory":
		return use.Typed("mkdir -p " + text.ShellQuote(agent.LocalPath(use.Required("dirPath"))))
	case "replace_string_in_file":
		return replace(use)
	case "multi_replace_string_in_file":
		return use.Each("replacements", replace)
	case "insert_edit_into_file":
		return use.Edit("filePath", "code")
	case "edit_notebook_file":
		return use.Edit("filePath", "") // Its new code is a text or a list of them, so all its text counts.
	case "apply_patch":
		return use.Patch("input")
	case "grep_search":
		return use.Search("path", "query", "includePattern")
	case "file_search", "list_dir":
		return use.List("path", "query")
	case "fetch_webpage":
		return fetch(use.Several("urls"))
	case "open_browser_page", "open_simple_browser", "navigate_page":
		if address := use.Optional("url"); address != "" {
			return fetch([]string{address})
		}
	case "github_repo", "github_text_search":
		return use.WebSearch("query")
	case "manage_todo_list", "vscode_reviewPlan", "vscode_askQuestions", "ask_questions", "skill",
		"runSubagent", "search_subagent", "explore_subagent", "execution_subagent":
		return use.Internal()
	}
	return use.Qualified("mcp_", "", "_")
}

func replace(use *tool.Use) []event.Event { return use.Edit("filePath", "newString") }

// task runs a command line with a list of further arguments.
func task(use *tool.Use) []event.Event {
	definition := use.Args().Object("task")
	if definition.Text("command") == "" {
		return nil
	}
	words := []string{definition.Text("command")}
	for _, argument := range definition.Texts("args") {
		if strings.ContainsAny(argument, " \t") && !strings.ContainsAny(argument, `"'`) {
			argument = "'" + argument + "'" // VS Code quotes only these.
		}
		words = append(words, argument)
	}
	return tool.In("", use.Typed(strings.Join(words, " ")))
}

// fetch reads local files as well as web pages.
func fetch(addresses []string) (actions []event.Event) {
	for _, address := range addresses {
		if path := agent.LocalPath(address); path != address {
			actions = append(actions, event.Event{Tool: event.Read, Args: agent.Object{"path": path}})
		} else {
			actions = append(actions, tool.Fetch(address)...)
		}
	}
	return actions
}
