// Package trust decides how much of a project's configuration takes effect in
// hooks. Until the person has accepted its exact content, a project can only
// tighten the gate and choose checks that start no program.
package trust

import (
	"os"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
)

// Settings is the configuration that is in force for a project.
type Settings struct {
	Root string
	// Config is the person's configuration, merged with as much of the
	// project's as may take effect.
	Config *config.Config
	// HeldBack names the project's settings that wait for trust.
	HeldBack []string

	own *config.Config
}

// Load returns the settings in force at root. Trust that cannot be read counts
// as not given, so the only errors are faults in a configuration file.
func Load(root string, catalog []*checks.Check) (*Settings, error) {
	personal, err := config.LoadPersonal(catalog)
	if err != nil {
		return nil, err
	}
	own, err := config.LoadProject(os.DirFS(root), catalog)
	if err != nil {
		return nil, err
	}
	settings := &Settings{Root: root, own: own}
	effective, heldBack := restrict(root, personal, own)
	if len(heldBack) > 0 && accepted(root, own) {
		effective, heldBack = own, nil
		for i := range own.AfterTool {
			own.AfterTool[i].Trusted = true
		}
	}
	settings.Config, settings.HeldBack = config.Merge(personal, effective), heldBack
	if len(heldBack) > 0 && !slices.ContainsFunc(own.AfterTool, runsUntrusted) {
		settings.Config.OwnRules = false // Or a stranger could switch all checks off.
	}
	return settings, nil
}

// Programs reports whether the person has accepted the whole project as it
// stands, including the files that decide what Hugo would run.
func (s *Settings) Programs() bool {
	stored, err := readRecord(s.Root)
	if err != nil || !stored.Reviewed {
		return false
	}
	current, err := subjects(s.Root, s.own)
	return err == nil && len(stored.compare(current)) == 0
}

// accepted reports whether the configuration, policies and context files are
// the ones on record.
func accepted(root string, own *config.Config) bool {
	stored, err := readRecord(root)
	if err != nil || len(stored.Files) == 0 {
		return false
	}
	current, err := settingFiles(root, own)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(stored.compare(current), func(change Change) bool { return !change.Site })
}
