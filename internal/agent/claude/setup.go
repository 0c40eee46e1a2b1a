package claude

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
)

var setup = &agent.Setup{
	Program:          "claude",
	Folder:           ".claude",
	Tested:           []string{"2.1.358"},
	ManagedFile:      managedFile,
	InCloud:          true,
	SharedNeedsTop:   true,
	FollowsWorktrees: true,
	Files:            files,
	Problems:         problems,
	Canary:           commandhook.Canary,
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

func managedDir(target agent.Target) string {
	return target.SystemPath("/etc/claude-code", "/Library/Application Support/ClaudeCode", "$ProgramFiles/ClaudeCode")
}

func managedFile(target agent.Target) string {
	return filepath.Join(managedDir(target), "managed-settings.d", "gatepost.json")
}

// managedSettings returns the administrator's files, the one that counts most
// first. Settings that come from a server are read from Claude Code's copy.
func managedSettings(target agent.Target) []string {
	parts, _ := filepath.Glob(filepath.Join(managedDir(target), "managed-settings.d", "*.json"))
	slices.Reverse(parts)
	remote := filepath.Join(target.UserDir("CLAUDE_CONFIG_DIR", ".claude"), "remote-settings.json")
	return slices.Concat([]string{remote}, parts, []string{filepath.Join(managedDir(target), "managed-settings.json")})
}

// files allows for a here-document because Cursor runs these hooks too.
func files(client *agent.Client, target agent.Target) []agent.File {
	format := commandhook.Format{
		HereDocument: true,
		Item:         commandhook.Group,
		Rejects:      []jsonedit.Extension{jsonedit.Comments, jsonedit.LooseSyntax},
	}
	if target.Scope == agent.Shared {
		format.AtStart = `[ "$CLAUDE_CODE_REMOTE" != true ] || sh "$CLAUDE_PROJECT_DIR/` + agent.CloudScript + `" >&2; `
	}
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

func problems(_ context.Context, target agent.Target, _ agent.File) []agent.Problem {
	disable, managed := []string{"disableAllHooks"}, managedSettings(target)
	found := agent.SwitchedOff(disable, true, managed...)
	if target.Scope == agent.Managed {
		return found
	}
	found = append(found, agent.OnlyManaged(managed...)...)
	for _, file := range managed {
		locked := agent.ReadSetting(file, "strictPluginOnlyCustomization")
		if kinds, _ := locked.([]any); locked == true || slices.Contains(kinds, any("hooks")) {
			found = append(found, agent.Problem{
				Text: "strictPluginOnlyCustomization in " + file + " switches these hooks off",
				Fix:  agent.AskAdministrator,
			})
		}
	}
	return append(found, agent.SwitchedOff(disable, true,
		settingsFile(target, agent.Personal), settingsFile(target, agent.Shared), settingsFile(target, agent.User))...)
}
