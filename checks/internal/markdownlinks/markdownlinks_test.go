package markdownlinks_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/internal/markdownlinks"
	"github.com/gatepost/gatepost/internal/testutil/gittest"
)

var check = &checks.Check{Name: "links", Run: func(ctx context.Context, pass *checks.Pass) error {
	return markdownlinks.Report(ctx, pass, []string{"/built/**"}, func(name string) bool { return name == "hugo.md" })
}}

func TestSites(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(name), func(t *testing.T) { checktest.RunText(t, check, string(content)) })
		t.Run(filepath.Base(name)+" with a BOM and CRLF", func(t *testing.T) {
			saved := strings.ReplaceAll(strings.ReplaceAll(string(content), "\n", "\r\n"), " --\r\n", " --\n\uFEFF")
			checktest.RunText(t, check, strings.ReplaceAll(saved, "\uFEFF-- ", "-- "))
		})
	}
}

func TestLiquidThatMakesNoAnchorHidesNoDeadOne(t *testing.T) {
	checktest.RunText(t, check, `-- _config.yml --
description: A theme
-- assets/images/a.png --
-- docs/a.md --
---
title: A
---
{% raw %}{% include head.html %}{% endraw %}
{% for name in site.names %}<b>{{ name }}</b>{% endfor %}

[a](#absent) ![a](../../assets/images/b.png) <!-- want "#absent" "b.png" -->
-- docs/b.md --
---
title: B
---
{% for name in site.names %}
## {{ name }}
{% endfor %}

[a](#made)
`)
}

func TestRedirectsThatAProgramMakesExcuseOnlyAPagesName(t *testing.T) {
	checktest.RunText(t, check, `-- docusaurus.config.js --
createRedirects: (path) => ["/old" + path]
-- docs/a.md --
[a](/old/a) [a](/old/b) ![a](img/a.png) <!-- want warning "/old/a" "/old/b" "a.png" -->
`)
}

func TestABlankInATemplateIsAWarning(t *testing.T) {
	checktest.RunText(t, check, `-- skills/templates/plan.md --
[a](url) <!-- want warning "url" -->
-- adr-template.md --
[a](0001.md) <!-- want warning "0001.md" -->
-- templates.md --
[a](url) <!-- want "url" -->
`)
}

func TestWhatIsLeftToOthers(t *testing.T) {
	result := checktest.RunText(t, check, "-- a.md --\n[a](built/index.html)\n-- hugo.md --\n[a](absent.md)\n")
	if !slices.Equal(result.Examined, []string{"a.md"}) {
		t.Errorf("examined %q", result.Examined)
	}
}

// unchanged gives a file the same content before and after a change.
func unchanged(name, content string) string {
	return "-- " + name + " --\n" + content + "-- before/" + name + " --\n" + content
}

func TestARenameReportsTheLinksThatItBreaksWithTheirFixes(t *testing.T) {
	const guide = "# Part\n![a](logo.png) <!-- want `write ../docs/logo.png` -->\n"
	result := checktest.RunChange(t, check,
		"-- before/docs/guide.md --\n# Part\n![a](logo.png)\n-- how to/guide.md --\n"+guide+
			"-- before/gone.png --\npng\n"+unchanged("docs/logo.png", "")+unchanged("README.md", `
[a](./docs/guide.md#part "Title") <!-- want "docs/guide.md was renamed to how to/guide.md" -->
![a](gone.png) <!-- want "gone.png was deleted" -->
[an older fault](absent.md)
`))
	var fixed []string
	for _, finding := range result.Findings {
		if finding.Fix == nil {
			continue
		}
		edit := finding.Fix.Edits[0]
		content, _ := os.ReadFile(filepath.Join(result.Root, edit.File))
		fixed = append(fixed, strings.Split(string(content[:edit.Start])+edit.Text+string(content[edit.End:]), "\n")[1])
	}
	slices.Sort(fixed)
	if diff := cmp.Diff([]string{"![a](../docs/logo.png)", `[a](./how%20to/guide.md#part "Title")`},
		fixed); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestARenameMendsJekyllsLinkTag(t *testing.T) {
	result := checktest.RunChange(t, check, "-- before/a.md --\n# Part\n-- docs/b.md --\n# Part\n"+
		unchanged("_config.yml", "title: T\n")+
		unchanged("docs/c.md", "[a]({% link a.md %}#part) <!-- want `renamed` -->\n"))
	want := checks.Edit{
		File:  "docs/c.md",
		Start: len("[a]("),
		End:   len("[a]({% link a.md %}"),
		Text:  "{% link docs/b.md %}",
	}
	fix := result.Findings[0].Fix
	if fix == nil {
		t.Fatal("there is no fix")
	}
	if want.Hash = fix.Edits[0].Hash; fix.Edits[0] != want {
		t.Errorf("the edit is %+v, want %+v", fix.Edits[0], want)
	}
}

func TestARewordedHeadingReportsTheLinksToIt(t *testing.T) {
	checktest.RunChange(t, check, "-- before/a.md --\n# Install\n-- a.md --\n# Getting started\n"+
		unchanged("b.md",
			"[a](a.md#install) [old](a.md#never) <!-- want `#install.*did you mean #getting-started` -->\n"))
}

func TestANewPermalinkReportsTheLinksToTheOldOne(t *testing.T) {
	checktest.RunChange(t, check, "-- before/a.md --\n---\npermalink: /a/\n---\n-- a.md --\n---\npermalink: /b/\n---\n"+
		unchanged("_config.yml", "title: T\n")+unchanged("c.md",
		"---\ntitle: C\n---\n[a](/a/) <!-- want `no page at /a` -->\n"))
}

func TestATargetThatGitDoesNotKeepIsDead(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("kept.log", "")
	repo.Write(".gitignore", "build\n*.log\n", "build/a.md", "[b](b.png)", "build/b.png", "", "new.png", "",
		"README.md", "[a](build/a.md) [b](kept.log) [c](new.png) [d](empty/)")
	if err := os.Mkdir(repo.Path("empty"), 0o700); err != nil {
		t.Fatal(err)
	}
	pass := &checks.Pass{
		Tree: &checks.Tree{Env: checks.Env{Root: repo.Dir}}, Check: check, Files: []string{"README.md", "build/a.md"},
	}
	if err := check.Run(t.Context(), pass); err != nil {
		t.Fatal(err)
	}
	var dead []string
	for _, finding := range pass.Outcome().Findings {
		dead = append(dead, finding.Key)
	}
	if diff := cmp.Diff([]string{"build/a.md", "empty/"}, dead); diff != "" {
		t.Error(diff)
	}
}
