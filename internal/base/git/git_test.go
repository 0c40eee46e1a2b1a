package git_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/testutil/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *git.Repo {
	t.Helper()
	repo, err := git.Open(dir)
	must(t, err)
	t.Cleanup(func() { _ = repo.Close() })
	return repo
}

// changed asserts the change since ref, each file written as "kind from>path".
func changed(t *testing.T, dir, ref string, want ...string) *checks.Change {
	t.Helper()
	change, err := open(t, dir).Changed(t.Context(), ref)
	must(t, err)
	var got []string
	for _, file := range change.Files {
		got = append(got, string(file.Kind)+" "+strings.TrimPrefix(file.From+">"+file.Path, ">"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("change (-want +got):\n%s", diff)
	}
	return change
}

func before(t *testing.T, change *checks.Change, name, want string) {
	t.Helper()
	if got, err := change.Before(name); err != nil || string(got) != want {
		t.Errorf("Before(%q) = %q, %v; want %q", name, got, err, want)
	}
}

func TestChangeRunsFromTheMergeBaseToTheDisk(t *testing.T) {
	const odd = "site/-a \"b\"\n:é*\\.md"
	repo := gittest.New(t)
	repo.Write("site/touched", "t", "site/unstaged", "u", "site/gone", "g", "site/old", "renamed", "site/moved", "m", odd, "1")
	must(t, os.Symlink("touched", repo.Path("site/link")))
	repo.Commit(".gitignore", "*.log", "outside", "1")
	repo.Git("branch", "topic")
	repo.Commit("site/only-on-main", "x")
	repo.Git("switch", "--quiet", "topic")
	repo.Git("mv", "site/old", "site/new")
	repo.Git("rm", "--quiet", "site/gone")
	repo.Commit("outside", "2")
	repo.Git("rm", "--quiet", "--cached", "site/unstaged")
	repo.Write(odd, "2", "site/untracked", "", "site/a.log", "")
	must(t, os.Rename(repo.Path("site/moved"), repo.Path("site/moved-too")))
	must(t, os.Chtimes(repo.Path("site/touched"), time.Now(), time.Now().Add(time.Hour)))
	must(t, os.Remove(repo.Path("site/link")))
	must(t, os.Symlink("touched", repo.Path("site/link")))
	index, err := os.ReadFile(repo.Path(".git/index"))
	must(t, err)

	name := strings.TrimPrefix(odd, "site/")
	change := changed(t, repo.Path("site"), "main",
		"modified "+name, "deleted gone", "renamed moved>moved-too", "renamed old>new", "added untracked")
	before(t, change, name, "1")
	before(t, change, "old", "renamed")
	if after, _ := os.ReadFile(repo.Path(".git/index")); string(after) != string(index) {
		t.Error("the index was rewritten")
	}

	files, err := open(t, repo.Path("site")).Files(t.Context())
	must(t, err)
	if diff := cmp.Diff([]string{name, "link", "moved-too", "new", "touched", "unstaged", "untracked"}, files); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestBeforeTheFirstCommit(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("staged", "1", "untracked", "2")
	repo.Git("add", "staged")
	changed(t, repo.Dir, "HEAD", "added staged", "added untracked")
	for _, ref := range []string{"main", "--all"} {
		if _, err := open(t, repo.Dir).Changed(t.Context(), ref); !errors.Is(err, git.ErrNoCommit) {
			t.Errorf("Changed(%q): %v", ref, err)
		}
	}
}

func TestNoRepositoryAndNoGit(t *testing.T) {
	if _, err := git.Open(t.TempDir()); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("plain folder: %v", err)
	}
	repo := gittest.New(t)
	t.Setenv("PATH", "")
	if _, err := git.Open(repo.Dir); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("no git: %v", err)
	}
}

func TestWorktreeThroughALinkWithInheritedVariables(t *testing.T) {
	repo, other := gittest.New(t), gittest.New(t)
	repo.Commit("a", "1")
	worktree, link := filepath.Join(t.TempDir(), "wörk tree"), filepath.Join(t.TempDir(), "link")
	repo.Git("worktree", "add", "--detach", worktree)
	must(t, os.Symlink(worktree, link))
	must(t, os.WriteFile(filepath.Join(link, "a"), []byte("2"), 0o644))
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_INDEX_FILE", other.Path(".git/index"))
	changed(t, link, "HEAD", "modified a")
}

func TestBaselineHasTheLineEndingsOfTheCheckout(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit("edited", "a\nb\n", "same", "a\n", "raw", "a\n", ".gitattributes", "raw -text\n")
	repo := origin.Clone("--config=core.autocrlf=true")
	repo.Write("edited", "a\r\nc\r\n", "same", "a\r\n", "raw", "a\r\n")
	change := changed(t, repo.Dir, "HEAD", "modified edited", "modified raw")
	before(t, change, "edited", "a\r\nb\r\n")
	before(t, change, "raw", "a\n")
}

func TestConfigurationStartsNoProgram(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("a", "1\n", ".gitattributes", "a filter=own diff=own\n")
	marker := filepath.Join(t.TempDir(), "ran")
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.own.textconv", "filter.own.clean", "filter.own.process"} {
		repo.Git("config", key, "touch "+marker+" #")
	}
	repo.Git("config", "filter.own.required", "true")
	repo.Write("a", "2\n")
	before(t, changed(t, repo.Dir, "HEAD", "modified a"), "a", "1\n")
	for _, subcommand := range []string{"status", "diff", "show"} {
		_, err := open(t, repo.Dir).Run(t.Context(), subcommand)
		must(t, err)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("a program of the repository ran")
	}
	if _, err := open(t, repo.Clone().Dir).Run(t.Context(), "fetch"); err == nil {
		t.Error("a remote was reached without Online")
	}
}

func TestFS(t *testing.T) {
	shared := gittest.New(t)
	shared.Commit("p.rego", "old policy")
	repo := gittest.New(t)
	repo.Git("submodule", "--quiet", "add", shared.URL(), "shared")
	repo.Write("site/a.b", "1", "site/a/b c", "2", "common/x", "3", "links/keep", "")
	for name, target := range map[string]string{"dir": "../common", "loop": "loop", "out": "../../x", "abs": "/common/x"} {
		must(t, os.Symlink(target, repo.Path("links/"+name)))
	}
	commit := repo.Commit()
	shared.Commit("p.rego", "new policy")
	repo.Git("submodule", "--quiet", "update", "--remote")
	changed(t, repo.Dir, "HEAD", "modified shared")

	must(t, fstest.TestFS(open(t, repo.Path("site")).FS(commit), "a.b", "a/b c"))
	links := open(t, repo.Path("links"))
	for name, want := range map[string]string{"dir/x": "3", "../site/a.b": "1", "../shared/p.rego": "old policy"} {
		if got, err := fs.ReadFile(links.FS(commit), name); err != nil || string(got) != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	for _, tc := range []struct {
		commit, name string
		absent       bool
	}{
		{commit, "nothing", true}, {commit, "keep/x", true}, {"", "keep", true},
		{commit, "loop", false}, {commit, "out", false}, {commit, "abs", false}, {strings.Repeat("1", 40), "keep", false},
	} {
		if _, err := fs.ReadFile(links.FS(tc.commit), tc.name); err == nil || errors.Is(err, fs.ErrNotExist) != tc.absent {
			t.Errorf("%s in %q: %v", tc.name, tc.commit, err)
		}
	}
}
