package gate

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/policy"
)

// settings is what the built-in gates read as data.gatepost_settings. Each part
// is worked out when a gate first asks for it.
type settings struct {
	// policyFiles may be links to files outside the policy folders.
	policyFiles            []string
	options                Options
	scopes, watched, state func() ast.Value
}

func newSettings(options Options, policyFiles []string) *settings {
	s := &settings{options: options, policyFiles: policyFiles}
	s.scopes, s.watched = sync.OnceValue(s.declaredScopes), sync.OnceValue(s.watchedPaths)
	s.state = sync.OnceValue(func() ast.Value { return prefixes(nil, userdir.State) })
	return s
}

// inUse names the settings that route events to a gate.
func (s *settings) inUse() (names []string) {
	if len(s.options.Config.Scopes) > 0 {
		names = append(names, "scopes")
	}
	if s.value("unknown_programs") != nil {
		names = append(names, "unknown_programs")
	}
	return names
}

func (s *settings) value(name string) ast.Value {
	cfg := s.options.Config
	switch name {
	case "unknown_programs":
		if decision := event.Decision(cfg.BeforeTool.UnknownPrograms); decision != "" && decision != event.Allow {
			return ast.String(decision)
		}
	case "scopes":
		if len(cfg.Scopes) > 0 {
			return s.scopes()
		}
	case "watched":
		return s.watched()
	case "state":
		return s.state()
	case "ignored":
		return s.ignored()
	case "pipelines":
		return s.pipelines()
	}
	return nil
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

// spellGlob rewrites a doublestar glob for OPA's glob.match, whose **/ does not
// match at the top.
func spellGlob(glob string) string {
	rest, excludes := strings.CutPrefix(strings.ReplaceAll(glob, `\`, "/"), "!")
	if strings.HasSuffix(rest, "/") {
		rest += "**"
	}
	rest = strings.ReplaceAll(path.Clean(rest), "**/", "{,**/}")
	if excludes {
		return "!" + rest
	}
	return rest
}

// watchedPaths lists the files and folders, other than its state, that gatepost
// relies on.
func (s *settings) watchedPaths() ast.Value {
	names := []string{filepath.Join(s.options.Root, project.ConfigFile)}
	for _, location := range slices.Concat(s.options.Config.BeforeTool.Policies, s.policyFiles) {
		names = append(names, config.Path(s.options.Root, location))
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

// pipelines lists the project's CI files that mention gatepost.
func (s *settings) pipelines() ast.Value {
	names := []string{}
	for _, glob := range []string{
		".github/workflows/*", ".github/actions/*/action.y*ml", ".gitea/workflows/*", ".forgejo/workflows/*",
		".gitlab-ci.y*ml", ".circleci/config.y*ml",
	} {
		matches, _ := fs.Glob(s.files(), glob)
		for _, name := range matches {
			if strings.Contains(s.read(name), "gatepost") {
				names = append(names, name)
			}
		}
	}
	return ast.MustInterfaceToValue(names)
}

// ignored spells the top .gitignore as globs. It leaves out the lines that
// glob.match would read otherwise than git does.
func (s *settings) ignored() ast.Value {
	globs := []string{}
	for line := range strings.Lines(strings.TrimPrefix(s.read(".gitignore"), "\ufeff")) {
		pattern, excludes := strings.CutPrefix(strings.TrimRight(strings.TrimSpace(line), "/"), "!")
		if pattern == "" || pattern[0] == '#' || strings.ContainsAny(pattern, `\[]{}`) {
			continue
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		if pattern = strings.TrimPrefix(pattern, "/"); excludes {
			pattern = "!" + pattern
		}
		globs = append(globs, spellGlob(pattern), spellGlob(pattern+"/"))
	}
	return ast.MustInterfaceToValue(globs)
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
	if info, err := fs.Stat(s.files(), name); err != nil || !info.Mode().IsRegular() || info.Size() > policy.MaxFileBytes {
		return ""
	}
	content, _ := fs.ReadFile(s.files(), name)
	return string(content)
}
