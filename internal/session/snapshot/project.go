package snapshot

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gatepost/gatepost/internal/base/git"
)

// Scope says which files belong to a project. They are those that git tracks or
// does not ignore, and without git all files outside hidden and package folders.
type Scope struct {
	Root string
	// Folders are further files and folders that checks read, even if they are
	// ignored, submodules or links.
	Folders []string
	// Named are further single files, which tools wrote by name.
	Named []string
	// Skip are folders that do not belong to it, such as gatepost's own records.
	Skip []string
}

// Project takes snapshots of one project and reads their content. Close it after use.
type Project struct {
	Scope

	mu    sync.Mutex
	repos map[string]*git.Repo
}

// Open starts no process and reads no file.
func Open(scope Scope) *Project { return &Project{Scope: scope, repos: map[string]*git.Repo{}} }

// Close ends the git processes that were started.
func (p *Project) Close() {
	for _, repo := range p.repos {
		if repo != nil {
			_ = repo.Close() // It only read.
		}
	}
}

// Repo returns the project's repository, or nil if it has none.
func (p *Project) Repo() *git.Repo { return p.repoAt("") }

// repoAt returns the repository whose top is the folder, or for "" the project's.
func (p *Project) repoAt(dir string) *git.Repo {
	p.mu.Lock()
	defer p.mu.Unlock()
	repo, known := p.repos[dir]
	if !known {
		if repo, _ = git.Open(p.Abs(dir)); repo != nil && dir != "" && repo.Prefix() != "" {
			repo = nil // A submodule that is not checked out.
		}
		p.repos[dir] = repo
	}
	return repo
}

// Abs returns the path on disk of a name.
func (p *Project) Abs(name string) string { return filepath.Join(p.Root, filepath.FromSlash(name)) }

// reads reports whether the checks read anything in the folder that git does not list.
func (p *Project) reads(dir string) bool {
	return Below(dir, p.Folders) ||
		slices.ContainsFunc(p.Folders, func(folder string) bool { return Below(folder, []string{dir}) })
}

// Commit returns the project as it is in a commit. The empty commit has no files.
func (p *Project) Commit(ctx context.Context, commit string) (Snapshot, error) {
	if commit == "" {
		return Snapshot{}, nil
	}
	entries, err := p.Repo().Entries(ctx, commit)
	if err != nil {
		return nil, err
	}
	s := make(Snapshot, len(entries))
	return s, p.addStored(ctx, s, "", entries)
}

// Index returns the project as it is staged.
func (p *Project) Index(ctx context.Context) (Snapshot, error) {
	entries, err := p.Repo().Index(ctx)
	if err != nil {
		return nil, err
	}
	s := make(Snapshot, len(entries))
	return s, p.addStored(ctx, s, "", entries)
}

// addStored adds entries of the repository in dir, and the files of their submodules.
func (p *Project) addStored(ctx context.Context, s Snapshot, dir string, entries []git.Entry) error {
	for _, entry := range entries {
		name := path.Join(dir, entry.Name)
		switch {
		case Below(name, p.Skip):
		case entry.IsLink():
			s[name] = File{ID: entry.ID, Repo: dir, Traits: InGit | Tracked | Link}
		case entry.Frozen && !entry.IsSubmodule():
			s[name] = File{ID: entry.ID, Repo: dir, Traits: InGit | Tracked | Frozen}
		case !entry.IsSubmodule():
			s[name] = File{ID: entry.ID, Repo: dir, Traits: InGit | Tracked}
		case p.reads(name) && p.repoAt(name) != nil:
			// A commit that the submodule lacks has no files, so all the present ones count as new.
			inner, _ := p.repoAt(name).Entries(ctx, entry.ID)
			if err := p.addStored(ctx, s, name, inner); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
