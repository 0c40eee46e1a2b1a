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
