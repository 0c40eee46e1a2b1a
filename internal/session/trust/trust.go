// Package trust decides how much of a project's configuration takes effect in
// hooks. Until the person has accepted its exact content, a project can only
// tighten the gate and choose checks that start no program.
package trust

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// Settings is the configuration that is in force for a project.
type Settings struct {
	Root string
	// Config is the person's configuration, merged with as much of the
	// project's as may take effect, under the managed settings.
	Config *config.Config
	// HeldBack names the project's settings that wait for trust.
	HeldBack []string
	// Lapsed says that they wait because the project has changed since it was trusted.
	Lapsed bool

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
	settings.HeldBack = heldBack
	settings.Lapsed = keepReceivers(root, effective, heldBack)
	if settings.Config, err = config.WithManaged(config.Merge(personal, effective)); err != nil {
		return nil, err
	}
	if settings.Lapsed {
		settings.Config.Notify = settings.Config.Notify.WithWarning(lapsedWarning)
	}
	if len(heldBack) > 0 && !slices.ContainsFunc(own.AfterTool, runsUntrusted) {
		settings.Config.OwnRules = false // Or a stranger could switch all checks off.
	}
	return settings, nil
}

// Programs reports whether the person has accepted the whole project as it
// stands, including the files that decide what Hugo would run.
func (s *Settings) Programs() bool {
	current := sync.OnceValues(func() (map[string]subject, error) { return subjects(s.Root, s.own) })
	_, found := findRecord(s.Root, func(stored record) bool {
		if !stored.Reviewed {
			return false
		}
		files, err := current()
		return err == nil && len(stored.compare(files)) == 0
	})
	return found
}

// ProgramsIn is [Settings.Programs] for another copy of the project, such as a
// worktree or a checkout of a commit. The files that decide what Hugo would run
// must be the same there.
func (s *Settings) ProgramsIn(dir string) bool {
	here, there := map[string]subject{}, map[string]subject{}
	return s.Programs() && addSiteFiles(here, s.Root, s.own.Hugo) == nil &&
		addSiteFiles(there, dir, s.own.Hugo) == nil && maps.Equal(here, there)
}

// ConfigAccepted reports whether gatepost.yaml, as it is on disk, is what the
// person trusted or gatepost wrote.
func (s *Settings) ConfigAccepted() bool {
	content, err := readFile(filepath.Join(s.Root, project.ConfigFile))
	if err != nil {
		return false
	}
	_, found := findConfig(s.Root, content)
	return found
}

// accepted reports whether the configuration, policies and context files are
// the ones on record.
func accepted(root string, own *config.Config) bool {
	if hasFingerprint(root, own) {
		return true
	}
	current := sync.OnceValues(func() (map[string]subject, error) { return settingFiles(root, own) })
	_, found := findRecord(root, func(stored record) bool {
		files, err := current()
		return err == nil &&
			!slices.ContainsFunc(stored.compare(files), func(change Change) bool { return !change.Site })
	})
	return found
}
