// Package git reads a repository through the git program.
//
// It changes nothing in the repository, takes no lock, and starts no program
// that the repository's own configuration names, so it is safe in a checkout
// that nobody has reviewed. Names are relative to the folder that was opened,
// with forward slashes.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// ErrNoRepository means that a folder is in no repository, or that git is not
// installed.
var ErrNoRepository = errors.New("no git repository")

// Repo is a folder in a git working tree. Its methods are safe for concurrent use.
type Repo struct {
	// Online lets git reach remotes, with the transports and credential helpers
	// that the repository configures. Set it before the first use.
	Online bool

	dir, top   string
	objects    *objects
	filters    func() ([]string, error)
	submodules sync.Map // Path from the top to *Repo.
}

// Open returns the repository that holds dir, which may be any folder of a
// working tree. It starts no process. The error wraps [ErrNoRepository].
func Open(dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		_, err = exec.LookPath("git")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	for top := range fspath.Upward(dir) {
		if isTop(top) {
			return newRepo(top, dir), nil
		}
	}
	return nil, fmt.Errorf("%w at %s", ErrNoRepository, dir)
}

// isTop reports whether dir holds a repository, or the file that points to one.
func isTop(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil
}

func newRepo(top, dir string) *Repo {
	r := &Repo{dir: dir, top: top}
	r.objects = &objects{repo: r}
	r.filters = sync.OnceValues(r.disabledFilters)
	return r
}

// Top returns the root of the working tree.
func (r *Repo) Top() string { return r.top }

// Prefix returns the opened folder's path from [Repo.Top]: "" or "site/".
func (r *Repo) Prefix() string {
	if r.dir == r.top {
		return ""
	}
	return strings.TrimPrefix(filepath.ToSlash(r.dir[len(r.top):]), "/") + "/"
}

// Close ends the process that reads file contents, if one was started. That
// process also ends with this one, and a later read starts another.
func (r *Repo) Close() error {
	for _, submodule := range r.submodules.Range {
		_ = submodule.(*Repo).Close() //nolint:forcetypeassert // The map holds nothing else.
	}
	r.objects.close()
	return nil
}

// Run runs one git command in the opened folder and returns its standard
// output. args starts with the subcommand, and paths in it are not patterns. A
// failure wraps [exec.ExitError] and quotes git's message.
func (r *Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return r.run(ctx, nil, args...)
}

func (r *Repo) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd, err := r.command(ctx, args...)
	if err != nil {
		return nil, err
	}
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	output, err := cmd.Output()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return output, fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(exit.Stderr), err)
	} else if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return output, nil
}

// Line is [Repo.Run] for a command that prints one line.
func (r *Repo) Line(ctx context.Context, args ...string) (string, error) {
	output, err := r.Run(ctx, args...)
	return strings.TrimRight(string(output), "\r\n"), err
}

// Fields splits the output of a command that was given -z.
func Fields(output []byte) []string {
	if len(output) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
}

func (r *Repo) abs(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

// saysNo reports whether git answered a question with no, as opposed to failing.
func saysNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
