package checks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// MaxFileBytes is the size of the largest file that a check will read.
const MaxFileBytes = 32 << 20

// Tree is one state of a project, shared by all checks of a run, so that each
// file is read and parsed once and costly work is done once.
type Tree struct {
	Env

	// Change is nil when the whole project is checked, and in a baseline.
	Change *Change
	// Overlay replaces files on disk, by project-relative name. A nil value
	// means that the file does not exist. It is set only in a baseline.
	Overlay map[string][]byte
	// Undone is the change that a baseline's Overlay undoes.
	Undone *Change

	shared   sync.Map
	mu       sync.Mutex
	cleanups []func() error
}

// Env is what stays the same for all checks of a run.
type Env struct {
	// Root is the project's absolute path.
	Root string
	// Now is the time of the run. Checks never read the clock.
	Now time.Time
	// NowFixed says that Now was given by the user, not taken from the clock.
	NowFixed bool
	// Offline forbids any use of the network.
	Offline bool
	// Trusted allows programs that the project names to be started.
	Trusted bool
	// Warm allows a helper process to stay alive for the next run.
	Warm bool
	// CacheDir is a private folder outside the project that outlives the run.
	CacheDir string
	// Quick marks the answer after an edit, which never makes a run verified.
	// Only then may a check guess, or look at a part of what a change can affect.
	Quick bool
	// Touched are the files, sorted, that the call behind a quick answer seems to
	// have changed or deleted. The tree's Change is that of the whole run.
	Touched []string
	// Sections holds the parts of gatepost.yaml that several checks share, by key.
	Sections map[string]any
	// Settings, if set, is where a check's own configuration files come from
	// in place of the tree. It leaves out changes that are not approved.
	Settings fs.FS
	// Unapproved holds the lines of the comments that must switch nothing off, by file.
	Unapproved map[string][]int
}

// Abs returns the path on disk of a project-relative name.
func (t *Tree) Abs(name string) string {
	return filepath.Join(t.Root, filepath.FromSlash(name))
}

type fileKey string

// ReadFile returns the content of a project-relative file. Callers share the
// result and must not modify it.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	if content, replaced := t.Overlay[name]; replaced {
		if content == nil {
			return nil, notExist("open", name)
		}
		return content, nil
	}
	return Shared(t, fileKey(name), func() ([]byte, error) {
		info, err := os.Stat(t.Abs(name))
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a regular file", name)
		case info.Size() > MaxFileBytes:
			return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxFileBytes>>20)
		}
		return os.ReadFile(t.Abs(name))
	})
}

// ReadSetting returns a file that configures a check, such as a linter's rules
// or a policy. A change that no person has approved cannot alter what it returns.
func (t *Tree) ReadSetting(name string) ([]byte, error) {
	if t.Settings != nil {
		return fs.ReadFile(t.Settings, name)
	}
	return t.ReadFile(name)
}

// SettingsFS returns the file system that [Tree.ReadSetting] reads.
func (t *Tree) SettingsFS() fs.FS {
	if t.Settings != nil {
		return t.Settings
	}
	return t.FS()
}

// Honors reports whether a comment of [Check.Comments] at this line may take effect.
func (t *Tree) Honors(name string, line int) bool { return !slices.Contains(t.Unapproved[name], line) }

// Reads returns the names of the files and folders that were looked for on disk
// through the tree, found or not.
func (t *Tree) Reads() (names []string) {
	for key := range t.shared.Range {
		switch name := key.(type) {
		case fileKey:
			names = append(names, string(name))
		case statKey:
			names = append(names, string(name))
		case dirKey:
			names = append(names, string(name))
		}
	}
	return names
}

func (t *Tree) wasRead(name string) bool {
	_, read := t.shared.Load(fileKey(name))
	_, opened := t.shared.Load(statKey(name))
	return read || opened || t.Overlay[name] != nil
}

// Shared runs compute once per tree and key, and gives every caller its result.
// Like a context key, key should have a type that is private to its package.
func Shared[T any](tree *Tree, key any, compute func() (T, error)) (T, error) {
	entry, found := tree.shared.Load(key)
	if !found {
		entry, _ = tree.shared.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (T, error))() //nolint:forcetypeassert // A key always comes with the same T.
}

// OnClose registers work to be done when all checks have finished.
func (t *Tree) OnClose(cleanup func() error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, cleanup)
}

// Close releases what the checks shared. The runner calls it.
func (t *Tree) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var errs []error
	for _, cleanup := range t.cleanups {
		errs = append(errs, cleanup())
	}
	t.cleanups = nil
	return errors.Join(errs...)
}
