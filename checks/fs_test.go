package checks_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/checks"
)

func TestTheBaselineIsAFileSystem(t *testing.T) {
	root, text := t.TempDir(), &fstest.MapFile{Data: []byte("now")}
	if err := os.CopyFS(root, fstest.MapFS{"same": text, "a/edited": text, "new/deep/added": text, "a/moved": text}); err != nil {
		t.Fatal(err)
	}
	tree := &checks.Tree{Env: checks.Env{Root: root}, Change: &checks.Change{
		Files: []checks.ChangedFile{
			{Path: "a/edited", Kind: checks.Modified},
			{Path: "a/moved", Kind: checks.Renamed, From: "b/source"},
			{Path: "gone/deep/deleted", Kind: checks.Deleted},
			{Path: "new/deep/added", Kind: checks.Added},
		},
		Before: func(name string) ([]byte, error) { return []byte("earlier " + name), nil },
	}}
	before, err := tree.Before()
	if err != nil {
		t.Fatal(err)
	}
	if err := fstest.TestFS(before.FS(), "same", "a/edited", "b/source", "gone/deep/deleted"); err != nil {
		t.Error(err)
	}
	if content, _ := fs.ReadFile(before.FS(), "a/edited"); string(content) != "earlier a/edited" {
		t.Errorf("the edited file reads %q", content)
	}
	for _, name := range []string{"a/moved", "new", "new/deep", "new/deep/added"} {
		if _, err := fs.Stat(before.FS(), name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is in the baseline: %v", name, err)
		}
	}
}

func TestReadsIncludeWhatWasNotFound(t *testing.T) {
	tree := &checks.Tree{Env: checks.Env{Root: t.TempDir()}}
	_, _ = tree.ReadFile("a")
	_, _ = fs.ReadDir(tree.FS(), "b")
	if _, err := fs.Stat(tree.FS(), "caf\xe9"); errors.Is(err, fs.ErrInvalid) {
		t.Errorf("a name that is not UTF-8 is refused: %v", err)
	}
	if got := slices.Sorted(slices.Values(tree.Reads())); !slices.Equal(got, []string{"a", "b", "caf\xe9"}) {
		t.Errorf("the reads are %q", got)
	}
}
