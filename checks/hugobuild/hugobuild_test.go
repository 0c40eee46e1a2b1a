package hugobuild_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/hugobuild"
	"github.com/gatepost/gatepost/checks/site/sitetest"
	"github.com/gatepost/gatepost/internal/hugo/build"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

func run(t *testing.T, files string, options ...checktest.Option) checktest.Result {
	t.Helper()
	return checktest.RunText(t, hugobuild.Check, sitetest.Base+files, append(options, checktest.Match("content/**"))...)
}

var (
	doesNotBuild = checktest.WantSkip("does not build")
	untrusted    = checktest.Env(func(env *checks.Env) { env.Trusted = false })
	offline      = checktest.Env(func(env *checks.Env) { env.Offline = true })
)

func TestFaults(t *testing.T) {
	// After these, Hugo still renders every published page.
	onlyLogged := []string{"a template's own complaint", "refs", "a scheduled page", "a date that Hugo gives no line for", "a removed key"}
	for name, files := range map[string]string{
		"every file whose front matter does not parse": `-- content/a.md --
---
date: 2026-01-02
title: Go: a tour # want "."
---
-- content/draft.md --
+++
draft = true
title = # want "."
+++
-- content/json.md --
{
"title": "x",
"date" 1 // want "."
}
`,
		"every file with an unknown shortcode": `-- content/a.md --
Text.

{{< one >}} <!-- want "\"one\" not found" -->
-- content/b.md --
Text.
{{< two >}} <!-- want "\"two\" not found" -->
`,
		"a date that Hugo gives no line for": `-- content/a.md --
---
title: x
date: 2026/01/02 # want "not a parsable date"
---
`,
		"a field that breaks a layout": `-- layouts/page.html --
{{ range .Params.topics }}{{ . }}{{ end }}
-- content/a.md --
---
title: x
topics: a, b # want "iterate over a, b.*layouts/page.html:1:"
---
`,
		"a layout that breaks every page": `-- layouts/page.html --
Text.
{{ partial "bad.html" . }}
-- layouts/_partials/bad.html --
Text.
{{ div 1 0 }} <!-- want "divide.*while rendering content/[ab].md" -->
-- content/a.md --
-- content/b.md --
`,
		"a layout that does not parse": `-- layouts/page.html --
Text.
{{ if }} <!-- want "missing value for if" -->
`,
		"a shortcode that fails": `-- layouts/_shortcodes/half.html --
{{ div 1 (int (.Get 0)) }}
-- content/a.md --
Text.
{{< half 1 >}}
{{< half 0 >}} <!-- want "divide.*layouts/_shortcodes/half.html:1" -->
`,
		"a template's own complaint": `-- layouts/page.html --
{{ if not .Description }}{{ errorf "%s has no description" .File.Path }}{{ end }}
-- content/a.md --
Text. <!-- want "has no description" -->
`,
		"configuration that does not parse": `-- hugo.toml --
title = "x"
baseURL = # want "."
`,
		"data that does not parse": `-- layouts/home.html --
{{ hugo.Data.d }}
-- data/d.toml --
a = 1
b = # want "."
`,
		"refs": `-- content/a.md --
Text.
{{< ref "nope" >}} <!-- want "\"nope\".*not found" -->
{{< ref "draft" >}} <!-- want "\"draft\".*not found" -->
{{< ref "twin" >}} <!-- want "ambiguous" -->
-- content/draft.md --
---
draft: true
---
-- content/x/twin.md --
-- content/y/twin.md --
`,
		"a scheduled page": `-- content/a.md --
---
date: 2027-02-01
---
{{< ref "nope" >}} <!-- want "not found" -->
-- content/expired.md --
---
expiryDate: 2020-01-01
---
{{< ref "nope" >}}
`,
		"an image that is none": `-- layouts/page.html --
{{ range .Resources }}{{ (.Resize "10x").RelPermalink }}{{ end }}
-- content/a/index.md --
-- content/a/photo.png --
Text. # want "unknown format.*content/a/index.md"
`,
		"a removed key": `-- content/a.md --
---
title: x
_build: {list: never} # want "Hugo 0\\.\\d+.* no longer accepts.*_build"
---
`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ending := doesNotBuild
			if slices.Contains(onlyLogged, name) {
				ending = checktest.Options("")
			}
			if result := run(t, files, ending); !result.Blocked && len(result.Incomplete) == 0 {
				t.Error("a failed build is complete, so it would pass if its faults were old")
			}
		})
	}
}

