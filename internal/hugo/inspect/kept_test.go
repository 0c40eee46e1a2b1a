package inspect

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// siteWithADeadLink returns the options of a site in which content/b.md has a dead link.
func siteWithADeadLink(t *testing.T) wire.Options {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"hugo.toml": "", "layouts/all.html": "{{ .Content }}", "content/a.md": "Text.", "content/b.md": "[x](/gone/)",
	} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return wire.Options{Root: root, Dir: ".", CacheDir: t.TempDir(), Offline: true}
}

func TestBaselineRendersAllOnlyIfASuspectIsNew(t *testing.T) {
	for before, isOld := range map[string]bool{"Earlier text.": true, "---\naliases: [/gone/]\n---\n": false} {
		session := NewSession(siteWithADeadLink(t), false)
		defer session.Close()
		now := session.Answer(t.Context(), wire.Request{
			Question: wire.AskLinks, Run: "now", Now: time.Now(),
			Change: []wire.Changed{{Path: "content/a.md", Kind: checks.Modified, Before: []byte(before)}},
		})
		past := session.Answer(t.Context(), wire.Request{
			Question: wire.AskLinks, Run: "past", Now: time.Now(), Suspects: now.Suspects,
			Overlay: map[string][]byte{"content/a.md": []byte(before)},
		})
		isComplete := slices.ContainsFunc(session.run.opened, build.Builder.IsComplete)
		if len(now.Suspects) != 1 || hasAll(past.Findings, now.Suspects) != isOld || isComplete == isOld {
			t.Errorf("%q: suspects %v, baseline %v, all rendered: %v", before, now.Suspects, past.Findings, isComplete)
		}
	}
}

// Hugo takes minutes to update a large site in which every page has been rendered.
func TestDeletionIsJudgedApartFromTheKeptBuild(t *testing.T) {
	session := NewSession(siteWithADeadLink(t), true)
	defer session.Close()
	response := session.Answer(t.Context(), wire.Request{
		Question: wire.AskLinks, AfterEdit: true, Now: time.Now(),
		Change: []wire.Changed{{Path: "content/gone.md", Kind: checks.Deleted}},
	})
	if len(response.Findings) != 1 || response.Findings[0].File != "content/b.md" {
		t.Errorf("got %+v, want the link in content/b.md", response)
	}
	if kept := session.kept[build.Live]; kept == nil || kept.IsComplete() {
		t.Error("want a kept build in which not all is rendered")
	}
}
