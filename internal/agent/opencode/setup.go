package opencode

import (
	_ "embed"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/plugin"
)

//go:embed plugin.ts
var source string

var setup = &agent.Setup{
	Program: "opencode",
	Folder:  ".opencode",
	Files:   files,
	Canary:  canary,
}

func files(client *agent.Client, target agent.Target) []agent.File {
	inProject := ".opencode/plugins/gatepost.local.ts"
	if target.Scope == agent.Shared {
		inProject = ".opencode/plugins/gatepost.ts"
	}
	forUser := filepath.Join(target.UserDir("XDG_CONFIG_HOME", ".config"), "opencode/plugins/gatepost.ts")
	return []agent.File{plugin.File(client, target, target.Path(inProject, forUser), source, beforeTool)}
}

func canary(command, dir string) agent.Object {
	return agent.Object{
		"cwd":    dir,
		"input":  agent.Object{"tool": "bash", "sessionID": agent.CanarySession},
		"output": agent.Object{"args": agent.Object{"command": command}},
	}
}
