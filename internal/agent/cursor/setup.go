package cursor

import (
	"path/filepath"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
)

var setup = &agent.Setup{
	Program:     "cursor-agent",
	Folder:      ".cursor",
	ManagedFile: managedFile,
	Files:       files,
	Step:        "open this folder in Cursor and trust the workspace",
	Canary:      canary,
}

func managedFile(target agent.Target) string {
	return target.SystemPath("/etc/cursor/hooks.json", "/Library/Application Support/Cursor/hooks.json",
		"$ProgramData/Cursor/hooks.json")
}

func files(client *agent.Client, target agent.Target) []agent.File {
	const hooksFile = ".cursor/hooks.json"
	format := commandhook.Format{HereDocument: true, NeedsJSON: true, Item: item}
	file := format.File(client, target, target.Path(hooksFile, filepath.Join(target.Home, hooksFile)))
	file.Settings = []agent.Setting{{Keys: []string{"version"}, Value: 1, Common: true}}
	return []agent.File{file}
}

func item(handler commandhook.Handler) agent.Object {
	hook := agent.Object{"command": handler.Command, "timeout": handler.Timeout.Seconds()}
	if handler.Gates() {
		hook["failClosed"] = true
	}
	return hook
}

func canary(command, dir string) agent.Object {
	payload := commandhook.Canary(command, dir).Put("cursor_version", "1")
	return payload.Put("hook_event_name", "preToolUse").Put("tool_name", "Shell")
}
