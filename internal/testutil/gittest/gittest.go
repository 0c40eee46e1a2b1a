// Package gittest makes git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a working tree in a temporary folder. Any failure ends the test.
type Repo struct {
	Dir string
	tb  testing.TB
}

// New returns an empty repository on the branch main.
func New(tb testing.TB) *Repo {
	tb.Helper()
	repo := &Repo{Dir: tb.TempDir(), tb: tb}
	repo.Git("init", "--quiet", "--initial-branch=main")
	return repo
}

// Clone returns a clone, made with the given options of git clone.
func (r *Repo) Clone(options ...string) *Repo {
	r.tb.Helper()
	clone := &Repo{Dir: r.tb.TempDir(), tb: r.tb}
	clone.Git(append([]string{"clone", "--quiet", r.URL(), "."}, options...)...)
	return clone
}

// URL returns an address from which the repository can be fetched, also shallowly.
func (r *Repo) URL() string { return "file://" + filepath.ToSlash(r.Dir) }

// Git runs git without the person's settings and returns what it printed.
func (r *Repo) Git(args ...string) string {
	r.tb.Helper()
	settings := []string{
		"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always",
	}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.tb.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Path returns where a slash-separated name is on disk.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write writes files, given as pairs of name and content.
func (r *Repo) Write(pairs ...string) {
	r.tb.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := r.Path(pairs[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			r.tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pairs[i+1]), 0o644); err != nil {
			r.tb.Fatal(err)
		}
	}
}

// Commit writes files like [Repo.Write], commits everything and returns the commit's id.
func (r *Repo) Commit(pairs ...string) string {
	r.tb.Helper()
	r.Write(pairs...)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=change")
	return r.Git("rev-parse", "HEAD")
}
