package patch_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/event/patch"
)

const sample = `*** Begin Patch
*** Add File: a b.md
+one
+*** Delete File: not a header
*** Update File: c
@@ heading
-old
+new
*** Update File: d
*** Move to: e
+moved
  *** Delete File: f
*** End Patch
`

func TestParse(t *testing.T) {
	want := []event.Event{
		{Tool: event.Write, Args: map[string]any{"path": "a b.md", "content": "one\n*** Delete File: not a header\n"}},
		{Tool: event.Edit, Args: map[string]any{"path": "c", "content": "new\n"}},
		{Tool: event.Delete, Args: map[string]any{"path": "d"}},
		{Tool: event.Write, Args: map[string]any{"path": "e", "content": "moved\n"}},
		{Tool: event.Delete, Args: map[string]any{"path": "f"}},
	}
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		got, err := patch.Parse(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"*** Begin Patch\n*** End Patch": "names no file",
		"x\n*** Add File: ":              "line 2",
		"*** Move to: a":                 "follows no updated file",
	} {
		if _, err := patch.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		events, err := patch.Parse(text)
		if err == nil && len(events) == 0 {
			t.Fatal("neither events nor an error")
		}
		for _, e := range events {
			if path := e.Arg("path"); path == "" || !strings.Contains(text, path) {
				t.Fatalf("the path %q is not in the patch", path)
			}
		}
	})
}
