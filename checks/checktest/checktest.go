// Package checktest tests a check against files that say what it should find.
//
// A comment at the end of a line expects one finding on that line for each
// quoted regular expression. The word warning expects a warning, not an error:
//
//	date: 2999-01-01 # want "in the future"
//	[a](/x) [b](/y) <!-- want `/x` warning `/y` -->
//
// The comment opens with #, // or <!--, in any kind of file, and is removed
// before the check runs. An expression is matched against "message; help
// [rule]". A finding without a line counts as on line 1. Both a missing and an
// unexpected finding fail the test.
package checktest

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// Result is what the check reported, for assertions beyond its findings.
type Result struct {
	checks.Outcome
	// Root is the temporary project in which the check ran.
	Root string
}

// Run runs a check on a copy of source, which is a folder or a txtar file.
func Run(tb testing.TB, check *checks.Check, source string, options ...Option) Result {
	tb.Helper()
	files, err := load(source)
	if err != nil {
		tb.Fatal(err)
	}
	return run(tb, check, files, options)
}

// RunText is like [Run], given the text of a txtar archive.
func RunText(tb testing.TB, check *checks.Check, archive string, options ...Option) Result {
	tb.Helper()
	return run(tb, check, unpack([]byte(archive)), options)
}

func run(tb testing.TB, check *checks.Check, files map[string][]byte, options []Option) Result {
	tb.Helper()
	s := setup{
		match: config.Match{Artifact: []string{"**"}},
		tree: &checks.Tree{Env: checks.Env{
			Root:     project.Resolve(tb.TempDir()),
			CacheDir: tb.TempDir(),
			Now:      time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC),
			NowFixed: true,
			Trusted:  true,
		}},
	}
	for _, option := range options {
		option(&s)
	}
	wants, err := s.install(files)
	if err != nil {
		tb.Fatal(err)
	}
	pass := &checks.Pass{Tree: s.tree, Check: check, Files: s.matched(files), Deleted: s.deleted()}
	if pass.Options, err = s.decodeOptions(check); err != nil {
		tb.Fatal(err)
	}
	err = check.Run(tb.Context(), pass)
	if err := s.tree.Close(); err != nil {
		tb.Errorf("close the tree: %v", err)
	}
	outcome := pass.Outcome()
	for _, complaint := range slices.Concat(s.judgeEnd(outcome, err), compare(wants, outcome.Findings)) {
		tb.Error(complaint)
	}
	return Result{Outcome: outcome, Root: s.tree.Root}
}

// install writes the files without their want comments. Those of an overlay
// take the place of those of the file below it.
func (s *setup) install(files map[string][]byte) ([]want, error) {
	byFile := map[string][]want{}
	for name, content := range files {
		var err error
		if content, byFile[name], err = extract(name, content); err != nil {
			return nil, err
		}
		if err := os.MkdirAll(filepath.Dir(s.tree.Abs(name)), 0o755); err != nil {
			return nil, err
		}
		// Executable, so that a test can bring its own scripts.
		if err := os.WriteFile(s.tree.Abs(name), content, 0o755); err != nil {
			return nil, err
		}
	}
	for name, content := range s.tree.Overlay {
		var err error
		if s.tree.Overlay[name], byFile[name], err = extract(name, content); err != nil {
			return nil, err
		}
	}
	var wants []want
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		wants = append(wants, byFile[name]...)
	}
	return wants, nil
}

func (s *setup) matched(files map[string][]byte) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(files)), maps.Keys(s.tree.Overlay))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		content, replaced := s.tree.Overlay[name]
		return replaced && content == nil || !s.match.Matches(name)
	})
}

func (s *setup) deleted() (names []string) {
	if s.tree.Change == nil {
		return nil
	}
	for _, file := range s.tree.Change.Files {
		name := cmp.Or(file.From, file.Path)
		if (file.Kind == checks.Deleted || file.Kind == checks.Renamed) && s.match.Matches(name) {
			names = append(names, name)
		}
	}
	return names
}

func load(source string) (map[string][]byte, error) {
	if filepath.Ext(source) == ".txtar" {
		archive, err := os.ReadFile(source)
		return unpack(archive), err
	}
	files, folder := map[string][]byte{}, os.DirFS(source)
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

func unpack(archive []byte) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range txtar.Parse(archive).Files {
		files[file.Name] = file.Data
	}
	return files
}
