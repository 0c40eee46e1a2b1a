package gemini

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/jsonedit"
)

var setup = &agent.Setup{
	Program:   "gemini",
	Folder:    ".gemini",
	Files:     files,
	Step:      "start gemini in this folder and trust the folder if it asks",
	Obstacles: obstacles,
	Canary:    canary,
}

const (
	settingsFile = ".gemini/settings.json"
	// namePrefix starts each hook's name, by which the person can switch it off.
	namePrefix = "gatepost-"
)

func userSettings(target agent.Target) string {
	return filepath.Join(target.UserDir("GEMINI_CLI_HOME", ""), settingsFile)
}

func files(client *agent.Client, target agent.Target) []agent.File {
	format := commandhook.Format{PowerShell: true, Item: item, Rejects: []jsonedit.Liberty{jsonedit.ByteOrderMark, jsonedit.LooseSyntax}}
	return []agent.File{format.File(client, target, target.Path(settingsFile, userSettings(target)))}
}

func item(handler commandhook.Handler) agent.Object {
	group := agent.Object{"hooks": []any{agent.Object{
		"name": namePrefix + handler.Name, "type": "command", "command": handler.Command, "timeout": handler.Timeout.Milliseconds(),
	}}}
	if handler.Kind == event.BeforeCompact {
		group["matcher"] = "manual"
	}
	return group
}

func obstacles(_ context.Context, target agent.Target, _ agent.File) []agent.Obstacle {
	files := []string{filepath.Join(target.Root, settingsFile), userSettings(target)}
	found := agent.SwitchedOff([]string{"hooksConfig", "enabled"}, false, files...)
	for _, file := range files {
		config, _ := agent.ReadSetting(file, "hooksConfig").(map[string]any)
		for _, name := range agent.Object(config).Texts("disabled") {
			if strings.HasPrefix(name, namePrefix) {
				found = append(found, agent.Obstacle{
					Problem: fmt.Sprintf("hooksConfig.disabled in %s lists %s", file, name), Fix: "remove it from that list",
				})
			}
		}
	}
	return found
}

func canary(command, dir string) agent.Object {
	return commandhook.Canary(command, dir).Put("hook_event_name", "BeforeTool").Put("tool_name", "run_shell_command")
}
