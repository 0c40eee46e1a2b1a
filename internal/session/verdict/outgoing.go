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
		if c.files, err = t.afterSteps(ctx, push.Before, c.files, now); err != nil {
			return c, err
		}
		c.pending = len(snapshot.Differing(committed, c.files)) > 0
	}
	remotes, err := repo.Line(ctx, "remote")
	if c.remoteKnown = slices.Contains(strings.Fields(remotes), push.Remote); err != nil {
		return c, err
	}
	tracking := allRemotes + "/" + push.Remote
	choices := [][]string{
		{tracking + "/" + strings.TrimPrefix(ref.Destination, "refs/heads/")},
		{tracking + "/HEAD"}, {tracking + "/main", tracking + "/master"}, {tracking},
	}
	if !c.remoteKnown {
		choices = [][]string{{allRemotes}}
	}
	for _, patterns := range choices {
		if shared, err := repo.Shared(ctx, c.commit, patterns...); err != nil || len(shared) > 0 {
			c.base = cmp.Or(shared...)
			return c, err
		}
	}
	if s := t.storedStart(); s != nil && remotes == "" && !strings.ContainsAny(push.Remote, `/\:`) {
		c.base = s.Head // There is nowhere to push to.
	}
	return c, nil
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
	if len(different) == 0 {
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
