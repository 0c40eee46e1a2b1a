package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Dirs returns the working tree's own git folder, and the one that it shares
// with the other worktrees. It starts no process.
func (r *Repo) Dirs() (own, common string) {
	own = filepath.Join(r.top, ".git")
	own = follow(own, "gitdir: ", own)
	return own, follow(filepath.Join(own, "commondir"), "", own)
}

// follow returns the path that one of git's small files holds, or else the fallback.
func follow(file, prefix, fallback string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		return fallback
	}
	path := strings.TrimPrefix(strings.TrimRight(string(content), "\r\n"), prefix)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.Clean(path)
}

// Worktree is one working tree of a repository.
type Worktree struct {
	Top string
	// Marker is a file that git wrote when it made the worktree. It is empty for the main one.
	Marker string
}

// Worktrees returns the repository's working trees that exist, the main one
// first. It starts no process.
func (r *Repo) Worktrees() (all []Worktree) {
	_, common := r.Dirs()
	if filepath.Base(common) == ".git" {
		all = append(all, Worktree{Top: filepath.Dir(common)})
	}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range linked {
		dir := filepath.Join(common, "worktrees", entry.Name())
		file, err := filepath.EvalSymlinks(follow(filepath.Join(dir, "gitdir"), "", dir))
		if err == nil && isTop(filepath.Dir(file)) {
			all = append(all, Worktree{Top: filepath.Dir(file), Marker: filepath.Join(dir, "commondir")})
		}
	}
	return all
}

// CheckOut makes dir a repository of its own with the commit checked out, as a
// fresh clone would be. It borrows this repository's objects and changes nothing in
// it. Submodules that are checked out here are checked out there too.
func (r *Repo) CheckOut(ctx context.Context, commit, dir string) error {
	_, common := r.Dirs()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	clone, format := newRepo(dir, dir), "sha1"
	if r.UsesSHA256() {
		format = "sha256"
	}
	_, err := clone.Run(ctx, "init", "--quiet", "--template=", "--object-format="+format)
	if err != nil {
		return err
	}
	gitDir := filepath.Join(dir, ".git")
	alternates := filepath.Join(gitDir, "objects", "info", "alternates")
	err = os.WriteFile(alternates, []byte(filepath.Join(common, "objects")+"\n"), 0o600)
	if shallow, unread := os.ReadFile(filepath.Join(common, "shallow")); unread == nil {
		err = errors.Join(err, os.WriteFile(filepath.Join(gitDir, "shallow"), shallow, 0o600))
	}
	if err != nil || commit == "" {
		return err
	}
	for _, args := range [][]string{
		{"config", "lfs.storage", filepath.Join(common, "lfs")},
		{"checkout", "--quiet", "--detach", commit},
	} {
		if _, err := clone.Run(ctx, args...); err != nil {
			return err
		}
	}
	entries, err := clone.Entries(ctx, commit)
	for _, entry := range entries {
		if !entry.IsSubmodule() {
			continue
		}
		if submodule, absent := r.submodule(entry.Name); absent == nil {
			err = errors.Join(err, submodule.CheckOut(ctx, entry.ID, clone.abs(entry.Name)))
		}
	}
	return err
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

// Head returns the commit that is checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (string, error) {
	head, err := r.Commit(ctx, "HEAD")
	if errors.Is(err, ErrNoCommit) {
		return "", nil
	}
	return head, err
}
