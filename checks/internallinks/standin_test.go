package internallinks_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/internallinks"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestLinksAreJudgedDespiteARemovedCache(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- hugo.toml --
[caches.getjson]
maxAge = "24h"
-- content/a.md --
[x](/nope/) <!-- want "/nope/" -->
`, content)
}

func TestLinksAreJudgedWhereTheSiteCannotBeBuilt(t *testing.T) {
	bin, _, _ := strings.Cut(os.Getenv("PATH"), string(os.PathListSeparator))
	t.Setenv("PATH", bin)
	const sheet = `<link rel="stylesheet" href="{{ (resources.Get "a.scss" | § | minify | fingerprint).RelPermalink }}">`
	layouts := []string{
		`{{ (js.Build (dict "minify" true) (resources.Get "a.js")).RelPermalink }}`,
		`{{ if .Site.IsServer }}x{{ end }}{{ $.Site.Author.name }}{{ site.LastChange }}{{ .Hugo.Version }}{{ .Site.DisqusShortname }}`,
		`{{ partial "partials/opengraph.html" . }}{{ template "_internal/shortcodes/gone.html" . }}`,
		`{{ range getJSON "https://api.example/" }}{{ end }}{{ template "_internal/google_analytics_async.html" . }}`,
	}
	for _, step := range []string{"toCSS", `css.Sass (dict "transpiler" "dartsass")`, "resources.ToCSS | resources.PostCSS", "css.TailwindCSS"} {
		layouts = append(layouts, strings.Replace(sheet, "§", step, 1))
	}
	for i, layout := range layouts {
		checktest.RunText(t, internallinks.Check, sitetest.Base+`-- assets/a.scss --
-- assets/a.js --
import "absent"
-- layouts/page.html --
`+layout+`{{ .Content }}
-- content/a.md --
[x](/a/) [x](/nope/) <!-- want "/nope/" -->
`, content, checktest.Env(func(env *checks.Env) { env.Trusted, env.Quick = i%3 != 0, i%2 == 0 }))
	}
}

func TestLinksAreJudgedInPagesWrittenAsHTML(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- content/a.html --
<a href="/b/">x</a>
<a href="/nope/">x</a> <!-- want "/nope/" -->
-- content/b.md --
[x](/a/)
`, checktest.Match("content/**"))
}

func TestLinksAreJudgedWithoutTheActionsThatFail(t *testing.T) {
	for i, layout := range []string{
		`{{ .Title }}{{.Render}}`,
		`{{ range $i, $p := .Site.Gone }}{{ $p }}{{ else }}{{ if gone 1 }}x{{ else if .Gone -}} y{{ end }}{{ end }}`,
		"{{ $x := printf `%s`\n  .Gone }}<a href=\"{{ $x }}/a/\">x</a><img src=\"/img/{{ .AlsoGone }}\">",
	} {
		result := checktest.RunText(t, internallinks.Check, sitetest.Base+`-- layouts/page.html --
{{ $_ := getJSON "a.json" }}`+layout+`{{ .Content }}
-- content/a.md --
[x](/a/) [x](/nope/) <!-- want "/nope/" -->
`, content, checktest.Env(func(env *checks.Env) { env.Quick = i%2 == 0 }))
		if result.Incomplete == nil {
			t.Errorf("%s: the check counts as complete", layout)
		}
	}
}

func TestAKindOfFileThatGitIgnoresExcusesNoLink(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- .gitignore --
content/**/index.html
-- content/a.md --
[x](/nope/) <!-- want "/nope/: nothing is published" -->
`, content)
}

func TestLinksAreJudgedDespiteKeysThatThePinnedHugoLetsRepeat(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- .hvm --
v0.139.2
-- content/a.md --
---
slug: first
slug: last
---
[x](/last/) [x](/first/) <!-- want "/first/" -->
`, content)
}

func TestLinksAreJudgedWithoutARemoteResource(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- layouts/_shortcodes/stars.html --
{{ with resources.GetRemote "https://api.example/stars" }}{{ .Content }}{{ end }}
-- content/a.md --
Stars: {{< stars >}}

[x](/nope/) <!-- want "/nope/" -->
`, content, checktest.Env(func(env *checks.Env) { env.Offline = true }))
}
