package trust

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
)

// otherWorktrees returns the project's folder in each of the other git worktrees
// of its repository. It reads git's own files, since a hook has no time to start git.
func otherWorktrees(root string) (roots []string) {
	top, found := fspath.Nearest(root, ".git")
	if !found {
		return nil
	}
	common := filepath.Join(top, ".git")
	if own := pointedTo(common); own != "" {
		// Any folder can claim to be a worktree. The repository must say so too.
		if pointedTo(filepath.Join(own, "gitdir")) != common || filepath.Base(filepath.Dir(own)) != "worktrees" {
			return nil
		}
		common = filepath.Dir(filepath.Dir(own))
	}
	candidates := []string{common}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range linked {
		own := filepath.Join(common, "worktrees", entry.Name())
		// Likewise, a repository can list any folder as its worktree.
		if link := pointedTo(filepath.Join(own, "gitdir")); link != "" && pointedTo(link) == own {
			candidates = append(candidates, link)
		}
	}
	for _, link := range candidates {
		if other := filepath.Dir(link); filepath.Base(link) == ".git" && other != top {
			roots = append(roots, filepath.Join(other, strings.TrimPrefix(root, top)))
		}
	}
	return roots
}

// pointedTo returns the path that one of git's one-line files holds, or "" if there is no such file.
func pointedTo(file string) string {
	content, err := readFile(file)
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return project.Resolve(target)
}
