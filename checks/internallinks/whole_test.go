package internallinks_test

import (
	"runtime"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/internallinks"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

// TestChangeIsJudgedOnTheWholeSite adds content/new.md, whose fault shows only when other pages are rendered.
func TestChangeIsJudgedOnTheWholeSite(t *testing.T) {
	change := checktest.Change(&checks.Change{Files: []checks.ChangedFile{{Path: "content/new.md", Kind: checks.Added}}})
	for name, files := range map[string]string{
		"a cover on the home page": `-- layouts/home.html --
{{ range site.RegularPages }}<img src="{{ .Params.cover }}">{{ end }}
-- content/new.md --
---
cover: /nope.png # want "/nope.png"
---
`,
		"a layout that prints nothing": `-- layouts/blank.html --
{{ if false }}x{{ end -}}
-- layouts/list.html --
List.
-- content/blank.md --
---
layout: blank
---
-- content/new.md --
[x](/blank/) <!-- want "prints nothing" -->
`,
		"a pager": `-- layouts/list.html --
{{ range .Paginator.Pages }}{{ end }}List.
-- content/new.md --
[x](/page/2/) <!-- want "/page/2/" -->
`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checktest.RunText(t, internallinks.Check, sitetest.Base+files, change, checktest.Match("content/new.md"))
		})
	}
}

func TestLinksAreJudgedBesideABrokenPage(t *testing.T) {
	for _, broken := range []string{"Text.\n{{< unknown >}}\n", "Text.\n{{< fails >}}\n", "---\ntitle: a: b\n---\n"} {
		checktest.RunText(t, internallinks.Check, sitetest.Base+`-- layouts/_shortcodes/fails.html --
{{ div 1 0 }}
-- content/a.md --
[x](/broken/#part)
[x](/nope/) <!-- want "/nope/" -->
-- content/broken.md --
`+broken, content, checktest.WantSkip("does not build"))
	}
}

func TestNameThatIsNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse such names")
	}
	checktest.RunText(t, internallinks.Check, sitetest.Base+"-- layouts/list.html --\nList.\n-- content/caf\xe9.md --\n[x](/nope/) <!-- want `/nope/` -->\n", content)
}
