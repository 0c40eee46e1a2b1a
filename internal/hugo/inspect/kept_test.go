package inspect

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site/sitetest"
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

func TestEmbeddedHugoConfirmsAnothersFaultsOnlyAfterAnEditOfText(t *testing.T) {
	edit := func(name, before string) wire.Changed {
		return wire.Changed{Path: name, Kind: checks.Modified, Before: []byte(before)}
	}
	for name, test := range map[string]struct {
		link      string
		change    wire.Changed
		confirmed bool
	}{
		"text":            {"/gone/", edit("content/a.md", "Earlier."), true},
		"a new page":      {"/gone/", wire.Changed{Path: "content/a.md", Kind: checks.Added}, true},
		"no site's file":  {"/gone/", edit("README.md", ""), true},
		"front matter":    {"/gone/", edit("content/a.md", "---\nslug: gone\n---\nText."), false},
		"a deleted page":  {"/gone/", wire.Changed{Path: "content/gone.md", Kind: checks.Deleted}, false},
		"a layout":        {"/gone/", edit("layouts/all.html", ""), false},
		"a linked anchor": {"/a/#gone", edit("content/a.md", "## Gone"), false},
	} {
		t.Run(name, func(t *testing.T) {
			options := siteWithADeadLink(t)
			options.Binary, options.Trusted = sitetest.OwnHugo(t), true
			put(t, options.Root, map[string]string{"content/b.md": "[x](" + test.link + ")"})
			response := NewSession(options, false).Answer(t.Context(),
				wire.Request{Question: wire.AskLinks, Now: time.Now(), Change: []wire.Changed{test.change}})
			if len(response.Findings) != 1 || (len(response.Suspects) == 1) != test.confirmed {
				t.Errorf("got the findings %v and the suspects %v", response.Findings, response.Suspects)
			}
		})
	}
}

func TestEveryHugoBlamesAComputedLinkOnTheLayout(t *testing.T) {
	for _, program := range []string{"", sitetest.OwnHugo(t)} {
		options := siteWithADeadLink(t)
		options.Binary, options.Trusted = program, true
		put(t, options.Root, map[string]string{
			"layouts/page.html": `<a href="/{{ md5 "x" }}/">x</a>`, "content/c.md": "Text.",
		})
		response := NewSession(options, false).Answer(t.Context(),
			wire.Request{Question: wire.AskLinks, Now: time.Now(), Change: []wire.Changed{}})
		if len(response.Findings) != 1 || response.Findings[0].File != "layouts/page.html" {
			t.Errorf("%q: got %+v, want the link in layouts/page.html", program, response)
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
