package world_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/gate/facts/world"
	"github.com/gatepost/gatepost/internal/testutil/gittest"
)

func open(t *testing.T, repo *gittest.Repo) *world.Repository {
	t.Helper()
	opened := world.OpenRepository(world.Machine{}, filepath.ToSlash(repo.Dir))
	if opened == nil {
		t.Fatal("no repository")
	}
	return opened
}

// Whatever is asked for, the index gives the names that git lists.
func TestTrackedAgreesWithGit(t *testing.T) {
	repo := gittest.New(t)
	var pairs []string
	for i := range 900 {
		folder := []string{"a", "a.b", "a/b", "a-b", "é", strings.Repeat("long", 40)}[i%6]
		pairs = append(pairs, fmt.Sprintf("%s/%d/%s%d", folder, i%7, strings.Repeat("x", i%11), i), "")
	}
	repo.Write(pairs...)
	repo.Git("add", "--all")
	repo.Git("write-tree") // It adds an extension after the entries.
	repo.Git("update-index", "--skip-worktree", pairs[0])
	all := strings.Split(strings.TrimSuffix(repo.Git("ls-files", "-z"), "\x00"), "\x00")
	for _, version := range []string{"3", "4"} {
		repo.Git("update-index", "--index-version", version)
		busy := open(t, repo) // After many questions it reads the whole index.
		for _, name := range all[:100] {
			_, _ = busy.Tracked(name)
		}
		rapid.Check(t, func(r *rapid.T) {
			parts := strings.Split(rapid.SampledFrom(all).Draw(r, "file"), "/")
			name := strings.Join(parts[:rapid.IntRange(0, len(parts)).Draw(r, "depth")], "/")
			name += rapid.SampledFrom([]string{"", "", "", "~"}).Draw(r, "ending")
			want := slices.DeleteFunc(slices.Clone(all), func(file string) bool {
				return name != "" && file != name && !strings.HasPrefix(file, name+"/")
			})
			for _, opened := range []*world.Repository{open(t, repo), busy} {
				tracked, err := opened.Tracked(name)
				same := slices.EqualFunc(tracked, want, func(entry world.Tracked, file string) bool {
					return entry.Name == file
				})
				if err != nil || !same {
					r.Fatalf("version %s, %q: got %d entries and %v, want %d", version, name, len(tracked), err,
						len(want))
				}
			}
		})
	}
}

func TestCompareLooksAtContent(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		repo := gittest.New(t)
		if err := os.RemoveAll(repo.Path(".git")); err != nil {
			t.Fatal(err)
		}
		repo.Git("init", "--quiet", "--object-format="+format)
		repo.Write("same", "a", "saved", "a", "changed", "a", "crlf", "a\r\n", "intended", "a")
		repo.Git("-c", "core.autocrlf=input", "add", "same", "saved", "changed", "crlf")
		repo.Git("add", "--intent-to-add", "intended")
		repo.Write("saved", "a", "changed", "b", "crlf", "a\r\n")
		opened := open(t, repo)
		for name, want := range map[string]bool{"same": true, "saved": true, "crlf": true, "changed": false,
			"intended": false} {
			tracked, err := opened.Tracked(name)
			if err != nil || len(tracked) != 1 || (opened.Compare(t.Context(), tracked)[0] == world.Unchanged) != want {
				t.Errorf("%s, %s: want %t; entries %v, error %v", format, name, want, tracked, err)
			}
		}
	}
}

func TestAnIndexThatCannotBeReadIsAnError(t *testing.T) {
	for name, spoil := range map[string]func(*gittest.Repo){
		"split":     func(repo *gittest.Repo) { repo.Git("update-index", "--split-index") },
		"cut short": func(repo *gittest.Repo) { _ = os.Truncate(repo.Path(".git/index"), 40) },
		"other":     func(repo *gittest.Repo) { repo.Write(".git/index", "not an index at all") },
	} {
		repo := gittest.New(t)
		repo.Write("a", "a")
		repo.Git("add", "a")
		spoil(repo)
		if _, err := open(t, repo).Tracked("a"); !errors.Is(err, world.ErrIndex) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
