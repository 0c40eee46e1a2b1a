package policychange

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
)

func TestFindingsAreAtTheirFiles(t *testing.T) {
	const policy = `package main

deny contains {"msg": "a debugger", "path": f.path, "line": l.line} if {
	some f in input.files
	some l in f.added
	l.text == "debugger"
}

warn contains sprintf("%s is %s", [f.path, f.status]) if some f in input.files
`
	checktest.RunChange(t, Check,
		"-- policy/p.rego --\n"+policy+"-- before/policy/p.rego --\n"+policy+`-- before/a.js --
a
debugger
b
-- a.js --
a // want warning "a.js is modified"
debugger
b
debugger // want "a debugger"
-- data.js --
new // want warning "data.js is added"
`)
}

func TestWithoutAChangeNothingIsExamined(t *testing.T) {
	result := checktest.RunText(t, Check, "-- policy/p.rego --\npackage main\ndeny contains \"always\"\n")
	if len(result.Examined) > 0 {
		t.Errorf("examined %q", result.Examined)
	}
}

func TestTheInputDependsOnContentsAlone(t *testing.T) {
	before := map[string]string{"old.txt": "one\ntwo\nthree\n", "gone.txt": "x\n", "same.txt": "a\n", "i.png": "\x00a"}
	now := map[string]string{"new.txt": "\uFEFFone\r\n2\r\nthree\r\n", "same.txt": "a\r\n", "i.png": "\x00b"}
	common := []checks.ChangedFile{
		{Path: "gone.txt", Kind: checks.Deleted}, {Path: "same.txt", Kind: checks.Modified}, {Path: "i.png",
			Kind: checks.Modified},
	}
	want := []File{
		{Path: "gone.txt", OldPath: "gone.txt", Status: checks.Deleted, Removed: []Line{{1, "x"}}, OldContent: "x\n"},
		{Path: "i.png", OldPath: "i.png", Status: checks.Modified, Binary: true},
		{
			Path: "new.txt", OldPath: "old.txt", Status: checks.Renamed, Added: []Line{{2, "2"}}, Removed: []Line{{2,
				"two"}},
			Content: "one\n2\nthree\n", OldContent: "one\ntwo\nthree\n",
		},
	}
	for _, moved := range [][]checks.ChangedFile{
		{{Path: "new.txt", Kind: checks.Renamed, From: "old.txt"}},
		{{Path: "new.txt", Kind: checks.Added}, {Path: "old.txt", Kind: checks.Deleted}},
	} {
		tree := &checks.Tree{Env: checks.Env{Root: t.TempDir()}, Change: &checks.Change{
			Files:  slices.Concat(moved, common),
			Before: func(name string) ([]byte, error) { return []byte(before[name]), nil },
		}}
		for name, content := range now {
			if err := os.WriteFile(filepath.Join(tree.Root, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		input, err := readInput(t.Context(), tree)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, input.Files); diff != "" {
			t.Errorf("%v (-want +got):\n%s", moved, diff)
		}
	}
}

func TestWhatTheDiffKeepsIsTheSameOnBothSides(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n"}), 0, 400),
		func(lines []string) string {
			return strings.Join(lines, "")
		})
	kept := func(text string, changed []Line) (texts []string) {
		for _, line := range splitLines(text) {
			if !slices.Contains(changed, line) {
				texts = append(texts, line.Text)
			}
		}
		return texts
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if removed, added := diff(before, after); !slices.Equal(kept(before, removed), kept(after, added)) {
			t.Fatalf("removed %v, added %v", removed, added)
		}
	})
}

func TestManyScatteredEditsStayApart(t *testing.T) {
	var before, after strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&before, "keep %d\n}\n", i)
		fmt.Fprintf(&after, "keep %d\nnew %d\n}\n", i, i)
	}
	if removed, added := diff(before.String(), after.String()); len(removed) != 0 || len(added) != 3000 {
		t.Errorf("%d lines removed and %d added", len(removed), len(added))
	}
}
