package site_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

// project writes a txtar archive to a new folder, and returns its environment
// and its Markdown files.
func project(t *testing.T, archive string) (checks.Env, []string) {
	t.Helper()
	env := checks.Env{Root: t.TempDir(), CacheDir: t.TempDir(), Now: time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC)}
	var pages []string
	for _, file := range txtar.Parse([]byte(archive)).Files {
		write(t, filepath.Join(env.Root, file.Name), string(file.Data))
		if strings.HasSuffix(file.Name, ".md") {
			pages = append(pages, file.Name)
		}
	}
	slices.Sort(pages)
	return env, pages
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func newPass(t *testing.T, env checks.Env, files []string) *checks.Pass {
	t.Helper()
	pass := &checks.Pass{Tree: &checks.Tree{Env: env}, Check: &checks.Check{}, Files: files}
	t.Cleanup(func() { _ = pass.Close() })
	return pass
}

func TestDetect(t *testing.T) {
	for archive, want := range map[string]string{
		"-- hugo.yaml --":                                                  ".",
		"-- config/_default/params.toml --":                                ".",
		"-- config.toml --\nbaseURL='/'\n-- content/a.md --":               ".",
		"-- config.yml --\nbaseurl: /\n-- layouts/a.html --":               ".",
		"-- config.toml --\n-- content/a --\n-- layouts/a --":              ".",
		"-- go.mod --\n-- docs/hugo.toml --":                               "docs",
		"-- apps/web/hugo.toml --":                                         "apps/web",
		"-- config.json --\n{}\n-- content/a.md --":                        "",
		"-- config.toml --\nbase_url='/'\n-- content/a --\n-- themes/a --": "",
		"-- node_modules/x/hugo.toml --\n-- testdata/hugo.toml --":         "",
		"-- tasks/hugo.yaml --\n- name: Deploy":                            "",
		"-- web/hugo.yaml --\nbaseURL: /":                                  "web",
		"-- web/hugo.yaml --\n-- web/content/a.md --":                      "web",
		"-- theme.toml --\n-- hugo.toml --":                                "",
	} {
		env, _ := project(t, archive)
		if dir, ok := site.Detect(env.Root, site.Config{}); dir != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", archive, dir, ok, want)
		}
	}
}

func TestFolders(t *testing.T) {
	env, _ := project(t, `-- web/hugo.toml --
staticDir = ["files"]
[[module.mounts]]
source = "../docs"
target = "content/docs"
[params]
source = "src"
-- web/config/_default/languages.yaml --
fr: {contentDir: pages/fr}
`)
	folders := site.ReadFolders(env.Root, "web")
	if diff := cmp.Diff([]string{"docs", "web/pages/fr"}, folders.Content); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[string]bool{
		"docs/a.md": true, "web/files/a.png": true, "web/layouts/a.html": true, "web/hugo.toml": true,
		"web/README.md": false, "web/public/a.html": false, "web/src/a.go": false, "layouts/a.html": false,
	} {
		if got := folders.Holds(name); got != want {
			t.Errorf("Holds(%q) = %v", name, got)
		}
	}
}

