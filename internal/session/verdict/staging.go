package verdict

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/session/snapshot"
)

// Step is a git add, a git commit, or the switch to a new branch at the present commit.
type Step struct {
	// Branch names the new branch.
	Branch string
	// Paths are absolute, and may hold git's wildcards.
	Paths []string
	// All stages every file, or with Paths the ones that match.
	All bool
	// Untracked also stages files that git does not track yet, and Ignored those that it ignores.
	Untracked, Ignored bool
	// Commit makes a commit. With Paths it holds only those.
	Commit bool
}

// ErrUnforeseeable means that what a line commits cannot be told before it runs.
var ErrUnforeseeable = errors.New("what it commits cannot be told beforehand")

// afterSteps returns what HEAD would hold once the steps have run. It changes nothing.
func (t *tree) afterSteps(ctx context.Context, steps []Step, head, disk snapshot.Snapshot) (snapshot.Snapshot, error) {
	index, err := t.Index(ctx)
	if err != nil {
		return nil, err
	}
	inSubmodule := func(name string) bool { return index[name].Repo != "" || disk[name].Repo != "" }
	branchesLate := slices.ContainsFunc(steps[1:], func(step Step) bool { return step.Branch != "" })
	if branchesLate || t.hasHook(ctx, steps) || slices.ContainsFunc(snapshot.Differing(index, disk), inSubmodule) {
		return nil, ErrUnforeseeable
	}
	for _, step := range steps {
		matches := t.pathspec(step)
		for _, name := range slices.Concat(snapshot.Differing(index, disk), snapshot.Differing(head, index)) {
			known := index[name].Exists() || step.Commit && head[name].Exists()
			adds := step.Untracked && (step.Ignored || !disk[name].Has(snapshot.Unlisted))
			if !matches(name) || index[name].Has(snapshot.Frozen) || !known && !adds {
				continue
			}
			if index.Set(name, disk[name]); step.Commit {
				head.Set(name, disk[name])
			}
		}
		if step.Commit && len(step.Paths) == 0 {
			head = maps.Clone(index)
		}
	}
	return head, nil
}

// pathspec returns the test for the files that a step stages.
func (t *tree) pathspec(step Step) func(name string) bool {
	if len(step.Paths) == 0 {
		return func(string) bool { return step.All }
	}
	var patterns []string
	wildcards := strings.NewReplacer(`\*`, `.*`, `\?`, `.`)
	for _, path := range step.Paths {
		path = filepath.Join(project.Resolve(filepath.Dir(path)), filepath.Base(path))
		literal := regexp.QuoteMeta(strings.ToValidUTF8(filepath.ToSlash(path), "?"))
		patterns = append(patterns, wildcards.Replace(literal))
	}
	pattern := regexp.MustCompile(`(?s)^(` + strings.Join(patterns, "|") + `)(/|$)`)
	return func(name string) bool { return pattern.MatchString(filepath.ToSlash(t.Abs(name))) }
}

// hasHook reports whether the steps have git start a program that could change what is committed.
func (t *tree) hasHook(ctx context.Context, steps []Step) bool {
	repo := t.Repo()
	_, common := repo.Dirs()
	dir := filepath.Join(common, "hooks")
	// The last value is gatepost's own, which keeps hooks from running.
	settings, _ := repo.Line(ctx, "config", "--type=path", "--get-all", "core.hooksPath")
	if values := strings.Split(settings, "\n"); len(values) > 1 {
		if dir = values[len(values)-2]; !filepath.IsAbs(dir) {
			dir = filepath.Join(repo.Top(), dir)
		}
	}
	hooks := []string{"pre-commit", "post-commit"}
	if steps[0].Branch != "" {
		hooks = append(hooks, "post-checkout")
	}
	return slices.ContainsFunc(hooks, func(hook string) bool {
		_, err := os.Stat(filepath.Join(dir, hook))
		return err == nil
	})
}
