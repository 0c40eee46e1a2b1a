package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/session/snapshot"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Outgoing is content that an external write would let out.
type Outgoing struct {
	// What names it for people, such as "the commits for main".
	What string
	// Hash identifies it, so that an approval covers no other.
	Hash string
	// Check runs every rule on it.
	Check func(ctx context.Context) (Report, error)
}

// Passed reports whether the checks let the content out.
func (r Report) Passed() bool {
	return (r.Status == runner.Verified || r.Status == runner.Skipped) && len(r.Unapproved) == 0
}

// Present returns the working tree that holds dir, or else the run's own.
func (r *Run) Present(ctx context.Context, dir string) (Outgoing, error) {
	t := cmp.Or(holder(r.entered(), project.Resolve(dir)), r.own())
	now, err := t.disk(ctx)
	return Outgoing{What: "the project's files", Hash: now.Hash(), Check: t.checkPresent}, err
}

// checkPresent judges the working tree. Faults are older if the remote has them, and
// without a remote if the run began with them.
func (t *tree) checkPresent(ctx context.Context) (Report, error) {
	before, now, err := t.compare(ctx)
	if repo := t.Repo(); repo != nil && err == nil {
		head, unread := repo.Head(ctx)
		shared, unshared := repo.Shared(ctx, head, allRemotes)
		if err = errors.Join(unread, unshared); err == nil && len(shared) > 0 {
			before, err = t.commitBeside(ctx, shared[0], before)
			t.plainBaseline = nil
		}
	}
	if err != nil {
		return Report{}, err
	}
	judged, _, err := t.judgeRun(ctx, before, now)
	return t.report(judged.Result), err
}

// commitBeside returns a commit together with those files of a snapshot that no commit would hold.
func (t *tree) commitBeside(ctx context.Context, commit string, others snapshot.Snapshot) (snapshot.Snapshot, error) {
	files, err := t.Commit(ctx, commit)
	if err != nil {
		return nil, err
	}
	for name, file := range others {
		if file.Has(snapshot.Unlisted) && !files[name].Exists() {
			files[name] = file
		}
	}
	return files, nil
}

// Push is one git push.
type Push struct {
	// Dir is a folder of the repository.
	Dir, Remote string
	Refs        []Ref
	// Before are the steps that stage and commit earlier on the same line.
	Before []Step
}

// Ref is one branch or tag of a push. Source is a revision, or empty for a
// deletion. Destination is a full name, such as refs/heads/main.
type Ref struct{ Source, Destination string }

// Pushed returns the commits that a push would send. They are judged as ci would
// judge them, against what the remote has, whichever run made them.
func (r *Run) Pushed(ctx context.Context, push Push) (Outgoing, error) {
	t, err := r.treeOfRepository(push.Dir)
	if err != nil {
		return Outgoing{}, err
	}
	if t.Repo() == nil {
		return r.Present(ctx, push.Dir)
	}
	var names, contents []string
	for _, ref := range push.Refs {
		content, err := t.contentOf(ctx, push, ref)
		if err != nil {
			return Outgoing{}, err
		}
		names, contents = append(names, strings.TrimPrefix(ref.Destination, "refs/heads/")), append(contents, content)
	}
	return Outgoing{
		What:  "the commits for " + strings.Join(names[:min(len(names), 3)], ", "),
		Hash:  shortHash(fmt.Sprint(names, contents)),
		Check: func(ctx context.Context) (Report, error) { return t.checkPush(ctx, push) },
	}, nil
}

// contentOf identifies what a ref would hold. It reads the files only if the line commits first.
func (t *tree) contentOf(ctx context.Context, push Push, ref Ref) (string, error) {
	if ref.Source == "" {
		return "", nil
	}
	if len(push.Before) == 0 {
		commit, err := t.Repo().Commit(ctx, ref.Source)
		if errors.Is(err, git.ErrNoCommit) {
			err = nil // Such a push fails by itself.
		}
		return commit, err
	}
	now, err := t.disk(ctx)
	if err != nil {
		return "", err
	}
	c, err := t.commitsOf(ctx, push, ref, now)
	return c.commit + c.files.Hash(), err
}

// checkPush returns the report on the first ref that does not pass, or else on the last.
func (t *tree) checkPush(ctx context.Context, push Push) (Report, error) {
	before, now, err := t.compare(ctx)
	if err != nil {
		return Report{}, err
	}
	report, sendsNothing := t.report(runner.Result{Status: runner.Skipped}), true
	for _, ref := range push.Refs {
		if ref.Source == "" {
			sendsNothing = false
			continue
		}
		c, err := t.commitsOf(ctx, push, ref, now)
		if err != nil {
			return Report{}, err
		}
		if c.commit == c.base && !c.pending {
			continue
		}
		remote, err := t.Commit(ctx, c.base)
		if err != nil {
			return Report{}, err
		}
		t.update(ctx, func(p *progress) { p.noteOwn(remote, c.files) })
		if report, err = t.checkCommits(ctx, c, remote, now); err == nil && report.Passed() {
			err = t.gateCommits(ctx, c, remote, before, &report.Result)
		}
		if err != nil || !report.Passed() {
			return report, err
		}
		sendsNothing = sendsNothing && !c.remoteKnown
	}
	if sendsNothing { // As far as this clone knows. The files are then all that there is to go by.
		return t.checkPresent(ctx)
	}
	return report, nil
}

// treeOfRepository returns the project in the working tree that holds dir.
func (r *Run) treeOfRepository(dir string) (*tree, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return r.own(), nil //nolint:nilerr // Such a push fails by itself.
	}
	for _, t := range append(r.worktrees(), r.own()) {
		if t.Repo() != nil && t.Repo().Top() == repo.Top() {
			return t, nil
		}
	}
	root := project.Find(dir)
	if !strings.HasPrefix(root+string(filepath.Separator), repo.Top()+string(filepath.Separator)) {
		root = repo.Top() // A repository within the project, such as a theme.
	}
	settings, err := trust.Load(root, r.Settings.Config.Catalog)
	if err != nil {
		return nil, err
	}
	return r.treeAt(root, settings), nil
}
