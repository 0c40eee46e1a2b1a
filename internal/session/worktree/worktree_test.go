//go:build unix

package worktree_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/session/worktree"
)

const (
	pages = `mkdir -p docs/part; for n in a b part/c; do echo "old $n" > docs/$n.md; done; echo x > other.txt`
	repo  = pages + `; git init -qb main; git add .; git commit -qm start
		git switch -qc side; echo side > docs/b.md; echo side > docs/new.md; git add .; git commit -qm side; git switch -q main`
)

// session plays an agent's shell calls and a person's edits in one project.
type session struct {
	*testing.T
	tracker *worktree.Tracker
	changed []string
}

func start(t *testing.T, setup string) *session {
	t.Helper()
	s := &session{T: t}
	s.tracker = &worktree.Tracker{
		Root: t.TempDir(), Dir: t.TempDir(),
		Covers:  func(name string) bool { return strings.HasSuffix(name, ".md") },
		Changed: func(name string) bool { return slices.Contains(s.changed, name) },
	}
	s.person(setup)
	if err := s.tracker.Survey(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

// person runs a script, and waits until the file system's clock has moved on.
func (s *session) person(script string) {
	s.Helper()
	shell := exec.Command("sh", "-ec", script)
	shell.Dir = s.tracker.Root
	shell.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "EMAIL=test@example.com", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test")
	if output, err := shell.CombinedOutput(); err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	time.Sleep(30 * time.Millisecond)
}

func (s *session) agent(script string) {
	s.Helper()
	marker, err := os.CreateTemp(s.tracker.Dir, "")
	if err != nil {
		s.Fatal(err)
	}
	defer marker.Close()
	info, err := marker.Stat()
	if err != nil {
		s.Fatal(err)
	}
	s.person(script)
	names, err := s.tracker.Since(s.Context(), info.ModTime(), nil)
	if err != nil {
		s.Fatal(err)
	}
	s.changed = append(s.changed, names...)
}

// expect compares the run's change, written as "kind path<earlier content".
func (s *session) expect(want ...string) {
	s.Helper()
	change, err := s.tracker.Change(s.changed)
	if err != nil {
		s.Fatal(err)
	}
	var got []string
	for _, file := range change.Files {
		name := file.Path
		if file.From != "" {
			name = file.From
		}
		before, _ := change.Before(name)
		got = append(got, fmt.Sprintf("%s %s<%s", file.Kind, file.Path, strings.TrimSpace(string(before))))
	}
	if !slices.Equal(got, want) {
		s.Errorf("got %q, want %q", got, want)
	}
}

func TestFindsWhatACommandChanged(t *testing.T) {
	for name, setup := range map[string]string{"git": repo, "no git": pages, "no commit": pages + "; git init -q"} {
		for script, want := range map[string][]string{
			"cat docs/a.md; echo y > other.txt":                   nil,
			"touch docs/a.md":                                     nil,
			"echo new > docs/a.md":                                {"modified docs/a.md<old a"},
			"echo new > 'docs/é f.md'":                            {"added docs/é f.md<"},
			"echo n > docs/a.md; touch -t 200001010000 docs/a.md": {"modified docs/a.md<old a"},
			"rm docs/a.md":                                        {"deleted docs/a.md<old a"},
			"rm -r docs/part":                                     {"deleted docs/part/c.md<old part/c"},
			"mv docs/a.md docs/z.md":                              {"renamed docs/z.md<old a"},
			"mv docs/part docs/moved":                             {"renamed docs/moved/c.md<old part/c"},
		} {
			t.Run(name+"/"+script, func(t *testing.T) {
				t.Parallel()
				s := start(t, setup)
				s.agent(script)
				s.expect(want...)
			})
		}
	}
}

func TestLeavesOutWhatGitBrought(t *testing.T) {
	for _, script := range []string{
		"git switch -q side",
		"git pull -q . side",
		"git merge -q --no-ff side",
		"git merge -q --no-ff --no-commit side",
		"git merge -q --no-ff --no-commit side; git commit -qm merged",
		"git cherry-pick -x side",
		"git stash -q; git merge -q side; git stash pop -q",
		"git commit -qam 'the edit of the person'",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s := start(t, repo+"; echo mine > docs/a.md")
			s.agent(script)
			s.expect()
		})
	}
}

func TestLeavesOutWhatThePersonSaved(t *testing.T) {
	s := start(t, repo)
	s.person("echo mine > docs/a.md; echo mine > docs/draft.md")
	s.agent("echo new > docs/b.md; echo new > docs/added.md")
	s.agent("git stash -q -- docs/a.md")
	s.agent("git stash pop -q")
	s.expect("added docs/added.md<", "modified docs/b.md<old b")
}

func TestFindsAnEditThatTheSameCommandCommitted(t *testing.T) {
	s := start(t, repo)
	s.agent("git pull -q . side; echo 1 > docs/b.md; git commit -qam one; echo 2 > docs/b.md; git commit -qam two")
	s.expect("modified docs/b.md<side")
}

func TestBaselineIsTheFileBeforeTheRunsFirstChange(t *testing.T) {
	s := start(t, repo+"; echo mine > docs/a.md")
	s.agent("echo 1 > docs/a.md; echo 1 > docs/temp.md")
	s.agent("echo 2 > docs/a.md; rm docs/temp.md")

	s.person("echo later > docs/b.md")
	if err := s.tracker.Remember("docs/b.md"); err != nil {
		t.Fatal(err)
	}
	s.person("echo edited > docs/b.md; echo unannounced > docs/part/c.md")
	s.changed = append(s.changed, "docs/b.md", "docs/part/c.md")
	s.expect("modified docs/a.md<mine", "modified docs/b.md<later", "modified docs/part/c.md<old part/c")
}

func TestProjectInASubfolder(t *testing.T) {
	s := start(t, repo)
	s.tracker.Root = filepath.Join(s.tracker.Root, "docs", "part")
	s.agent("echo new > c.md; echo new > ../a.md")
	s.expect("modified c.md<old part/c")
}
