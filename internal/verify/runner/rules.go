package runner

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
)

// ConfigCheck is the check name of findings about the rules themselves.
const ConfigCheck = "config"

// GateCheck is the check name under which the gate's objections to a change are reported.
const GateCheck = "gate"

// Rules are the rules in force in a project, the default ones included. Each
// answer is worked out when it is first asked for.
type Rules struct {
	config *config.Config
	// project is what the checks look at to describe themselves.
	project  *checks.Tree
	defaults func() []config.Rule
	list     func() []config.Rule
	affected func() []func(name string) bool
	settings func() config.Match
}

// RulesOf returns the rules in force. It is cheap enough for every hook.
func RulesOf(env checks.Env, cfg *config.Config) Rules {
	env.Sections = cfg.Sections()
	r := Rules{config: cfg, project: &checks.Tree{Env: env}}
	r.defaults = sync.OnceValue(func() []config.Rule { return DefaultRules(r.project, cfg.Catalog) })
	r.list = sync.OnceValue(func() []config.Rule {
		if cfg.OwnRules {
			return cfg.AfterTool
		}
		return slices.Concat(r.defaults(), cfg.AfterTool)
	})
	r.affected = sync.OnceValue(func() (tests []func(string) bool) {
		for _, use := range usesOf(r.list()) {
			if test := r.affectedBy(use); test != nil {
				tests = append(tests, test)
			}
		}
		return tests
	})
	r.settings = sync.OnceValue(func() config.Match { return r.settingsOf(r.possibleUses()...) })
	return r
}

// DefaultRules returns the rules that the catalog's checks propose for a project.
// Checks that propose the same share a rule.
func DefaultRules(project *checks.Tree, catalog []*checks.Check) (rules []config.Rule) {
	for _, check := range catalog {
		if check.Defaults == nil {
			continue
		}
		for _, proposed := range check.Defaults(project) {
			rule := config.Rule{Match: config.Match{Artifact: proposed.Match}}
			if proposed.AtStop {
				rule.When = config.Stop
			}
			i := slices.IndexFunc(rules, func(other config.Rule) bool {
				return other.When == rule.When && slices.Equal(other.Match.Artifact, rule.Match.Artifact)
			})
			if i < 0 {
				i, rules = len(rules), append(rules, rule)
			}
			rules[i].Checks = append(rules[i].Checks, config.Use(check))
		}
	}
	return rules
}

func usesOf(rules []config.Rule) (uses []config.CheckUse) {
	for _, rule := range rules {
		uses = append(uses, rule.Checks...)
	}
	return uses
}

// possibleUses returns the configured uses and those that a default rule may
// bring, without searching the project for what it holds.
func (r Rules) possibleUses() []config.CheckUse {
	uses := usesOf(r.config.AfterTool)
	for _, check := range r.config.Catalog {
		if check.Defaults != nil && !r.config.OwnRules {
			uses = append(uses, config.Use(check))
		}
	}
	return uses
}

// Empty reports whether no change could start a check.
func (r Rules) Empty() bool { return len(r.list()) == 0 }

// Covers reports whether a change to the project-relative file is known to
// concern a check, now or at the agent's stop.
func (r Rules) Covers(name string) bool {
	rechecks := func(use config.CheckUse) bool { return rechecksOn(use, name) }
	covers := func(rule config.Rule) bool {
		return rule.Match.Matches(name) || slices.ContainsFunc(rule.Checks, rechecks)
	}
	return slices.ContainsFunc(r.list(), covers) ||
		slices.ContainsFunc(r.affected(), func(test func(string) bool) bool { return test(name) }) ||
		!r.Empty() && r.Settings(name)
}

// Names reports whether a rule picks the file by a glob other than one that
// matches everything.
func (r Rules) Names(name string) bool {
	return slices.ContainsFunc(r.list(), func(rule config.Rule) bool {
		picked := config.Match{Artifact: slices.DeleteFunc(slices.Clone(rule.Match.Artifact), func(glob string) bool {
			return strings.Contains(glob, "**") && strings.Trim(glob, `*./\`) == ""
		})}
		return picked.Matches(name)
	})
}

// AtCommit reports whether a rule marked when: commit matches the file.
func (r Rules) AtCommit(name string) bool {
	return slices.ContainsFunc(r.config.AfterTool, func(rule config.Rule) bool {
		return rule.When == config.Commit && rule.Match.Matches(name)
	})
}

// Settings reports whether the project-relative file tells a check what to
// accept, so that a change to it counts only once a person has approved it.
func (r Rules) Settings(name string) bool {
	settings := r.settings()
	return settings.Matches(name)
}

// settingsOf matches the settings of some uses.
func (r Rules) settingsOf(uses ...config.CheckUse) config.Match {
	globs := []string{BaselineFile}
	for _, use := range uses {
		if use.Check.Settings != nil {
			globs = append(globs, use.Check.Settings(use.Options, r.project)...)
		}
		if use.Check.Policies != nil {
			for _, name := range use.Check.Policies(use.Options) {
				globs = append(globs, checks.EscapeGlob(name))
			}
		}
	}
	return matchBelow(sorted(globs))
}

// matchBelow matches what the globs do, and all below that.
func matchBelow(globs []string) (match config.Match) {
	for _, glob := range globs {
		match.Artifact = append(match.Artifact, "./"+path.Join(glob, "**"))
	}
	return match
}

// readAnything reports whether some check reads beyond its matched files.
func (r Rules) readAnything() bool { return len(r.affected()) > 0 }

// Folders returns the project-relative files and folders that the checks read
// even if git ignores them or they are links. They need not exist.
func (r Rules) Folders() []string {
	if r.Empty() {
		return nil
	}
	folders := r.contentFolders()
	for _, use := range usesOf(r.list()) {
		if use.Check.Folders != nil {
			folders = append(folders, use.Check.Folders(use.Options, r.project)...)
		}
	}
	folders = append(folders, fixedParts(r.settingsOf(usesOf(r.list())...))...)
	return slices.DeleteFunc(sorted(folders), func(name string) bool { return name == "." || !filepath.IsLocal(name) })
}

// contentFolders returns the folders that default rules name, in force or not.
// What they hold belongs to the project, whatever git says.
func (r Rules) contentFolders() (folders []string) {
	for _, rule := range r.defaults() {
		folders = append(folders, fixedParts(rule.Match)...)
	}
	return sorted(folders)
}

// fixedParts returns the folders that globs start with, but for the project itself.
func fixedParts(match config.Match) (folders []string) {
	for _, glob := range match.Includes() {
		if base, _ := doublestar.SplitPattern(strings.TrimPrefix(glob, "./")); base != "." {
			folders = append(folders, base)
		}
	}
	return folders
}

// affectedBy is nil for a use that reads only its matched files.
func (r Rules) affectedBy(use config.CheckUse) func(name string) bool {
	if use.Check.AffectedBy == nil {
		return nil
	}
	return use.Check.AffectedBy(use.Options, r.project)
}

func rechecksOn(use config.CheckUse, name string) bool {
	return use.Check.RecheckOn != nil && use.Check.RecheckOn(use.Options, name)
}

// SettingsGlobs returns the globs of the files for which [Rules.Settings] holds.
func (r Rules) SettingsGlobs() []string { return r.settings().Artifact }
