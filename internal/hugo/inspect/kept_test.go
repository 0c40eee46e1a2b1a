package inspect

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// Hugo takes minutes to update a large site in which every page has been rendered.
func TestDeletionIsJudgedApartFromTheKeptBuild(t *testing.T) {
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
	session := NewSession(wire.Options{Root: root, Dir: ".", CacheDir: t.TempDir(), Offline: true}, true)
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
