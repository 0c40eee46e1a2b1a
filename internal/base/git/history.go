package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// UnlessZero returns an object id, or "" for the id of zeros that stands for none.
func UnlessZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// ErrNoCommit means that a name stands for no commit in this clone.
var ErrNoCommit = errors.New("no such commit")

// Commit returns the full id of the commit that ref names, or [ErrNoCommit].
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	id, err := r.Line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	if saysNo(err) {
		return "", fmt.Errorf("%w: %q", ErrNoCommit, ref)
	}
	return id, err
}

// MergeBase returns the commit at which HEAD left ref. The error wraps
// [ErrNoCommit] if this clone lacks ref or the history that they share.
func (r *Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	id, err := r.Commit(ctx, ref)
	if err != nil || ref == "HEAD" {
		return id, err
	}
	base, err := r.Line(ctx, "merge-base", id, "HEAD")
	if saysNo(err) {
		return "", fmt.Errorf("%w is shared by %q and HEAD; in a shallow clone, fetch more history", ErrNoCommit, ref)
	}
	return base, err
}

// Head returns the commit that is checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (string, error) {
	head, err := r.Commit(ctx, "HEAD")
	if errors.Is(err, ErrNoCommit) {
		return "", nil
	}
	return head, err
}

// maxRemoteRefs bounds the branches of remotes that are compared, the newest first.
const maxRemoteRefs = "--count=500"

// Shared returns the newest commits that the commit has in common with the
// remote-tracking branches that match the patterns, or none if it has none.
func (r *Repo) Shared(ctx context.Context, commit string, patterns ...string) ([]string, error) {
	list := []string{"for-each-ref", maxRemoteRefs, "--sort=-committerdate", "--format=%(objectname)"}
	tips, err := r.Line(ctx, append(list, patterns...)...)
	if err != nil || tips == "" || commit == "" {
		return nil, err
	}
	bases, err := r.Line(ctx, append([]string{"merge-base", "--all", commit}, strings.Fields(tips)...)...)
	if saysNo(err) {
		return nil, nil
	}
	return strings.Fields(bases), err
}