func TestOnlyFrontMatterFaultsAreKeyedAsSuch(t *testing.T) {
	result := run(t, `-- content/a.md --
---
title: Go: a tour # want "."
---
-- content/b.md --
---
date: 2026/01/02 # want "."
---
-- content/c.md --
---
title: x
---
{{< nope >}} <!-- want "." -->
`, doesNotBuild)
	for _, finding := range result.Findings {
		if got, want := strings.HasPrefix(finding.Key, "front-matter"), finding.File != "content/c.md"; got != want {
			t.Errorf("%s has the key %q", finding.File, finding.Key)
		}
	}
}

func pipeline(step string) string {
	return fmt.Sprintf("-- assets/a.scss --\np {}\n-- content/a.md --\n-- layouts/page.html --\n{{ (resources.Get \"a.scss\" | %s).RelPermalink }}\n", step)
}

func TestWhatTheMachineLacksIsAnError(t *testing.T) {
	bin, _, _ := strings.Cut(os.Getenv("PATH"), string(os.PathListSeparator))
	t.Setenv("PATH", bin)
	for want, files := range map[string]string{
		"needs PostCSS; .*npm install":                             pipeline("css.PostCSS"),
		"needs Tailwind CSS":                                       "-- hugo.toml --\n[security.exec]\nallow = ['tailwindcss', 'node']\n" + pipeline("css.TailwindCSS"),
		"needs \"tailwindcss\", which this Hugo's security policy": pipeline("css.TailwindCSS"),
		"needs Dart Sass":                                          pipeline(`css.Sass (dict "transpiler" "dartsass")`),
		"needs LibSass.*hugo.binary":                               pipeline("css.Sass"),
		"(?i)needs .*asciidoctor":                                  "-- hugo.toml --\n[security.exec]\nallow = ['asciidoctor']\n-- content/a.adoc --\n---\ntitle: x\n---\nText.\n",
		`needs the theme or module "x"`:                            "-- hugo.toml --\ntheme = 'x'\n",
		"needs the program go":                                     "-- go.mod --\nmodule x\n-- hugo.toml --\ntheme = 'modules.example/x'\n",
		"needs (its git history|the program git)":                  "-- hugo.toml --\nenableGitInfo = true\n-- content/a.md --\n",
		"needs another version of Hugo .*9.0":                      "-- hugo.toml --\n[module.hugoVersion] # want warning `not compatible`\nmin = '9.0.0'\n-- layouts/home.html --\n{{ novel }} <!-- want warning `judged without this part` -->\n",
		"needs another version of Hugo; .*deprecated":              "-- hugo.toml --\nminifyOutput = true\n",
		"needs another version of Hugo":                            "-- layouts/home.html --\n{{ getJSON \"x\" }}\n",
	} {
		t.Run(want, func(t *testing.T) { run(t, files, checktest.WantError("cannot be built here: it "+want)) })
	}
}

func TestGitInfoOutsideARepository(t *testing.T) {
	run(t, "-- hugo.toml --\nenableGitInfo = true\n-- content/a.md --\n", checktest.WantError("needs (its git history|the program git)"))
}

func TestEmptyThemeFolderIsNotBlamedOnAPage(t *testing.T) {
	makeTheme := checktest.Env(func(env *checks.Env) {
		if err := os.MkdirAll(filepath.Join(env.Root, "themes", "x"), 0o755); err != nil {
			t.Fatal(err)
		}
	})
	run(t, "-- hugo.toml --\ntheme = 'x'\n-- content/a.md --\nText.\n{{< from-theme >}}\n", makeTheme, checktest.WantError("folder is empty.*git submodule"))
}

func TestThemeMayImportAnEmptyFolder(t *testing.T) {
	makeFolder := onDisk(t, func(root string) error { return os.MkdirAll(filepath.Join(root, "themes", "empty"), 0o755) })
	run(t, "-- hugo.toml --\ntheme = 'x'\n-- themes/x/hugo.toml --\ntheme = 'empty'\n", makeFolder)
}

