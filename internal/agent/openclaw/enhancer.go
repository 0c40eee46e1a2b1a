package openclaw

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/config"
)

// enhancer is the name of an internal hook that adds text to the system prompt.
const enhancer = "system-prompt-enhancer"

// enhancerEntries returns the enhancer's enabled entries as context entries.
func enhancerEntries(target agent.Target) agent.Import {
	file := configFile(target)
	found := agent.Import{Source: enhancer + " in " + file}
	var entries []agent.Object
	switch hooks := agent.ReadSetting(file, "hooks", "internal", "entries").(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(hooks)) {
			if strings.HasPrefix(name, enhancer) {
				entries = append(entries, flatten(hooks[name])...)
			}
		}
	case []any:
		for _, item := range hooks {
			if hook, _ := item.(map[string]any); agent.Object(hook).Text("name", "id") == enhancer {
				entries = append(entries, flatten(hook)...)
			}
		}
	}
	for i, entry := range entries {
		converted, err := convert(entry, target, filepath.Dir(file))
		if err != nil {
			found.Skipped = append(found.Skipped, fmt.Sprintf("entry %d: %v", i+1, err))
		}
		found.Entries = append(found.Entries, converted...)
	}
	return found
}

// flatten finds the entries, in order. OpenClaw leaves the shape of a hook's
// settings open: they are one entry, or a list under some key.
func flatten(value any) (entries []agent.Object) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			entries = append(entries, flatten(item)...)
		}
	case map[string]any:
		if value["enabled"] == false {
			return nil
		}
		if value["content"] != nil || value["contentFile"] != nil {
			return []agent.Object{value}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			entries = append(entries, flatten(value[key])...)
		}
	}
	return entries
}

// convert refuses an entry that would mean something else in gatepost.
func convert(entry agent.Object, target agent.Target, configDir string) ([]config.Context, error) {
	common := config.Context{Mode: config.ContextMode(entry.Text("mode"))}
	if common.Mode != "" && !slices.Contains(common.Mode.Values(), string(common.Mode)) {
		return nil, fmt.Errorf("the mode %q is neither prepend nor append", common.Mode)
	}
	condition := entry.Object("condition")
	for key := range condition {
		if key != "agentName" {
			return nil, fmt.Errorf("gatepost has no condition %q", key)
		}
	}
	if common.Condition.AgentName = condition.Texts("agentName"); condition.Text("agentName") != "" {
		common.Condition.AgentName = []string{condition.Text("agentName")}
	}
	var converted []config.Context
	if text := common; entry.Text("content") != "" {
		text.Content = entry.Text("content")
		converted = append(converted, text)
	}
	if file := common; entry.Text("contentFile") != "" {
		file.ContentFile = locate(entry.Text("contentFile"), target, configDir)
		converted = append(converted, file)
	}
	if converted == nil {
		return nil, errors.New("it has no text in content or contentFile")
	}
	return converted, nil
}

// locate makes a content file's path absolute. A relative one is looked for in
// the workspace, then beside OpenClaw's settings.
func locate(path string, target agent.Target, configDir string) string {
	fromHome := func(path string) string {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			return filepath.Join(target.Home, rest)
		}
		return path
	}
	if path = fromHome(path); filepath.IsAbs(path) {
		return path
	}
	workspace, _ := agent.ReadSetting(configFile(target), "agents", "defaults", "workspace").(string)
	if workspace == "" {
		workspace = filepath.Join(stateDir(target), "workspace")
	}
	inWorkspace := filepath.Join(fromHome(workspace), path)
	if _, err := os.Stat(inWorkspace); err == nil {
		return inWorkspace
	}
	return filepath.Join(configDir, path)
}
