package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Versions lists each content that the commits after base, up to tip, give a file
// below the opened folder. With no base they are all of tip's commits.
func (r *Repo) Versions(ctx context.Context, base, tip string) (versions []Entry, err error) {
	args := []string{
		"log", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--root", "--diff-filter=AM",
		"--no-show-signature", "--end-of-options", tip,
	}
	if base != "" {
		args = append(args, "^"+base)
	}
	output, err := r.Run(ctx, append(args, "--")...)
	for fields := Fields(output); len(fields) >= 2; fields = fields[2:] {
		if words := strings.Fields(fields[0]); len(words) == 5 {
			versions = append(versions, Entry{Name: fields[1], Mode: words[1], ID: words[3]})
		}
	}
	return versions, err
}

// Update is a move of a remote's branch from one commit to another. From is empty for a new branch.
type Update struct{ From, To string }

// PushesSince lists the pushes that this clone has made since a moment, from git's logs
// of the remotes' branches. Known is false if it keeps no such logs.
func (r *Repo) PushesSince(moment time.Time) (pushes []Update, known bool) {
	_, common := r.Dirs()
	logs := os.DirFS(filepath.Join(common, "logs", "refs", "remotes"))
	_ = fs.WalkDir(logs, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(logs, name)
		for line := range strings.Lines(string(content)) {
			// A line has the two commits, the person, the time and its zone, and then what happened.
			header, isPush := strings.CutSuffix(strings.TrimSpace(line), "\tupdate by push")
			if words := strings.Fields(header); isPush && len(words) > 4 {
				if at, _ := strconv.ParseInt(words[len(words)-2], 10, 64); at >= moment.Unix() {
					pushes = append(pushes, Update{From: UnlessZero(words[0]), To: words[1]})
				}
			}
		}
		known = err == nil
		return err
	})
	return pushes, known
}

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