func TestTreeIsUnchanged(t *testing.T) {
	files := `-- hugo.toml --
publishDir = "out"
cacheDir = "cache"
[caches.assets]
dir = ":resourceDir/elsewhere"
[build.buildStats]
enable = true
[[module.mounts]]
source = "assets"
target = "assets"
[[module.mounts]]
source = "hugo_stats.json"
target = "assets/stats.json"
-- layouts/home.html --
{{ (resources.Get "a.js" | js.Build).RelPermalink }}
{{ ((resources.FromString "a.gif" (base64Decode "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==")).Resize "2x").RelPermalink }}
-- assets/a.js --
import "b.js"
-- assets/b.js --
-- content/a.md --
`
	var want []string
	for _, file := range txtar.Parse([]byte(sitetest.Base + files)).Files {
		for name := file.Name; name != "."; name = filepath.ToSlash(filepath.Dir(name)) {
			want = append(want, name)
		}
	}
	for _, binary := range []string{"", sitetest.OwnHugo(t)} {
		result := run(t, files, sitetest.Binary(binary))
		err := fs.WalkDir(os.DirFS(result.Root), ".", func(name string, _ fs.DirEntry, err error) error {
			if name != "." && !slices.Contains(want, name) {
				t.Errorf("%s was left in the project by hugo %q", name, binary)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestRemoteResources(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "text")
	}))
	defer server.Close()
	t.Setenv("HUGO_CACHEDIR", t.TempDir())
	files := fmt.Sprintf("-- hugo.toml --\n[security.http]\nurls = ['.*']\n-- layouts/home.html --\n{{ (resources.GetRemote %q).Content }}\n", server.URL+"/a.txt")

	run(t, files, untrusted, checktest.WantSkip("held back.*gatepost trust"))
	run(t, files, offline, checktest.WantSkip("needs the network"))
	if n := requests.Load(); n != 0 {
		t.Fatalf("%d requests were made untrusted or offline", n)
	}
	if run(t, files); requests.Load() != 1 {
		t.Errorf("%d requests were made online, want 1", requests.Load())
	}
}

func TestContentAdapterThatNeedsTheNetwork(t *testing.T) {
	run(t, `-- hugo.toml --
[security.http]
urls = ['.*']
-- content/news/_content.gotmpl --
{{ resources.GetRemote "http://127.0.0.1:1/news.json" }}
-- content/a.md --
---
date: soon # want "not a parsable date"
---
`, offline, checktest.WantSkip("needs the network"))
}

// script is a program that records that it ran.
const script = "#!/bin/sh\necho \"$0 $*\" >>\"$(dirname \"$0\")/ran\"\n"

func TestUntrustedSiteStartsNoProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	bin := t.TempDir()
	for _, name := range []string{"git", "go", "postcss", "node", "pandoc", "hugo"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	const allowAll = "[security.exec]\nallow = ['.*']\n"
	heldBack := checktest.WantSkip("gatepost trust")

	run(t, "-- hugo.toml --\n"+allowAll+pipeline("css.PostCSS"), untrusted, heldBack)
	run(t, "-- hugo.toml --\n"+allowAll+"-- content/a.pdc --\n---\ntitle: x\n---\nText.\n", untrusted, heldBack)
	run(t, "-- go.mod --\nmodule x\n-- hugo.toml --\ntheme = 'modules.example/x'\n"+allowAll, untrusted, heldBack)
	run(t, pipeline("css.Sass"), untrusted, heldBack)
	run(t, "", untrusted, heldBack, sitetest.Binary("hugo"))
	if result := run(t, "-- hugo.toml --\nenableGitInfo = true\n"+allowAll+"-- content/a.md --\n", untrusted); len(result.Incomplete) == 0 {
		t.Error("a build without its git history is complete")
	}
	if ran, err := os.ReadFile(filepath.Join(bin, "ran")); err == nil {
		t.Errorf("programs were started:\n%s", ran)
	}
}

func TestOwnHugo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a shell script")
	}
	run(t, "", sitetest.Binary("no-such-hugo"), checktest.WantError(`"no-such-hugo", was not found`))
	run(t, `-- tools/hugo --
#!/bin/sh
case $1 in
version) echo 'hugo v0.150.0+extended linux/amd64' ;;
list) printf 'path,permalink\ncontent/a.md,https://site.example/a/\n' ;;
*) echo 'ERROR deprecated: lang in front matter was deprecated in Hugo v0.144.0 and subsequently removed.
Error: error building site: logged 1 error(s)' >&2; exit 1 ;;
esac
-- content/a.md --
---
lang: en # want "Hugo 0.150.0 no longer accepts"
---
`, sitetest.Binary("tools/hugo"))
}

