package openclaw

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/plugin"
	"github.com/gatepost/gatepost/internal/base/proc"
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
  "contracts": { "agentToolResultMiddleware": ["openclaw", "codex"] }
}
`
)

var setup = &agent.Setup{
	Program:  "openclaw",
	Folder:   ".openclaw",
	UserOnly: true,
	Tested:   []string{"2026.9.6"},
	Loads:    loads,
	Files:    files,
	Step:     "restart the gateway (openclaw gateway restart)",
	Problems: problems,
	Canary:   canary,
	Imports:  enhancerEntries,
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
		plugin.File(client, target, filepath.Join(dir, "index.ts"), beforeTool, source),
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

func problems(_ context.Context, target agent.Target, _ agent.File) []agent.Problem {
	file := configFile(target)
	found := agent.SwitchedOff([]string{"plugins", "enabled"}, false, file)
	if denied, _ := agent.ReadSetting(file, "plugins", "deny").([]any); slices.Contains(denied, any("gatepost")) {
		found = append(found, agent.Problem{
			Text: "plugins.deny in " + file + " lists gatepost", Fix: "remove it from that list",
		})
	}
	return found
}

// loads asks OpenClaw, with the person's own settings, which hooks the plugin registers.
func loads(ctx context.Context, _ agent.File, _ string) error {
	argv := []string{"openclaw", "plugins", "inspect", "gatepost", "--runtime", "--json"}
	result, err := proc.Run(ctx, proc.Spec{Argv: argv, Dir: os.TempDir()})
	if err != nil {
		return err
	}
	report, _ := agent.ParseObject(result.Stdout)
	status := report.Object("plugin")
	if status.Text("status") == "loaded" && strings.Contains(agent.AsText(report["typedHooks"]), beforeTool) {
		return nil
	}
	said := cmp.Or(status.Text("error", "status"), string(result.Stderr))
	return fmt.Errorf("%s says: %.300s", strings.Join(argv, " "), said)
}

func canary(command, dir string) agent.Object {
	return agent.Object{
		"event": agent.Object{"toolName": "exec", "params": agent.Object{"command": command}},
		"ctx":   agent.Object{"sessionKey": agent.CanarySession, "workspaceDir": dir},
	}
}
