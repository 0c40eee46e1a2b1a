package hugobuild_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestWarnings(t *testing.T) {
	sitetest.EachHugo(t, func(t *testing.T, hugo checktest.Option) {
		t.Helper()
		run(t, `-- hugo.toml --
title = "x"
baseURL = "http://localhost:1313/" # want warning "baseURL is on localhost"
-- netlify.toml --
[build.environment]
HUGO_VERSION = "0.123.2" # want warning "deployed with Hugo 0.123.2, but was judged by Hugo 0\\.1"
-- layouts/_markup/render-link.html --
{{ warnf "unresolved link %s" .Destination }}
-- content/a.md --
List<String> <!-- want warning "Raw HTML omitted" -->
-- content/b.md --
Text.
[x](absent.md) <!-- want warning "unresolved link absent.md" -->
`, hugo)
	})
}

func TestSiteIsMinifiedAsWhenItIsDeployed(t *testing.T) {
	const page = "-- layouts/page.html --\n<script>var a = ;</script>\n-- content/a.md --\nText."
	run(t, page+"\n")
	run(t, page+" <!-- want `cannot minify /a/` -->\n-- netlify.toml --\nbuild.command = 'hugo --minify'\n", doesNotBuild)
}

func TestPinnedHugoOnPathBuildsTheSite(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a shell script")
	}
	bin := t.TempDir()
	const older = "#!/bin/sh\n[ $1 = version ] && echo 'hugo v0.123.8' && exit\necho 'Error: function \"try\" not defined' >&2\nexit 1\n"
	if err := os.WriteFile(filepath.Join(bin, "hugo"), []byte(older), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+bin)
	run(t, "-- .tool-versions --\nhugo 0.123.2\n-- hugo.toml --\ntitle = 'x' # want `\"try\" not defined`\n", doesNotBuild)
}

func TestRemovedCall(t *testing.T) {
	changed := func(before string) checktest.Option {
		return checktest.Change(&checks.Change{
			Files:  []checks.ChangedFile{{Path: "layouts/home.html", Kind: checks.Modified}},
			Before: func(string) ([]byte, error) { return []byte(before), nil },
		})
	}
	const home = "-- layouts/home.html --\nText.\n{{ .Site.IsServer }}"
	run(t, home+" <!-- want `IsServer` -->\n", changed("Text."), doesNotBuild)
	run(t, home+"\n", changed("{{ .Site.IsServer }}"), checktest.WantError("another version of Hugo.* at layouts/home.html:2"))
	run(t, home+"\n-- content/a.md --\nText.\n{{< ref \"nope\" >}} <!-- want `not found` -->\n-- .hvm --\nv0.115.1 # want warning `judged by`\n",
		checktest.WantError("Hugo 0.115.1, which .hvm pins"))
}

func TestRemovedKeyIsNoFaultOfASiteThatPinsItsHugo(t *testing.T) {
	run(t, "-- content/a.md --\n---\n_build: {list: never}\n---\n-- .hvm --\nv0.115.1 # want warning `judged by`\n",
		checktest.WantError("Hugo 0.115.1, which .hvm pins"))
}

func TestSecurityDefaultsAreThoseOfThePinnedRelease(t *testing.T) {
	const page, pin = "-- content/a.html --\nText.\n", "-- .hvm --\nv0.161.1 # want warning `judged by`\n"
	run(t, page+pin)
	run(t, page, checktest.WantError("needs pages of type text/html"))
	run(t, page+pin+"-- hugo.toml --\nsecurity.allowContent = ['markdown']\n", checktest.WantError("text/html"))
	run(t, pipeline("css.TailwindCSS")+pin, checktest.WantError("needs Tailwind CSS"))
}

func TestCausesThatHugoLeavesOut(t *testing.T) {
	run(t, "-- content/a.md --\nText.\n{{< ref \"b.md\" >}} <!-- want `content/b.md is a draft` -->\n-- content/b.md --\n---\ndraft: true\n---\n")
	run(t, `-- layouts/_shortcodes/photo.html --
{{ ((.Page.Resources.Get (.Get "src")).Resize "8x").RelPermalink }}
-- content/a/index.md --
Text.
{{< photo alt="A view." src="harbour.jpg" >}} <!-- want "\"harbour.jpg\" is neither" -->
`, doesNotBuild)
	const generated = "-- layouts/home.html --\n{{ range sort hugo.Data.versions.all }}{{ end }}"
	run(t, generated+" <!-- want `sort` -->\n", doesNotBuild)
	run(t, generated+"\n-- .gitignore --\n/data/*.yaml\n", checktest.WantError("needs data/versions.yaml, which git ignores"))
}
