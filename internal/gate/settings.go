package gate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// settings is what the built-in gates read as data.gatepost_settings. Each part
// is worked out when a gate first asks for it.
type settings struct {
	options Options
	// alsoWatched names the files and folders of the sources of policy.
	alsoWatched []string
	parts       map[string]func() ast.Value
	// ofChecks holds the absolute globs of the files that tell checks what to accept.
	ofChecks func() []string
}

func newSettings(options Options) *settings {
	s := &settings{options: options}
	s.ofChecks = sync.OnceValue(s.checkSettingsGlobs)
	s.parts = map[string]func() ast.Value{
		"watched":   sync.OnceValue(s.watchedPaths),
		"state":     sync.OnceValue(func() ast.Value { return prefixes(nil, userdir.State) }),
		"pipelines": s.pipelines,
	}
	if len(options.Config.Scopes) > 0 {
		s.parts[scopesGate] = sync.OnceValue(s.declaredScopes)
	}
	decision := event.Decision(options.Config.BeforeTool.UnknownPrograms)
	if decision != "" && decision != event.Allow {
		s.parts[unknownProgramsGate] = func() ast.Value { return ast.String(decision) }
	}
	return s
}

// forEvent adds the parts that are about the files which an action changes.
func (s *settings) forEvent(in *facts.Input, run Run) pack.Settings {
	return func(name string) ast.Value {
		switch part := s.parts[name]; {
		case part != nil:
			return part()
		case name == "check_settings":
			return s.changedCheckSettings(in)
		case name == "text_before":
			return s.textBefore(in, run)
		}
		return nil
	}
}

func (s *settings) checkSettingsGlobs() []string {
	rules := runner.RulesOf(checks.Env{Root: s.options.Root, Settings: s.options.PolicyFS}, s.options.Config)
	return rules.SettingsGlobs()
}

// changedCheckSettings lists the changed paths that are a check's settings, or
// that hold or may match some which exist.
func (s *settings) changedCheckSettings(in *facts.Input) ast.Value {
	found := ast.NewSet()
	for _, p := range in.Paths {
		if !changes(p, in) || p.Zone != facts.InProject && p.Zone != facts.InWorktree || p.HoldsProject && !p.Wildcard {
			continue
		}
		root := strings.TrimSuffix(strings.TrimSuffix(p.Path, p.Name), "/")
		if p.Name == "." {
			root = p.Path
		}
		if slices.ContainsFunc(s.ofChecks(), func(glob string) bool {
			glob = path.Join(escapeGlob(root), glob)
			if doublestar.MatchUnvalidated(glob, p.Path) {
				return true
			}
			if start := fixedStart(glob); start != root && touches(glob, p) != misses {
				return fspath.Exists(start)
			}
			return false
		}) {
			found.Add(ast.StringTerm(p.Path))
		}
	}
	return found
}

// textBefore maps each file that the action writes to what it held before.
func (s *settings) textBefore(in *facts.Input, run Run) ast.Value {
	texts := ast.NewObject()
	for _, p := range in.Paths {
		if !changes(p, in) {
			continue
		}
		var text string
		if run.Before != nil {
			text = string(run.Before(p.Name))
		} else {
			text, _ = readSetting(Options{}, p.Path) // A file that cannot be read counts as empty.
		}
		texts.Insert(ast.StringTerm(p.Path), ast.StringTerm(text))
	}
	return texts
}

// declaredScopes leaves out the lists that a scope does not set, and spells the
// others as the facts do.
func (s *settings) declaredScopes() ast.Value {
	scopes := map[string]any{}
	for name, scope := range s.options.Config.Scopes {
		limits := map[string]any{}
		set := func(key string, list []string, spell func(string) string) {
			if list == nil {
				return
			}
			spelled := make([]string, len(list))
			for i, item := range list {
				spelled[i] = spell(item)
			}
			limits[key] = spelled
		}
		set("tools", scope.Tools, strings.ToLower)
		set("hosts", scope.Hosts, strings.ToLower)
		set("write", scope.Write, spellGlob)
		scopes[name] = limits
	}
	return ast.MustInterfaceToValue(scopes)
}

// watchedPaths lists the files and folders, other than its state, that gatepost
// relies on.
func (s *settings) watchedPaths() ast.Value {
	names := []string{filepath.Join(s.options.Root, project.ConfigFile), filepath.Dir(config.SystemFile())}
	for _, location := range s.alsoWatched {
		names = append(names, config.Path(s.options.Root, location))
	}
	// A client whose folder was moved has its hooks there, under no name that the gate knows.
	for _, moved := range builtinTexts("gates", "watchers", "moved_files") {
		if variable, name, _ := strings.Cut(moved, "/"); os.Getenv(variable) != "" {
			names = append(names, filepath.Join(os.Getenv(variable), name))
		}
	}
	return prefixes(names, userdir.Config, userdir.Cache, os.Executable)
}

// prefixes spells paths for comparing: resolved, in lower case and ending in a
// slash. A path that cannot be located is left out.
func prefixes(names []string, locators ...func() (string, error)) ast.Value {
	for _, locate := range locators {
		if name, err := locate(); err == nil {
			names = append(names, name)
		}
	}
	terms := make([]*ast.Term, len(names))
	for i, name := range names {
		terms[i] = ast.StringTerm(strings.ToLower(filepath.ToSlash(project.Resolve(name))) + "/")
	}
	return ast.NewArray(terms...)
}

// IsPipeline reports whether a file, named from the top of its repository, defines a CI pipeline.
func IsPipeline(name string) bool {
	return slices.ContainsFunc(builtinTexts("gates", "watchers", "pipelines"), func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, name)
	})
}

// pipelines lists the project's CI files that mention gatepost.
func (s *settings) pipelines() ast.Value {
	names := []string{}
	for _, glob := range builtinTexts("gates", "watchers", "pipelines") {
		matches, _ := fs.Glob(s.files(), glob)
		for _, name := range matches {
			if strings.Contains(strings.ToLower(s.read(name)), "gatepost") {
				names = append(names, name)
			}
		}
	}
	return ast.MustInterfaceToValue(names)
}

func (s *settings) files() fs.FS {
	if s.options.PolicyFS != nil {
		return s.options.PolicyFS
	}
	return os.DirFS(s.options.Root)
}

// read returns the text of a project's file, or "" if it is no regular file of
// a sensible size.
func (s *settings) read(name string) string {
	text, _ := readSetting(s.options, name)
	return text
}
