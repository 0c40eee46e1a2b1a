package openclaw

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/plugin"
)

//go:embed plugin.ts
var source string

const (
	packageFile = `{
  "name": "gatepost",
  "version": "1.0.0",
  "type": "module",
  "openclaw": { "extensions": ["./index.ts"] }
}
`
	manifestFile = `{
  "id": "gatepost",
  "activation": { "onStartup": true },
  "configSchema": { "type": "object" },
  "contracts": { "agentToolResultMiddleware": ["openclaw"] }
}
`
)

var setup = &agent.Setup{
	Program:   "openclaw",
	Folder:    ".openclaw",
	UserOnly:  true,
	Files:     files,
	Step:      "restart the gateway (openclaw gateway restart)",
	Obstacles: obstacles,
	Canary:    canary,
	Imports:   enhancerEntries,
}

func stateDir(target agent.Target) string {
	return cmp.Or(os.Getenv("OPENCLAW_STATE_DIR"), filepath.Join(target.UserDir("OPENCLAW_HOME", ""), ".openclaw"))
}

func configFile(target agent.Target) string {
	return cmp.Or(os.Getenv("OPENCLAW_CONFIG_PATH"), filepath.Join(stateDir(target), "openclaw.json"))
}

func files(client *agent.Client, target agent.Target) []agent.File {
	dir := filepath.Join(stateDir(target), "extensions", "gatepost")
	return []agent.File{
		plugin.File(client, target, filepath.Join(dir, "index.ts"), source, beforeTool),
		{Path: filepath.Join(dir, "package.json"), Content: []byte(packageFile)},
		{Path: filepath.Join(dir, "openclaw.plugin.json"), Content: []byte(manifestFile)},
		{Path: configFile(target), Settings: []agent.Setting{
			{Keys: []string{"plugins", "entries", "gatepost", "enabled"}, Value: true},
			// Without this the hooks for prompts and for the end of a turn never fire.
			{Keys: []string{"plugins", "entries", "gatepost", "hooks", "allowConversationAccess"}, Value: true},
			{Keys: []string{"plugins", "allow"}, Value: "gatepost", Listed: true},
		}},
	}
}

func obstacles(_ context.Context, target agent.Target, _ agent.File) []agent.Obstacle {
	file := configFile(target)
	found := agent.SwitchedOff([]string{"plugins", "enabled"}, false, file)
	if denied, _ := agent.ReadSetting(file, "plugins", "deny").([]any); slices.Contains(denied, any("gatepost")) {
		found = append(found, agent.Obstacle{Problem: "plugins.deny in " + file + " lists gatepost", Fix: "remove it from that list"})
	}
	return found
}

func canary(command, dir string) agent.Object {
	return agent.Object{
		"event": agent.Object{"toolName": "exec", "params": agent.Object{"command": command}},
		"ctx":   agent.Object{"sessionKey": agent.CanarySession, "workspaceDir": dir},
	}
}
