package claude

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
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
	format := commandhook.Format{Item: commandhook.Group, Rejects: []jsonedit.Liberty{jsonedit.Comments, jsonedit.LooseSyntax}}
	return []agent.File{format.File(client, target, settingsFile(target, target.Scope))}
}

// addedDirs returns the further folders that the person's own settings give Claude
// Code. A project's settings do not count, as they may have come with a clone.
func addedDirs() []string {
	const key = "additionalDirectories"
	home, _ := os.UserHomeDir()
	path := settingsFile(agent.Target{Home: home}, agent.User)
	data, _ := os.ReadFile(path)
	if !filepath.IsAbs(path) || !bytes.Contains(data, []byte(key)) {
		return nil
	}
	settings, _ := agent.ParseObject(data)
	return settings.Object("permissions").Texts(key)
}

func obstacles(_ context.Context, target agent.Target, _ agent.File) []agent.Obstacle {
	return agent.SwitchedOff([]string{"disableAllHooks"}, true,
		settingsFile(target, agent.Personal), settingsFile(target, agent.Shared), settingsFile(target, agent.User))
}
