package copilot

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
)

const trustStep = "start copilot in this folder, and trust the folder for future sessions"

var setup = &agent.Setup{
	Program:   "copilot",
	Folder:    ".copilot",
	Files:     files,
	Step:      trustStep,
	Obstacles: obstacles,
	Canary:    canary,
}

func userFile(target agent.Target, name string) string {
	return filepath.Join(target.UserDir("COPILOT_HOME", ".copilot"), name)
}

func files(client *agent.Client, target agent.Target) []agent.File {
	inProject := ".github/hooks/gatepost.local.json"
	if target.Scope == agent.Shared {
		inProject = ".github/hooks/gatepost.json"
	}
	format := commandhook.Format{PowerShell: true, NeedsJSON: true, Item: item}
	file := format.File(client, target, target.Path(inProject, userFile(target, "hooks/gatepost.json")))
	file.Settings = []agent.Setting{{Keys: []string{"version"}, Value: 1, Common: true}}
	return []agent.File{file}
}

func item(handler commandhook.Handler) agent.Object {
	return agent.Object{"type": "command", "bash": handler.POSIX, "powershell": handler.PowerShell, "timeoutSec": handler.Timeout.Seconds()}
}

func obstacles(_ context.Context, target agent.Target, file agent.File) []agent.Obstacle {
	found := agent.SwitchedOff([]string{"disableAllHooks"}, true, file.Path,
		filepath.Join(target.Root, ".github/copilot/settings.local.json"), filepath.Join(target.Root, ".github/copilot/settings.json"),
		userFile(target, "settings.json"), userFile(target, "config.json"))
	if target.Scope != agent.User && !trusted(target) {
		_, absent := exec.LookPath("copilot")
		found = append(found, agent.Obstacle{
			Problem: "Copilot does not trust this folder, and so skips its hooks", Fix: trustStep, Doubt: absent != nil,
		})
	}
	return found
}

func trusted(target agent.Target) bool {
	config, _ := agent.ReadSetting(userFile(target, "config.json")).(map[string]any)
	return slices.ContainsFunc(agent.Object(config).Texts("trustedFolders"), target.Within)
}

func canary(command, dir string) agent.Object {
	return agent.Object{"sessionId": agent.CanarySession, "cwd": dir, "toolName": "bash", "toolArgs": agent.Object{"command": command}}
}
