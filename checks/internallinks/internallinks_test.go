package internallinks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/internallinks"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

var content = checktest.Match("content/**/*.md")

// eachSite runs a test on every site in testdata.
func eachSite(t *testing.T, test func(t *testing.T, name, archive string)) {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no sites: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, filepath.Base(name), sitetest.Base+string(archive[strings.Index(string(archive), "-- "):]))
		})
	}
}

func TestSites(t *testing.T) {
	eachSite(t, func(t *testing.T, _, archive string) {
		t.Helper()
		if result := checktest.RunText(t, internallinks.Check, archive, content); result.Incomplete != nil {
			t.Errorf("incomplete: %v", result.Incomplete)
		}
	})
}

func TestSitesWithOwnHugo(t *testing.T) {
	hugo := sitetest.Binary(sitetest.OwnHugo(t))
	eachSite(t, func(t *testing.T, name, archive string) {
		t.Helper()
		if name == "addresses.txtar" || name == "unpublished.txtar" {
			return // `hugo list` does not tell enough for the same wording.
		}
		checktest.RunText(t, internallinks.Check, archive, content, hugo)
	})
}

func TestIgnore(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- content/a.md --
[x](/api/) [x](/api/v1/#x) [x](https://site.example/api/v2)
[x](/apis/) <!-- want "/apis/" -->
`, content, checktest.Options("ignore: /api/**"))
}

func TestIgnoreRefusesWhatCannotMatch(t *testing.T) {
	if err := internallinks.Check.Validate(&internallinks.Options{Ignore: []string{"api/**"}}); err == nil {
		t.Error("a glob without a leading slash was accepted")
	}
}

func TestOnlyMatchedFilesAreReported(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- content/a.md --
[x](/nope/) <!-- want "/nope/" -->
-- content/b.md --
[x](/nope/)
`, checktest.Match("content/a.md"))
}

func TestSkippedWhenTheSiteDoesNotBuild(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- content/a.md --
Text.
{{< unknown >}}
`, content, checktest.WantSkip(`does not build: content/a.md: .*"unknown"`))
}

func TestNeverPassesWhenHugoLogsAnError(t *testing.T) {
	checktest.RunText(t, internallinks.Check, sitetest.Base+`-- content/a.md --
[x]({{< ref "nope" >}})
[x](/other/) <!-- want "/other/" -->
`, content, checktest.WantSkip("does not build"))
}

func TestSiteInSubfolder(t *testing.T) {
	archive := strings.ReplaceAll("\n"+sitetest.Base+`-- content/é a.md --
[x](/nope/) <!-- want "/nope/" -->
`, "\n-- ", "\n-- my docs/site/")
	checktest.RunText(t, internallinks.Check, archive, checktest.Match("**/*.md"))
}

func TestBaselineIsBuiltFromTheOverlay(t *testing.T) {
	for _, binary := range []string{"", sitetest.OwnHugo(t)} {
		checktest.RunText(t, internallinks.Check, sitetest.Base+`-- content/a.md --
Now.
-- content/added.md --
`, checktest.Match("content/a.md"), sitetest.Binary(binary), checktest.Overlay(map[string][]byte{
			"content/a.md":               []byte("[x](/gone/page/#part) ![x](/gone/page/i.png) ![x](/old.png)\n[x](/added/) <!-- want \"/added/\" -->\n"),
			"content/added.md":           nil,
			"content/gone/page/index.md": []byte("## Part\n"),
			"content/gone/page/i.png":    {},
			"static/old.png":             {},
		}))
	}
}

func TestEverySiteIsChecked(t *testing.T) {
	site := func(dir, page string) string {
		return strings.ReplaceAll("\n"+sitetest.Base+page, "\n-- ", "\n-- "+dir)
	}
	result := checktest.RunText(t, internallinks.Check,
		site("", "-- content/a.md --\n[x](/b/) <!-- want `/b/` -->\n")+
			site("apps/docs/", "-- content/b.md --\n[x](/a/) <!-- want `/a/` -->\n"), checktest.Match("**/*.md"))
	if len(result.Examined) != 2 {
		t.Errorf("examined %q", result.Examined)
	}
}
