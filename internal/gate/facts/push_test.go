package facts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/testutil/gittest"
)

func find(t *testing.T, command string, env facts.Env) facts.Input {
	t.Helper()
	return facts.Find(t.Context(), event.Event{Tool: event.Shell, Args: map[string]any{"command": command}}, env)
}

func last(input facts.Input) facts.Command { return input.Commands[len(input.Commands)-1] }

// cloned returns a clone that is on feat/a, which tracks main.
func cloned(t *testing.T) *gittest.Repo {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	origin := gittest.New(t)
	origin.Git("commit", "--allow-empty", "--message=first")
	origin.Git("branch", "old")
	repo := origin.Clone()
	repo.Git("switch", "--create", "feat/a", "--track", "origin/main")
	repo.Git("commit", "--allow-empty", "--message=second")
	repo.Git("tag", "--annotate", "--message=v1", "v1")
	repo.Git("pack-refs", "--all")
	return repo
}

// The refs of a push are those that git's own dry run names.
func TestPushAgreesWithGit(t *testing.T) {
	repo := cloned(t)
	for _, line := range []string{
		"-c push.default=current push", "-c push.default=upstream push", "-c push.default=upstream push origin feat/a",
		"-c push.default=upstream push origin HEAD", "push -u origin HEAD", "push origin @", "push origin feat/a",
		"push origin HEAD:main", "push origin +feat/a:refs/heads/b v1", "push origin tag v1", "push origin v1:v2",
		"push origin :old", "push --delete origin old", "push --all", "push --tags", "push --tags origin feat/a",
		"push --follow-tags origin HEAD", "push --mirror", "push origin refs/heads/feat/*:refs/heads/review/*",
		"-c remote.origin.push=refs/heads/*:refs/for/* push",
		"-c remote.origin.push=refs/heads/*:refs/for/* push origin feat/a",
	} {
		var want []string
		for answer := range strings.Lines(repo.Git(append(strings.Fields(line), "--dry-run", "--porcelain")...)) {
			// A mirror also deletes refs, which cannot be told without asking the remote.
			if fields := strings.Split(answer, "\t"); len(fields) == 3 &&
				(line != "push --mirror" || fields[0] != "-") {
				want = append(want, fields[1][strings.IndexByte(fields[1], ':')+1:])
			}
		}
		push := last(find(t, "git "+line, facts.Env{Root: repo.Dir})).Push
		var got []string
		for _, ref := range push.Refs {
			got = append(got, ref.Destination)
		}
		slices.Sort(want)
		if slices.Sort(got); !push.Known || push.Remote != "origin" || len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("git %s: got %+v, want %q", line, push, want)
		}
	}
}

func TestTargetOfAPush(t *testing.T) {
	repo := cloned(t)
	repo.Git("config", "alias.up", "push origin")
	env := facts.Env{Root: repo.Dir}
	if got := find(t, "ls", env).Git; got != (facts.Git{Branch: "feat/a", DefaultBranch: "main"}) {
		t.Errorf("git is %+v", got)
	}
	for command, want := range map[string]string{
		"git push":                                       "feat/a",
		"git up HEAD:main":                               "main",
		"cd /; git -C '" + repo.Dir + "' push":           "feat/a",
		"npm test && git commit -am a && git push":       "feat/a",
		"git push origin feat/a main":                    "main",
		"git switch -c feat/b && git push origin feat/b": "feat/b",
		"git push origin v1":                             "",
		"git tag v2 && git push origin v2":               "",
		"git checkout main && git push":                  "",
		"git branch -m main && git push origin HEAD":     "",
		"git config push.default upstream; git push":     "",
		"git push origin $BRANCH":                        "",
		"GIT_DIR=../other/.git git push":                 "",
	} {
		if got := last(find(t, command, env)); got.Target != want || got.TargetKind != facts.BranchTarget {
			t.Errorf("%s: got %q, want %q", command, got.Target, want)
		}
	}
}
