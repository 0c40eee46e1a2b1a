package copilot

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
)

const trustStep = "start copilot in this folder, and trust the folder for future sessions"

var setup = &agent.Setup{
	Program:     "copilot",
	Folder:      ".copilot",
	Tested:      []string{"1.0.102"},
	ManagedFile: managedFile,
	InCloud:     true,
	CloudFile:   cloudFile,
	Files:       files,
	Step:        trustStep,
	Problems:    problems,
	Canary:      canary,
}

func userFile(target agent.Target, name string) string {
	return filepath.Join(target.UserDir("COPILOT_HOME", ".copilot"), name)
}

func managedFile(target agent.Target) string {
	const unix = "/etc/github-copilot/policy.d/gatepost.json"
	return target.SystemPath(unix, unix, "$ProgramData/GitHub/Copilot/policy.d/gatepost.json")
}

// cloudWorkflow has the job whose steps Copilot's cloud agent runs before it starts.
const cloudWorkflow = `name: Copilot setup steps

on: workflow_dispatch

jobs:
  copilot-setup-steps:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - name: Install gatepost, which this project's hooks run
        run: %q
`

func cloudFile(command string) (name string, content []byte) {
	return ".github/workflows/copilot-setup-steps.yml", fmt.Appendf(nil, cloudWorkflow, command)
}

func files(client *agent.Client, target agent.Target) []agent.File {
	inProject := ".github/hooks/gatepost.local.json"
	if target.Scope == agent.Shared {
		inProject = ".github/hooks/gatepost.json"
	}
	format := commandhook.Format{NeedsJSON: true, Item: item}
	file := format.File(client, target, target.Path(inProject, userFile(target, "hooks/gatepost.json")))
	file.Settings = []agent.Setting{{Keys: []string{"version"}, Value: 1, Common: true}}
	return []agent.File{file}
}

func item(handler commandhook.Handler) agent.Object {
	return agent.Object{
		"type": "command", "bash": handler.POSIX, "powershell": handler.PowerShell,
		"timeoutSec": handler.Timeout.Seconds(),
	}
}

func problems(_ context.Context, target agent.Target, file agent.File) []agent.Problem {
	if target.Scope == agent.Managed {
		return nil
	}
	inProject := filepath.Join(target.Root, ".github", "copilot")
	found := agent.SwitchedOff([]string{"disableAllHooks"}, true, file.Path,
		filepath.Join(inProject, "settings.local.json"), filepath.Join(inProject, "settings.json"),
		userFile(target, "settings.json"), userFile(target, "config.json"))
	found = append(found, agent.OnlyManaged(target.SystemPath("/etc/github-copilot/managed-settings.json",
		"/Library/Application Support/GitHubCopilot/managed-settings.json",
		"$ProgramFiles/GitHubCopilot/managed-settings.json"))...)
	if target.InProject() && !trusted(target) {
		_, absent := exec.LookPath("copilot")
		found = append(found, agent.Problem{
			Text: "Copilot does not trust this folder, and so skips its hooks", Fix: trustStep, Doubt: absent != nil,
		})
	}
	return found
}

func trusted(target agent.Target) bool {
	config, _ := agent.ReadSetting(userFile(target, "config.json")).(map[string]any)
	return slices.ContainsFunc(agent.Object(config).Texts("trustedFolders"), target.Within)
}

func canary(command, dir string) agent.Object {
	return agent.Object{
		"sessionId": agent.CanarySession, "cwd": dir, "toolName": "bash", "toolArgs": agent.Object{"command": command},
	}
}
