package openclaw

import (
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/codex"
	"github.com/gatepost/gatepost/internal/agent/tool"
	"github.com/gatepost/gatepost/internal/event"
)

func actions(use *tool.Use) []event.Event {
	const path = "path|file_path"
	switch use.Name {
	case "exec":
		return exec(use)
	case "process", "terminal":
		return typed(use)
	case "read":
		return plainPaths(use.Read(path))
	case "view_image", "image", "pdf":
		return plainPaths(use.ReadMany("path|paths|image|images|pdf|pdfs"))
	case "write":
		return plainPaths(use.Write(path, "content"))
	case "edit":
		return plainPaths(use.Edits(path, "edits", "newText"))
	case "apply_patch":
		return plainPaths(use.Patch("input|command"))
	case "grep":
		return plainPaths(use.Search("path", "pattern", "glob"))
	case "ls", "find":
		return plainPaths(use.List("path", "pattern"))
	case "web_fetch":
		return use.Fetch("url")
	case "web_search", "x_search":
		return use.WebSearch("query")
	case "browser":
		if action := use.Optional("action"); action == "open" || action == "navigate" {
			return use.Fetch("targetUrl|url")
		}
		return use.Other()
	case "message", "conversations_send", "conversations_turn", "sessions_send":
		return use.Send("openclaw")
	case "get_goal", "create_goal", "update_goal", "update_plan", "ask_user", "sessions_spawn":
		return use.Internal()
	}
	if strings.HasPrefix(use.Name, "mcp__") || !strings.Contains(use.Name, "__") {
		return codex.Actions(use) // On the Codex runtime, the agent has Codex's tools as well.
	}
	return use.Qualified("", "", "__")
}

// codeMode is an exec that takes JavaScript, in a sandbox that is no security boundary.
func codeMode(use *tool.Use) []event.Event { return use.Node("code|command") }

func exec(use *tool.Use) []event.Event {
	switch {
	case use.Args().Has("code"):
		return codeMode(use)
	case use.Optional("host") == "node":
		return use.Other() // It runs on another machine.
	}
	actions := use.SystemShell("command", "workdir")
	if env := use.Args().Object("env"); len(env) > 0 {
		actions[0].Args["env"] = map[string]any(env)
	}
	return actions
}

// typed joins the arguments in which text can be sent to a running process.
// Keys are spelled by name or in hexadecimal, so what they type is not known.
func typed(use *tool.Use) []event.Event {
	if len(use.Several("hex")) > 0 {
		return use.Other()
	}
	text := use.Optional("data") + use.Optional("text") + use.Optional("literal") + keys(use.Several("keys"))
	return tool.In("", use.Typed(text))
}

// keys returns the text that named keys type. A name that is no key types itself.
func keys(names []string) string {
	var typed strings.Builder
	for _, name := range names {
		switch lower := strings.ToLower(name); {
		case lower == "enter" || lower == "return":
			typed.WriteString("\n")
		case lower == "space":
			typed.WriteString(" ")
		case !strings.HasPrefix(lower, "c-"):
			typed.WriteString(name)
		}
	}
	return typed.String()
}

// plainPaths respells paths as OpenClaw reads them: it drops a leading @, and
// takes addresses as well.
func plainPaths(actions []event.Event) []event.Event {
	for i, action := range actions {
		path := strings.TrimPrefix(action.Arg("path"), "@")
		action.Args["path"] = agent.LocalPath(path)
		scheme, _, isAddress := strings.Cut(strings.ToLower(path), "://")
		if action.Tool == event.Read && isAddress && (scheme == "http" || scheme == "https") {
			actions[i] = tool.Fetch(path)[0]
		}
	}
	return actions
}