func TestHugoOnPathBuildsWhatTheEmbeddedOneCannot(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a shell script")
	}
	// This Hugo stands for an older one, which accepts a setting that the embedded one does not.
	bin := t.TempDir()
	older := "#!/bin/sh\nexec '" + sitetest.OwnHugo(t) + "' \"$@\" --config older.toml\n"
	if err := os.WriteFile(filepath.Join(bin, "hugo"), []byte(older), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+bin)
	run(t, "-- hugo.toml --\nminifyOutput = true\n-- older.toml --\n-- content/b.md --\nText.\n{{< ref \"nope\" >}} <!-- want \"not found\" -->\n")
}

func TestUntrustedSiteChoosesNoFolder(t *testing.T) {
	outside := t.TempDir()
	run(t, fmt.Sprintf(`-- hugo.toml --
cacheDir = '%[1]s/cache'
resourceDir = '%[1]s/resources'
publishDir = '%[1]s/public'
[caches.misc]
dir = '%[1]s/misc'
[caches.modules]
dir = '%[1]s/modules'
-- layouts/home.html --
{{ transform.ToMath "x" }}
{{ ((resources.FromString "a.gif" (base64Decode "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==")).Resize "2x").RelPermalink }}
`, outside), untrusted)
	if entries, err := os.ReadDir(outside); err != nil || len(entries) > 0 {
		t.Errorf("wrote %v where the configuration says (%v)", entries, err)
	}
}

func TestFrontMatterThatWouldExpandForEver(t *testing.T) {
	var page strings.Builder
	page.WriteString("-- content/a.md --\n---\nk0: &k0 {a: 1} # want \"limit\"\n")
	for i := 1; i < 30; i++ {
		fmt.Fprintf(&page, "k%d: &k%[1]d {<<: [*k%d, *k%[2]d, *k%[2]d]}\n", i, i-1)
	}
	run(t, page.String()+"---\n", doesNotBuild)
}

func TestMarkdownThatWouldNestForEver(t *testing.T) {
	run(t, "-- content/a.md --\nText. <!-- want \"limit\" -->\n\n"+strings.Repeat(">", 50000)+"\n", doesNotBuild)
}

func TestExampleSiteOfATheme(t *testing.T) {
	const theme = `-- tidy/theme.toml --
-- tidy/layouts/_shortcodes/hello.html --
-- tidy/layouts/all.html --
{{ .Content }}
-- tidy/exampleSite/hugo.toml --
theme = "tidy"
-- tidy/exampleSite/content/a.md --
Text {{< hello >}}.
`
	sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
		t.Helper()
		for _, checkout := range []string{"tidy/", "worktree/"} {
			checktest.RunText(t, hugobuild.Check, strings.ReplaceAll(theme, "tidy/", checkout),
				checktest.Match("**/*.md"), hugo)
		}
	})
}

func TestModuleIsResolvedWithoutEditingGoMod(t *testing.T) {
	const goMod = "module site.example/site\n\nreplace modules.example/theme => ./local\n"
	if runtime.GOOS == "windows" {
		t.Skip("go runs as it is there")
	}
	for _, binary := range []string{"", sitetest.OwnHugo(t)} {
		result := run(t, "-- go.mod --\n"+goMod+`-- hugo.toml --
[[module.imports]]
path = "modules.example/theme"
-- local/go.mod --
module modules.example/theme
-- local/layouts/_shortcodes/hello.html --
-- content/a.md --
Text {{< hello >}}.
`, offline, sitetest.Binary(binary))
		if after, err := os.ReadFile(filepath.Join(result.Root, "go.mod")); err != nil || string(after) != goMod {
			t.Errorf("go.mod is now %q (%v)", after, err)
		}
	}
}

func TestNodeThatIsTooOldIsNotBlamedOnTheSite(t *testing.T) {
	problem := build.Problem{Text: `TAILWINDCSS: failed to transform "/a.css": /usr/bin/node: bad option: --permission`}
	if need, _ := problem.Need(build.Spec{}); need.What != "a newer Node.js" || !need.HasStandIn {
		t.Errorf("got %+v", need)
	}
}

// Rendering it again for the feeds would take as long once more.
func TestContentIsRenderedOnceForAllFormats(t *testing.T) {
	run(t, `-- layouts/_shortcodes/once.html --
{{ if .Page.Store.Get "rendered" }}{{ errorf "rendered again" }}{{ end }}{{ .Page.Store.Set "rendered" true }}
-- content/posts/a.md --
Text. {{< once >}}
`)
}
