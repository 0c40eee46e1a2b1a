package gemini

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/commandhook"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
	"github.com/gatepost/gatepost/internal/event"
)

var setup = &agent.Setup{
	Program:     "gemini",
	Folder:      ".gemini",
	Tested:      []string{"0.72.0"},
	ManagedFile: managedFile,
	Files:       files,
	Step:        trustStep,
	Problems:    problems,
	Canary:      canary,
}

const (
	settingsFile = ".gemini/settings.json"
	trustStep    = "start gemini in this folder and trust the folder if it asks"
	// namePrefix starts each hook's name, by which the person can switch it off.
	namePrefix = "gatepost-"
)

func userSettings(target agent.Target) string {
	return filepath.Join(target.UserDir("GEMINI_CLI_HOME", ""), settingsFile)
}

func managedFile(target agent.Target) string {
	return cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), target.SystemPath("/etc/gemini-cli/settings.json",
		"/Library/Application Support/GeminiCli/settings.json", "$ProgramData/gemini-cli/settings.json"))
}

func files(client *agent.Client, target agent.Target) []agent.File {
	rejects := []jsonedit.Extension{jsonedit.ByteOrderMark, jsonedit.LooseSyntax}
	format := commandhook.Format{Item: item, Rejects: rejects}
	return []agent.File{format.File(client, target, target.Path(settingsFile, userSettings(target)))}
}

func item(handler commandhook.Handler) agent.Object {
	group := agent.Object{"hooks": []any{agent.Object{
		"name": namePrefix + handler.Name, "type": "command", "command": handler.Command,
		"timeout": handler.Timeout.Milliseconds(),
	}}}
	if handler.Kind == event.BeforeCompact {
		group["matcher"] = "manual"
	}
	return group
}

func problems(_ context.Context, target agent.Target, _ agent.File) []agent.Problem {
	files := []string{managedFile(target), filepath.Join(target.Root, settingsFile), userSettings(target)}
	found := agent.SwitchedOff([]string{"hooksConfig", "enabled"}, false, files...)
	for _, file := range files {
		config, _ := agent.ReadSetting(file, "hooksConfig").(map[string]any)
		for _, name := range agent.Object(config).Texts("disabled") {
			if strings.HasPrefix(name, namePrefix) {
				found = append(found, agent.Problem{
					Text: fmt.Sprintf("hooksConfig.disabled in %s lists %s", file, name),
					Fix:  "remove it from that list",
				})
			}
		}
	}
	if open := writableByOthers(files[0]); target.Scope == agent.Managed && target.OS != "windows" && open != "" {
		found = append(found, agent.Problem{
			Text: "Gemini ignores its system settings, because others may write to " + open,
			Fix:  "run chmod go-w on it",
		})
	}
	if target.InProject() && !trusted(target) {
		found = append(found, agent.Problem{
			Text: "Gemini has not been told to trust this folder, and may skip its hooks", Fix: trustStep, Doubt: true,
		})
	}
	return found
}

// writableByOthers returns the file or the folder above it that more than its owner may change, if any.
func writableByOthers(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o022 != 0 {
			return path
		}
	}
	return ""
}

// trusted goes by the person's own list. An editor can grant trust too.
func trusted(target agent.Target) bool {
	settings := userSettings(target)
	if agent.ReadSetting(settings, "security", "folderTrust", "enabled") == false ||
		os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return true
	}
	folders, _ := agent.ReadSetting(filepath.Join(filepath.Dir(settings), "trustedFolders.json")).(map[string]any)
	for folder, level := range folders {
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if level != "DO_NOT_TRUST" && target.Within(folder) {
			return true
		}
	}
	return false
}

func canary(command, dir string) agent.Object {
	return commandhook.Canary(command, dir).Put("hook_event_name", "BeforeTool").Put("tool_name", "run_shell_command")
}
