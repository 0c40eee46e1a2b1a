package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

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
