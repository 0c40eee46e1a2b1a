package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// commits is what one ref of a push would hold.
type commits struct {
	// files is the content of commit, with the line's own commits added if pending.
	files   snapshot.Snapshot
	commit  string
	pending bool
	// base is the newest of its commits that the remote has.
	base string
	// remoteKnown is false for a remote that this clone has no name for.
	remoteKnown bool
}

func (t *tree) commitsOf(ctx context.Context, push Push, ref Ref, now snapshot.Snapshot) (c commits, err error) {
	repo := t.Repo()
	branch, _ := repo.Line(ctx, "symbolic-ref", "--quiet", "HEAD") // There is none while HEAD is detached.
	if len(push.Before) > 0 && push.Before[0].Branch != "" {
		branch = "refs/heads/" + push.Before[0].Branch
	}
	current := slices.Contains([]string{"HEAD", "@", branch, strings.TrimPrefix(branch, "refs/heads/")}, ref.Source)
	if current {
		ref.Source = "HEAD" // A branch that the line makes does not exist yet.
	} else if slices.ContainsFunc(push.Before, func(step Step) bool { return step.Branch != "" }) {
		return c, ErrUnforeseeable
	}
	if c.commit, err = repo.Commit(ctx, ref.Source); err != nil && !errors.Is(err, git.ErrNoCommit) {
		return c, err
	}
	if c.files, err = t.Commit(ctx, c.commit); err != nil {
		return c, err
	}
	if committed := maps.Clone(c.files); current && len(push.Before) > 0 {
		// Snapshots end at the project's folder, so they cannot tell what the line commits beyond it.
		if outside, err := repo.Outside(ctx, c.commit); err != nil || len(outside) > 0 {
			return c, cmp.Or(err, ErrUnforeseeable)
		}
		if c.files, err = t.afterSteps(ctx, push.Before, c.files, now); err != nil {
			return c, err
		}
		c.pending = len(snapshot.Differing(committed, c.files)) > 0
	}
	err = t.findBase(ctx, push.Remote, ref.Destination, &c)
	return c, err
}

// findBase finds the newest of the commits that the remote has on the branch, or else on
// its default branch. That also serves for a branch which has newly taken the default one in.
func (t *tree) findBase(ctx context.Context, remote, branch string, c *commits) error {
	repo := t.Repo()
	remotes, err := repo.Line(ctx, "remote")
	if c.remoteKnown = slices.Contains(strings.Fields(remotes), remote); err != nil {
		return err
	}
	newest := func(choices ...[]string) string {
		for _, patterns := range choices {
			shared, unread := repo.Shared(ctx, c.commit, patterns...)
			if err = errors.Join(err, unread); len(shared) > 0 {
				return shared[0]
			}
		}
		return ""
	}
	if !c.remoteKnown {
		c.base = newest([]string{allRemotes})
		if s := t.storedStart(); s != nil && remotes == "" && !strings.ContainsAny(remote, `/\:`) {
			c.base = s.Head // There is nowhere to push to.
		}
		return err
	}
	tracking := allRemotes + "/" + remote
	c.base = newest([]string{tracking + "/" + strings.TrimPrefix(branch, "refs/heads/")})
	onDefault := newest([]string{tracking + "/HEAD"}, []string{tracking + "/main", tracking + "/master"})
	switch {
	case c.base == "" && onDefault == "":
		c.base = newest([]string{tracking})
	case c.base == "":
		c.base = onDefault
	case onDefault != "" && onDefault != c.base && onDefault != c.commit:
		if _, lacks := repo.Run(ctx, "merge-base", "--is-ancestor", onDefault, c.base); lacks != nil {
			c.base = onDefault
		}
	}
	return err
}

// checkCommits judges the commits in the working tree if that holds just them, and otherwise in a checkout.
func (t *tree) checkCommits(ctx context.Context, c commits, remote, now snapshot.Snapshot) (Report, error) {
	if t.rules.Empty() {
		return t.report(runner.Result{Status: runner.Skipped}), nil
	}
	before, different := maps.Clone(remote), snapshot.Differing(c.files, now)
	if personal := now[project.ConfigFile]; !c.files[project.ConfigFile].Exists() {
		before.Set(project.ConfigFile, personal) // The person keeps it out of git.
		different = slices.DeleteFunc(different, func(name string) bool { return name == project.ConfigFile })
	}
	if len(different) == 0 && !t.Repo().DiffersOutside(ctx, c.base, c.commit) {
		judged, err := t.judge(ctx, before, now)
		if err != nil || !t.readsIgnored(judged.Basis.Inputs) {
			return t.report(judged.Result), err
		}
	}
	result, err := t.checkOutAndCheck(ctx, runner.Stop, c, before, now)
	if err != nil {
		err = fmt.Errorf("check the commits out: %w", err)
	}
	return t.report(result), err
}

// readsIgnored reports whether any input is a file of the project that no commit holds.
func (t *tree) readsIgnored(inputs []string) bool {
	var names []string
	for _, input := range inputs {
		if name := t.nameOf(input); filepath.IsLocal(name) && !isToolFile(name) {
			names = append(names, name)
		}
	}
	for _, file := range t.Files(names) {
		if !file.Has(snapshot.Link) {
			return true
		}
	}
	return false
}
