package claude

import (
	"context"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
)

var setup = &agent.Setup{
	Program:   "claude",
	Folder:    ".claude",
	Files:     files,
	Obstacles: obstacles,
	Canary:    commandhook.Canary,
}

func settingsFile(target agent.Target, scope agent.Scope) string {
	switch scope {
	case agent.Personal:
		return filepath.Join(target.Root, ".claude", "settings.local.json")
	case agent.Shared:
		return filepath.Join(target.Root, ".claude", "settings.json")
	}
	return filepath.Join(target.UserDir("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
}

// files uses a POSIX shell on Windows too, where Claude Code runs hooks in Git Bash.
func files(client *agent.Client, target agent.Target) []agent.File {
	return []agent.File{commandhook.Format{Item: commandhook.Group}.File(client, target, settingsFile(target, target.Scope))}
}

func obstacles(_ context.Context, target agent.Target, _ agent.File) []agent.Obstacle {
	return agent.SwitchedOff([]string{"disableAllHooks"}, true,
		settingsFile(target, agent.Personal), settingsFile(target, agent.Shared), settingsFile(target, agent.User))
}