func TestLoadResolvesEveryPageDespiteBrokenOnes(t *testing.T) {
	env, files := project(t, sitetest.Base+`-- hugo.toml --
timeZone = "America/New_York"
ignoreFiles = ["ignored"]
[frontmatter]
date = [":filename", ":default"]
-- content/2026-03-09-named.md --
-- content/broken.md --
---
title: Go: a tour
---
-- content/bundle/index.md --
-- content/bundle/part.md --
-- content/expired.md --
---
expiryDate: 2020-01-01
---
-- content/far.md --
---
date: 1767312000000
---
-- content/headless/index.md --
---
headless: true
---
-- content/ignored.md --
-- content/shortcode.md --
---
date: 2027-02-01
---
{{< unknown >}}
-- content/unlisted.md --
---
build: {list: never}
---
-- content/wip/_index.md --
---
cascade: {draft: true}
---
-- content/wip/child.md --
`)
	loaded, err := site.Load(t.Context(), newPass(t, env, files))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, name := range files {
		if page := loaded.Page(name); page != nil {
			got = append(got, strings.TrimSuffix(fmt.Sprint(name, " ", page.State, " ", page.URL, " ", page.Date.Format(time.RFC3339)), " 0001-01-01T00:00:00Z"))
		}
	}
	want := []string{
		"content/2026-03-09-named.md published /named/ 2026-03-09T00:00:00-04:00",
		"content/bundle/index.md published /bundle/",
		"content/bundle/part.md resource ",
		"content/expired.md expired /expired/",
		"content/far.md future /far/",
		"content/headless/index.md unrendered ",
		"content/ignored.md ignored ",
		"content/shortcode.md future /shortcode/ 2027-02-01T00:00:00-05:00",
		"content/unlisted.md published /unlisted/",
		"content/wip/_index.md draft /wip/",
		"content/wip/child.md draft /wip/child/",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLoadKnowsTheSettingsOfASiteWhoseThemeIsMissing(t *testing.T) {
	env, files := project(t, "-- hugo.toml --\ntheme = 'x'\ntimeZone = 'Europe/Oslo'\n-- content/a.md --\n")
	loaded, err := site.Load(t.Context(), newPass(t, env, files))
	if err != nil {
		t.Fatal(err)
	}
	if settings, isContent := loaded.SettingsOf(files[0]); !isContent || settings.TimeZone != "Europe/Oslo" {
		t.Errorf("got %+v", settings)
	}
}

func TestExternalLinks(t *testing.T) {
	env, files := project(t, sitetest.Base+`-- layouts/page.html --
<a href="https://layout.example/edit/{{ .File.Path }}">x</a>{{ .Content }}
-- layouts/_shortcodes/issue.html --
<a href="https://tracker.example/issues/{{ .Get 0 }}">x</a>
-- content/a.md --
[x](https://one.example/a?b=1&c=2) [own](https://site.example/a/) [self](a.md)
Bare https://two.example/ and {{< issue 1234 >}}, but not `+"`https://code.example/`"+`.
-- content/draft.md --
---
draft: true
---
![x](//three.example/i.png)
`)
	got, err := site.ExternalLinks(t.Context(), newPass(t, env, files))
	want := []site.Link{
		{URL: "https://one.example/a?b=1&c=2", File: "content/a.md", Line: 1, Column: 5},
		{URL: "https://two.example/", File: "content/a.md", Line: 2, Column: 6},
		{URL: "https://tracker.example/issues/1234", File: "content/a.md", Line: 2, Column: 41},
		{URL: "https://three.example/i.png", File: "content/draft.md", Line: 4, Column: 6},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestMissingProgramIsAnError(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	env, files := project(t, sitetest.Base)
	pass := newPass(t, env, files)
	if err := site.Explain(pass, site.ReportBuild(t.Context(), pass)); err == nil || !strings.Contains(err.Error(), "gatepost-hugo") {
		t.Errorf("got %v", err)
	}
}

// endless is a site that takes far longer to build than any test.
const endless = sitetest.Base + "-- layouts/home.html --\n{{ range 100000 }}{{ range 100000 }}{{ range 100000 }}{{ end }}{{ end }}{{ end }}\n"

func TestBuildEndsWithItsContext(t *testing.T) {
	env, files := project(t, endless)
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if err := site.ReportBuild(ctx, newPass(t, env, files)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestSymlinkedProject(t *testing.T) {
	env, files := project(t, sitetest.Base+"-- content/a.md --\n[x](/nope/)\n")
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(env.Root, link); err != nil {
		t.Skip(err)
	}
	env.Root = link
	if got := brokenLinks(t, env, files); !slices.Equal(got, []string{"content/a.md /nope/"}) {
		t.Errorf("got %q", got)
	}
}

// brokenLinks runs the link check, and returns each finding's file and key.
func brokenLinks(t *testing.T, env checks.Env, files []string) (found []string) {
	t.Helper()
	pass := newPass(t, env, files)
	if err := errors.Join(site.ReportLinks(t.Context(), pass, nil), pass.Close()); err != nil {
		t.Fatal(err)
	}
	for _, finding := range pass.Outcome().Findings {
		found = append(found, finding.File+" "+finding.Key)
	}
	return found
}

func TestRender(t *testing.T) {
	env, files := project(t, sitetest.Base+"-- content/a.md --\n## Part\n[x](../b/#top) [y](https://other.example/)\n")
	pages, err := site.Render(t.Context(), newPass(t, env, files))
	if err != nil || len(pages) != 1 || !strings.Contains(string(pages[0].HTML), `<h2 id="part">`) {
		t.Fatalf("got %+v, %v", pages, err)
	}
	pages[0].HTML = nil
	want := site.Rendered{URL: "/a/", File: "content/a.md", IDs: []string{"main", "part"}, Links: []site.RenderedLink{
		{URL: "../b/#top", Path: "/b/", Fragment: "top"}, {URL: "https://other.example/", External: true},
	}}
	if diff := cmp.Diff(want, pages[0]); diff != "" {
		t.Error(diff)
	}
	if pages, err = site.Render(t.Context(), newPass(t, env, nil)); err != nil || pages[0].URL != "/a/" || len(pages) != 4 {
		t.Errorf("the whole site has the pages %+v, %v", pages, err)
	}
}
