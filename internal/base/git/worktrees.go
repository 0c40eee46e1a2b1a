package git

import (
	"bytes"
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

// UsesSHA256 reports whether objects are named by SHA-256 and not by SHA-1. It starts no process.
func (r *Repo) UsesSHA256() bool {
	_, common := r.Dirs()
	settings, _ := os.ReadFile(filepath.Join(common, "config"))
	return bytes.Contains(settings, []byte("objectformat = sha256"))
}
