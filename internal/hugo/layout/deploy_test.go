package layout_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/internal/hugo/layout"
)

// eachSaving calls test with a project of one file, saved in each usual way.
func eachSaving(file string, test func(project fstest.MapFS)) {
	name, content, _ := strings.Cut(file, "\n")
	for _, saved := range []string{content, strings.ReplaceAll(content, "\n", "\r\n"), "\ufeff" + content} {
		test(fstest.MapFS{name: {Data: []byte(saved)}})
	}
}

func TestPinnedVersion(t *testing.T) {
	for file, want := range map[string]string{
		"netlify.toml\n[build.environment]\nHUGO_VERSION = \"0.115.1\"\n":                                      "0.115.1:2",
		"netlify.toml\n[build.environment]\n# HUGO_VERSION = \"0.90.0\"\nHUGO_VERSION='0.99'\n":                "0.99.0:3",
		"netlify.toml\nHUGO_VERSION = '0.100.0'\n[context.production.environment]\nHUGO_VERSION = '0.101.0'\n": "0.101.0:3",
		"web/vercel.json\n{\"build\": {\"env\": {\"HUGO_VERSION\": \"0.140.2\"}}}":                             "0.140.2:1",
		".tool-versions\nhugo extended_0.120.4\nnodejs 20.1.0\n":                                               "0.120.4:1",
		"mise.toml\n[tools]\nhugo-extended = \"0.145.0\"\n":                                                    "0.145.0:2",
		"web/.hvm\nv0.150.1\n": "0.150.1:1",
		"package.json\n{\"devDependencies\": {\n\"hugo-extended\": \"^0.147.3\"}}":                                   "0.147.3:2",
		".github/workflows/a.yml\n- uses: peaceiris/actions-hugo@v3\n  with:\n    hugo-version: '0.119.0'\n":         "0.119.0:3",
		".github/workflows/a.yml\n- uses: peaceiris/actions-hugo@v0.10.0\n  with:\n    hugo-version: latest\n":       "",
		"package.json\n{\"name\": \"hugo\", \"version\": \"0.10.0\", \"dependencies\": {\"hugo-bin\": \"0.111.0\"}}": "",
	} {
		eachSaving(file, func(project fstest.MapFS) {
			got := ""
			if pin, found := layout.PinnedVersion(project, "web"); found {
				got = fmt.Sprintf("%s:%d", pin.Version, pin.Line)
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", file, got, want)
			}
		})
	}
}

func TestDeployFlags(t *testing.T) {
	for file, want := range map[string]layout.Flags{
		"netlify.toml\n[build]\ncommand = 'hugo --gc --minify'\n[context.deploy-preview]\ncommand = 'hugo -F'\n": {Minify: true},
		"netlify.toml\n[build]\ncommand = 'hugo --minify'\n[context.production]\ncommand = 'hugo -F'\n":          {BuildFuture: true},
		".github/workflows/a.yaml\nrun: |\n  hugo \\\n    --minify \\\n    --buildFuture\n":                      {Minify: true},
		"netlify.toml\nbuild.command = 'hugo -DF -d public'\n":                                                   {BuildDrafts: true, BuildFuture: true},
		"vercel.json\n{\"buildCommand\": \"hugo --minify\"}":                                                     {Minify: true},
	} {
		eachSaving(file, func(project fstest.MapFS) {
			if got := layout.DeployFlags(project, "."); got != want {
				t.Errorf("%q: got %+v", file, got)
			}
		})
	}
}
