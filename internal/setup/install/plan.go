package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/session/trust"
)

// maxFileBytes is the size of the largest settings file that is merged.
const maxFileBytes = 16 << 20

// Plan is what an installation or an undo would do. Making it changes nothing.
type Plan struct {
	Changes []Change
	// Notes explain choices, and Steps are what is left to the person.
	Notes, Steps []string

	target  agent.Target
	journal journal
	repo    *repository
}

// Change is one file's new content. Nil means that there is no file.
type Change struct {
	Path          string
	Before, After []byte
	// Purpose names the client whose hooks the file holds, or what else it is.
	Purpose string

	private, executable bool
	// keep is the folder below which a deleted file's empty folders go too.
	keep string
}

func newPlan(ctx context.Context, target agent.Target) (*Plan, error) {
	journal, err := readJournal()
	if err != nil {
		return nil, err
	}
	repo, err := openRepository(ctx, target.Root)
	return &Plan{target: target, journal: journal, repo: repo}, err
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p *Plan) step(format string, args ...any) {
	p.Steps = append(p.Steps, fmt.Sprintf(format, args...))
}

// put plans a part's file, and remembers how to take the part out again.
func (p *Plan) put(part part) error {
	path := part.file.Path
	if part.Scope != agent.User && !p.inProject(path) {
		return p.failed(path, errors.New("it is a link that leads out of the project"))
	}
	current, err := readFile(path)
	if err != nil {
		return p.failed(path, err)
	}
	after, err := part.addTo(current)
	if err != nil {
		return p.failed(path, err)
	}
	entry := p.journal[path]
	original, err := entry.restore(part, current)
	if err != nil {
		return p.failed(path, err)
	}
	entry.part = part
	entry.remember(p.owner(), original, after)
	p.journal[path] = entry
	p.hide(path, part.Scope == agent.Personal)
	p.change(Change{
		Path: path, Before: current, After: after, Purpose: part.purpose(),
		private: part.Scope == agent.User, executable: part.file.Executable,
	})
	return nil
}

func (p *Plan) failed(path string, err error) error {
	return fmt.Errorf("%s: %w; nothing was changed", p.Display(path), err)
}

func (p *Plan) change(change Change) {
	if !bytes.Equal(change.Before, change.After) || (change.Before == nil) != (change.After == nil) {
		p.Changes = append(p.Changes, change)
	}
}

// owner is who wants the plan's files: the project, or the person for all projects.
func (p *Plan) owner() string {
	if p.target.Scope == agent.User {
		return string(agent.User)
	}
	return p.target.Root
}

// inProject reports whether writing to path stays within the project's
// working tree. A cloned repository's links must not aim init at other files.
func (p *Plan) inProject(path string) bool {
	name, inside := fspath.Relative(p.repo.top, project.Resolve(path))
	return inside && !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

// Display returns the short form of a path.
func (p *Plan) Display(path string) string { return Display(p.target, path) }

// Display returns a path relative to the target's project, or else to its home folder.
func Display(target agent.Target, path string) string {
	if name, inside := fspath.Relative(target.Root, path); inside && target.Root != target.Home {
		return name
	}
	if name, inside := fspath.Relative(target.Home, path); inside {
		return "~/" + name
	}
	return path
}

// Apply carries out the plan. Trust passes to a gatepost.yaml that it writes only
// if there was none, or the one before was trusted.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if err := change.write(); err != nil {
			return errors.Join(err, p.journal.write())
		}
		if change.Path == filepath.Join(p.target.Root, project.ConfigFile) && change.After != nil {
			if _, err := trust.RecordEdit(p.target.Root, change.Before, change.After); err != nil {
				return errors.Join(fmt.Errorf("trust %s: %w", project.ConfigFile, err), p.journal.write())
			}
		}
	}
	return p.journal.write()
}

// write goes through a symbolic link and keeps the file's permissions.
func (c Change) write() error {
	if c.After == nil {
		err := os.Remove(c.Path)
		for dir := filepath.Dir(c.Path); c.keep != "" && len(dir) > len(c.keep) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return err
	}
	path, mode, dirMode := project.Resolve(c.Path), fs.FileMode(0o644), fs.FileMode(0o755)
	if c.private {
		mode, dirMode = userdir.FileMode, userdir.DirMode
	}
	if c.executable {
		mode |= 0o100
	}
	return userdir.Replace(path, c.After, mode, dirMode)
}

// readFile returns nil only for a file that does not exist.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is not a regular file of at most %d MiB", maxFileBytes>>20)
	}
	return os.ReadFile(path)
}
