package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Commit is a commit or a pull request that a call is about to make.
type Commit struct {
	// Dir is a folder of the repository.
	Dir string
	// Steps stage and make the commit. Without them the files on disk are judged.
	Steps []Step
	// PullRequest says that it proposes the whole branch.
	PullRequest bool
}

// BeforeCommit runs the rules marked when: commit on what a commit would hold.
// It returns their report, and a hash of the content that they ran on.
func (r *Run) BeforeCommit(ctx context.Context, commit Commit) (report Report, hash string, err error) {
	t, err := r.treeOfRepository(commit.Dir)
	if err != nil {
		return report, "", err
	}
	before, now, err := t.compare(ctx)
	if err != nil {
		return report, "", err
	}
	c := commits{files: now}
	if t.Repo() != nil {
		if c, err = t.committed(ctx, commit, now); err != nil {
			return report, "", err
		}
		base, err := t.commitBeside(ctx, c.base, before)
		if err != nil {
			return report, "", err
		}
		// What was changed before the run began goes into the commit too.
		for _, name := range snapshot.Differing(base, c.files) {
			if snapshot.Same(before[name], c.files[name]) {
				before.Set(name, base[name])
			}
		}
	}
	var result runner.Result
	if t.differsForCommitRules(c.files, now) {
		if result, err = t.checkOutAndCheck(ctx, runner.Commit, c, before, now); err != nil {
			err = fmt.Errorf("check the commit out: %w", err)
		}
	} else {
		result, err = t.check(ctx, runner.Commit, before, now, snapshot.Differing(before, now))
	}
	return t.report(result), c.files.Hash(), err
}

// committed returns the files that the commit would hold, or those on disk if that cannot be told.
func (t *tree) committed(ctx context.Context, commit Commit, now snapshot.Snapshot) (c commits, err error) {
	if c.commit, err = t.Repo().Head(ctx); err != nil {
		return c, err
	}
	c.base, c.files = c.commit, now
	if commit.PullRequest {
		defaults := []string{allRemotes + "/*/HEAD", allRemotes + "/*/main", allRemotes + "/*/master"}
		shared, err := t.Repo().Shared(ctx, c.commit, defaults...)
		if err != nil {
			return c, err
		}
		c.base = cmp.Or(append(shared, c.commit)...)
	}
	if c.commit == "" || !commit.PullRequest && len(commit.Steps) == 0 {
		return c, nil
	}
	files, err := t.Commit(ctx, c.commit)
	if err == nil && len(commit.Steps) > 0 {
		files, err = t.afterSteps(ctx, commit.Steps, files, now)
	}
	if errors.Is(err, ErrUnforeseeable) {
		return c, nil
	}
	c.files = files
	return c, err
}

// differsForCommitRules reports whether the commit leaves out a change on disk that
// could mend or break its checks, such as the fix for a file that is staged broken.
func (t *tree) differsForCommitRules(committed, disk snapshot.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Differing(committed, disk), func(name string) bool {
		return !disk[name].Has(snapshot.Unlisted) && t.rules.AtCommit(name)
	})
}
