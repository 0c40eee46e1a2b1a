package inspect

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site/sitetest"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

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

func TestHugoOnPathIsSparedAfterAnEditOfPagesThatRender(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a shell script")
	}
	// It stands for the extended edition: it builds the site, whose layout needs LibSass under any other.
	bin := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\ntouch '%s/ran'\nHUGO_PARAMS_PLAIN=true exec '%s' \"$@\"\n", bin, sitetest.OwnHugo(t))
	if err := os.WriteFile(filepath.Join(bin, "hugo"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	const layout = `{{ if not site.Params.plain }}{{ (resources.FromString "a.scss" "a{}" | css.Sass).Content }}{{ end }}`
	options := siteWithADeadLink(t)
	options.Trusted = true
	put(t, options.Root, map[string]string{"layouts/all.html": layout + "{{ .Content }}", "content/b.md": ""})
	session := NewSession(options, true)
	defer session.Close()

	for n, step := range []struct {
		file, content, want string
		isVerdict, runsHugo bool
	}{
		{file: "content/a.md", content: "Sound."},
		{file: "content/a.md", content: "[x](/typo/)", want: "/typo/"},
		{file: "content/a.md", content: "Text {{< typo >}}", want: "typo", runsHugo: true},
		{file: "content/a.md", content: "Mended."},
		{file: "content/b.md", content: "[x](/a/)"},
		{file: "layouts/all.html", content: layout + "{{ site.IsServer }}", want: "IsServer", runsHugo: true},
		{file: "layouts/all.html", content: layout + "{{ .Content }}", runsHugo: true},
		{file: "content/a.md", content: "Quick again."},
		{file: "content/a.md", content: "Done.", isVerdict: true, runsHugo: true},
	} {
		before, _ := os.ReadFile(filepath.Join(options.Root, step.file))
		put(t, options.Root, map[string]string{step.file: step.content})
		var said []string
		for _, question := range []wire.Question{wire.AskBuild, wire.AskLinks} {
			response := session.Answer(t.Context(), wire.Request{
				Question: question, Run: fmt.Sprint(n), Now: time.Now(), AfterEdit: !step.isVerdict,
				Change: []wire.Changed{{Path: step.file, Kind: checks.Modified, Before: before}},
			})
			if response.Failure != nil {
				said = append(said, response.Failure.Reason)
			}
			for _, finding := range response.Findings {
				said = append(said, finding.Message)
			}
			said = slices.Concat(said, response.Incomplete)
		}
		ran := os.Remove(filepath.Join(bin, "ran")) == nil
		if got := strings.Join(said, "\n"); ran != step.runsHugo || (got == "") != (step.want == "") ||
			!strings.Contains(got, step.want) {
			t.Errorf("step %d: hugo ran: %v; got %q, want %q", n, ran, got, step.want)
		}
	}
}
