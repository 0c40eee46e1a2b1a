package opencode

import (
	_ "embed"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/plugin"
)

var (
	//go:embed sessions.ts
	sessionsSource string
	//go:embed v1.ts
	v1Source string
	//go:embed v2.ts
	v2Source string
	//go:embed plugin.ts
	pluginSource string
)

var setup = &agent.Setup{
	Program: "opencode",
	Folder:  ".opencode",
	Tested:  []string{"1.19.5", "2.2.5"},
	Loads:   loads,
	Files:   files,
	Canary:  canary,
}

func files(client *agent.Client, target agent.Target) []agent.File {
	inProject := ".opencode/plugins/gatepost.local.ts"
	if target.Scope == agent.Shared {
		inProject = ".opencode/plugins/gatepost.ts"
	}
	forUser := filepath.Join(target.UserDir("XDG_CONFIG_HOME", ".config"), "opencode/plugins/gatepost.ts")
	path := target.Path(inProject, forUser)
	return []agent.File{plugin.File(client, target, path, beforeTool, sessionsSource, v1Source, v2Source, pluginSource)}
}

func canary(command, dir string) agent.Object {
	return agent.Object{
		"cwd":    dir,
		"input":  agent.Object{"tool": "bash", "sessionID": agent.CanarySession},
		"output": agent.Object{"args": agent.Object{"command": command}},
	}
}
