package internallinks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/internallinks"
)

const themedPages = `-- layouts/page.html --
{{ partial "from-theme.html" . }}<p id="own">{{ .Content }}
-- content/docs/plain.md --
---
title: The title
aliases: [/docs/old/]
tags: [go]
outputs: [html, print]
---
## Heading
-- content/docs/tabs.md --
{{< tabs name="a >}} b"
  >}}
[x](/docs/inner/) <!-- want "/docs/inner/" -->
{{< /tabs >}}
-- content/docs/a.md --
[x](/docs/plain/#heading) [x](/docs/old/) [x](/tags/go/) [x]({{< ref "tabs.md" >}}) [x]({{< base >}}/nope/)
[x](/docs/nope/) <!-- want "/docs/nope/" -->
[x](nope.md) <!-- want "nope.md" -->
[x](/docs/plain/#nope) <!-- want "no such anchor" -->
[x]({{< ref "/docs/gone.md" >}}) <!-- want "REF_NOT_FOUND" -->
[x]({{< ref "/search.md" >}}) <!-- want warning "absent theme" -->
[x](/search/) <!-- want warning "absent theme" -->
[x](plain.md) <!-- want warning "absent theme" -->
[x](/docs/plain/index.md) <!-- want warning "absent theme" -->
[x](/docs/index.json) <!-- want warning "absent theme" -->
![x](/images/logo.png) <!-- want warning "absent theme" -->
[x](/docs/tabs/#first) <!-- want warning "absent theme" -->
[x](/docs/plain/#comments) <!-- want warning "absent theme" -->
[x](#heading) <!-- want warning "absent theme" -->
[x](/docs/plain/#own) <!-- want warning "absent theme" -->
[x](/docs/plain/#the-title) <!-- want warning "absent theme" -->
`

func TestContentIsJudgedWithoutTheTheme(t *testing.T) {
	bin, _, _ := strings.Cut(os.Getenv("PATH"), string(os.PathListSeparator))
	t.Setenv("PATH", bin)
	const outputs = "[outputs]\nsection = ['html', 'print']\n"
	for name, config := range map[string]string{
		"absent":          "theme = 'absent'\n" + outputs,
		"content as data": "theme = 'absent'\n[[module.mounts]]\nsource = 'content'\ntarget = 'data'\nfiles = '**.yaml'\n",
		"submodule":       "theme = 'empty'\n" + outputs,
		"module":          outputs + "[[module.imports]]\npath = 'modules.example/x'\n-- go.mod --\nmodule x\n",
	} {
		t.Run(name, func(t *testing.T) {
			for _, quick := range []bool{false, true} {
				result := checktest.RunText(t, internallinks.Check, "-- hugo.toml --\n"+config+themedPages, content,
					checktest.Env(func(env *checks.Env) {
						env.Quick, env.Trusted = quick, !quick
						if err := os.MkdirAll(filepath.Join(env.Root, "themes", "empty"), 0o755); err != nil {
							t.Fatal(err)
						}
					}))
				if !strings.Contains(strings.Join(result.Incomplete, "\n"), "without the theme") {
					t.Errorf("the reasons for being incomplete are %q", result.Incomplete)
				}
			}
		})
	}
}

func TestNoLinkIsCertainIfAnAbsentModuleMayPlacePages(t *testing.T) {
	for _, config := range []string{
		"[[module.imports]]\npath = 'absent'\n[[module.imports.mounts]]\nsource = 'docs'\ntarget = 'content/docs'\n",
		"theme = 'absent'\n[outputs]\nhome = ['html', 'REDIRECTS']\n",
		"theme = 'absent'\n[permalinks]\n_merge = 'deep'\n",
	} {
		checktest.RunText(t, internallinks.Check, "-- hugo.toml --\n"+config+`-- content/docs/a.md --
[x](/docs/nope/) <!-- want warning "absent theme" -->
`, content)
	}
}
