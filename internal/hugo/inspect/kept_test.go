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
	put(t, root, map[string]string{
		"hugo.toml": "", "layouts/all.html": "{{ .Content }}", "content/a.md": "Text.", "content/b.md": "[x](/gone/)",
	})
	return wire.Options{Root: root, Dir: ".", CacheDir: t.TempDir(), Offline: true}
}

func put(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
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

func TestAnEditMayLinkToEveryFormatAndAliasOfEveryLanguage(t *testing.T) {
	options := siteWithADeadLink(t)
	put(t, options.Root, map[string]string{
		"hugo.toml":        "enableRobotsTXT = true\n[outputs]\npage = ['html', 'amp', 'json']\n[languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n",
		"layouts/all.json": "{}", "layouts/404.html": "Gone.", "content/c.fr.md": "---\naliases: [/old/]\n---\n",
		"content/a.md": "[](/fr/c/) [](/fr/amp/c/) [](/fr/c/index.json) [](/fr/old/) [](/fr/amp/old/) [](/fr/index.xml) " +
			"[](/fr/sitemap.xml) [](/sitemap.xml) [](/en/sitemap.xml) [](/robots.txt) [](/fr/404.html) [](/fr/c/index.xml)",
	})
	session := NewSession(options, false)
	defer session.Close()
	response := session.Answer(t.Context(), wire.Request{
		Question: wire.AskLinks, AfterEdit: true, Now: time.Now(), Change: []wire.Changed{{Path: "content/a.md", Kind: checks.Added}},
	})
	if len(response.Findings) != 1 || response.Findings[0].Key != "/fr/c/index.xml" {
		t.Errorf("got %+v, want only the feed that the page lacks", response)
	}
}

func TestDeadLinkToAPageRendersAllOnlyIfATemplateMayPublishPages(t *testing.T) {
	for resource, want := range map[string]struct{ isDead, rendersAll bool }{
		`resources.FromString "font.woff" "x"`:                    {true, false},
		`resources.FromString (printf "%s.css" "gone") "x"`:       {true, false},
		`resources.FromString "other/index.html" "x"`:             {true, true},
		`resources.FromString "gone/index.html" "x"`:              {false, true},
		`resources.FromString (printf "gone/index.%s" "html") ""`: {false, true},
		`"x" | resources.FromString (print "gone/index" ".html")`: {false, true},
	} {
		options := siteWithADeadLink(t)
		put(t, options.Root, map[string]string{"layouts/404.html": "{{ (" + resource + ").Publish }}"})
		session := NewSession(options, true)
		defer session.Close()
		response := session.Answer(t.Context(), wire.Request{
			Question: wire.AskLinks, AfterEdit: true, Now: time.Now(), Change: []wire.Changed{{Path: "content/b.md", Kind: checks.Added}},
		})
		if (len(response.Findings) == 1) != want.isDead || session.kept[build.Live].IsComplete() != want.rendersAll {
			t.Errorf("%s: got %+v, want %+v", resource, response, want)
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
