package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/base/git"
)

// base is what a change is measured against. The zero value means that there
// is no change, and the whole project is checked.
type base struct {
	// tip is the commit whose settings apply. It is the newest one that the
	// change goes onto, so that branching from an old commit escapes no rule.
	tip string
	// fork is the commit at which the change began.
	fork string
	// head is the commit that is checked out.
	head string
}

// history finds commits, and fetches those that a shallow clone lacks.
type history struct {
	repo *git.Repo
	Trigger
	head string
}

// findBase returns the base that the person named, or else the trigger's.
func findBase(ctx context.Context, repo *git.Repo, trigger Trigger, named string) (base, error) {
	head, err := repo.Commit(ctx, "HEAD")
	if errors.Is(err, git.ErrNoCommit) && named == "" && trigger.Kind == Local {
		return base{}, nil
	} else if err != nil {
		return base{}, err
	}
	h := history{repo, trigger, head}
	switch {
	case named != "":
		return h.named(ctx, named)
	case trigger.Kind == Proposal:
		return h.ofProposal(ctx)
	case trigger.Kind == Push:
		return h.ofPush(ctx), nil
	case trigger.Kind == Branch && trigger.DefaultBranch != "":
		return h.named(ctx, "origin/"+trigger.DefaultBranch)
	}
	for _, branch := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if _, err := repo.Commit(ctx, branch); err == nil {
			return h.against(ctx, branch)
		}
	}
	return base{}, errors.New("found no main branch to compare with; name one with --base")
}

func (h history) named(ctx context.Context, ref string) (base, error) {
	isRemote := strings.HasPrefix(ref, "origin/") && ref != "origin/HEAD" && !strings.ContainsAny(ref, "~^")
	if _, err := h.repo.Commit(ctx, ref); (err != nil || isRemote) && h.MayFetch && !isID(ref) {
		ref = onOrigin(strings.TrimPrefix(ref, "origin/")) // CI clones have no local branches.
	}
	return h.against(ctx, ref)
}

func (h history) ofProposal(ctx context.Context) (base, error) {
	if parents := h.parents(ctx); len(parents) == 2 && parents[1] == h.Head {
		h.Base, h.BaseIsAncestor = parents[0], true // The forge's trial merge; its event may name an older base.
	}
	if h.Base == "" {
		return base{}, errors.New("the event does not say what the change goes onto; name that with --base")
	}
	return h.against(ctx, h.Base)
}

// ofPush falls back on the default branch for a first or forced push, and then
// on the whole project.
func (h history) ofPush(ctx context.Context) base {
	for _, ref := range []string{h.Base, onOrigin(h.DefaultBranch), h.DefaultBranch} {
		if ref == "" {
			continue
		}
		if found, err := h.against(ctx, ref); err == nil && found.fork != h.head {
			return found
		}
	}
	return base{}
}

// against compares HEAD with ref, and fetches as little as it takes.
func (h history) against(ctx context.Context, ref string) (base, error) {
	tip, err := h.repo.Commit(ctx, ref)
	var fetchErr error
	if h.MayFetch && (errors.Is(err, git.ErrNoCommit) || strings.HasPrefix(ref, originPrefix)) {
		fetchErr = h.fetch(ctx, "--depth=1", refspec(ref))
		tip, err = h.repo.Commit(ctx, ref)
	}
	if fetchErr != nil && h.MustFetch {
		err = fetchErr
	}
	if err != nil {
		return base{}, noBase(ref, cmp.Or(fetchErr, err))
	}
	if h.BaseIsAncestor && ref == h.Base {
		return base{tip, tip, h.head}, nil
	}
	fork, err := h.repo.MergeBase(ctx, tip)
	for _, depth := range []string{"--depth=50", "--depth=1000", "--unshallow"} {
		if !errors.Is(err, git.ErrNoCommit) || !h.MayFetch || !h.isShallow(ctx) {
			break
		}
		if fetchErr = h.fetch(ctx, depth, tip, h.head); fetchErr != nil {
			fetchErr = h.fetch(ctx, depth, tip) // HEAD may have been made by an earlier step.
		}
		fork, err = h.repo.MergeBase(ctx, tip)
	}
	if err != nil {
		return base{}, noBase(ref, cmp.Or(fetchErr, err))
	}
	return base{tip, fork, h.head}, nil
}

func noBase(ref string, cause error) error {
	why, _, _ := strings.Cut(cause.Error(), "\n") // git goes on with general advice.
	const advice = "fetch it first, as actions/checkout does with fetch-depth: 0"
	return fmt.Errorf("cannot find the base %s, so the change is unknown: %s; %s",
		strings.TrimPrefix(ref, "refs/remotes/"), why, advice)
}

// fetch never makes a complete clone shallow.
func (h history) fetch(ctx context.Context, depth string, refspecs ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if h.isShallow(ctx) {
		args = append(args, depth)
	}
	_, err := h.repo.Run(ctx, append(append(args, "--end-of-options", "origin"), refspecs...)...)
	return err
}

func (h history) isShallow(ctx context.Context) bool {
	answer, _ := h.repo.Line(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// parents reads them from the commit itself, since a shallow clone hides them elsewhere.
func (h history) parents(ctx context.Context) (ids []string) {
	commit, _ := h.repo.Line(ctx, "cat-file", "commit", h.head)
	header, _, _ := strings.Cut(commit, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

func refspec(ref string) string {
	if branch, ok := strings.CutPrefix(ref, originPrefix); ok {
		return "+refs/heads/" + branch + ":" + ref
	}
	return ref
}

func isID(ref string) bool { return len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "" }
