package stablelinks_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/hugobuild"
	"github.com/gatepost/gatepost/checks/internallinks"
	"github.com/gatepost/gatepost/checks/site/sitetest"
	"github.com/gatepost/gatepost/checks/stablelinks"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

// change describes files that had other content before. "old>new" is a rename,
// "-name" a deletion and "+name" an addition.
func change(before map[string]string) checktest.Option {
	contents := map[string]string{}
	c := &checks.Change{Before: func(name string) ([]byte, error) { return []byte(contents[name]), nil }}
	for name, content := range before {
		file := checks.ChangedFile{Path: strings.TrimLeft(name, "+-"), Kind: checks.Modified}
		if from, to, renamed := strings.Cut(name, ">"); renamed {
			file = checks.ChangedFile{Path: to, From: from, Kind: checks.Renamed}
		} else if kind, found := map[byte]checks.ChangeKind{'+': checks.Added, '-': checks.Deleted}[name[0]]; found {
			file.Kind = kind
		}
		c.Files, contents[file.OldPath()] = append(c.Files, file), content
	}
	return checktest.Change(c)
}

var (
	content = checktest.Match("content/**")
	quick   = checktest.Env(func(env *checks.Env) { env.Quick = true })
)

const titled = "---\ntitle: A\n---\nText.\n"

func TestAddresses(t *testing.T) {
	for name, test := range map[string]struct {
		files  string
		before map[string]string
	}{
		"a new slug": {
			"-- content/a.md --\n---\nslug: z # want `/a/ was published.*moved to /z/; add /a/ to`\n---\n",
			map[string]string{"content/a.md": titled},
		},
		"a rename": {
			"-- content/z.md --\n--- # want `moved to /z/`\n---\n",
			map[string]string{"content/a.md>content/z.md": titled},
		},
		"a deletion and an addition with the same text": {
			"-- content/z.md --\n--- # want `moved to /z/`\ntitle: Z\n---\nText.\n",
			map[string]string{"-content/a.md": titled, "+content/z.md": ""},
		},
		"new permalinks": {
			"-- hugo.toml --\n[permalinks]\np = '/q/:title/'\n-- content/p/a.md --\n--- # want `moved to /q/a/`\ntitle: A\n---\n",
			map[string]string{"hugo.toml": ""},
		},
		"a page that becomes a bundle": {
			"-- content/a/index.md --\n" + titled, map[string]string{"content/a.md>content/a/index.md": titled},
		},
		"an alias":   {"-- content/z.md --\n---\naliases: [/a/]\n---\n", map[string]string{"content/a.md>content/z.md": titled}},
		"a redirect": {"-- static/_redirects --\n/a/ /z/\n-- content/z.md --\n", map[string]string{"content/a.md>content/z.md": titled}},
		"a draft that moves": {
			"-- content/z.md --\n---\ndraft: true\n---\n", map[string]string{"content/a.md>content/z.md": "---\ndraft: true\n---\n"},
		},
		"a page that becomes a draft": {
			"-- content/a.md --\n--- # want warning `/a/ was published`\ndraft: true\n---\n", map[string]string{"content/a.md": titled},
		},
		"an alias that is removed": {
			"-- content/a.md --\n--- # want warning `/old/ was an alias`\n---\n", map[string]string{"content/a.md": "---\naliases: [/old/]\n---\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checktest.RunText(t, stablelinks.Check, sitetest.Base+test.files, content, change(test.before))
			checktest.RunText(t, stablelinks.Check, sitetest.Base+test.files, content, change(test.before), quick)
		})
	}
}

// fixed returns a file with the fixes of a result applied.
func fixed(t *testing.T, result checktest.Result, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(result.Root, name))
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range slices.Backward(result.Findings) {
		if finding.Fix != nil && finding.File == name {
			edit := finding.Fix.Edits[0]
			text = slices.Replace(text, edit.Start, edit.End, []byte(edit.Text)...)
		}
	}
	return string(text)
}

func TestAliasFixKeepsEveryOtherByte(t *testing.T) {
	for page, want := range map[string]string{
		"---§\ntitle: Z # kept\n---\nText.\n":            "---\ntitle: Z # kept\naliases: [\"/a/\"]\n---\nText.\n",
		"\ufeff---§\r\ntitle: Z\r\n---\r\n":              "\ufeff---\r\ntitle: Z\r\naliases: [\"/a/\"]\r\n---\r\n",
		"---§\nAliases: [/b/]\n---\n":                    "---\nAliases: [\"/a/\", /b/]\n---\n",
		"---§\naliases: []\n---\n":                       "---\naliases: [\"/a/\"]\n---\n",
		"---§\r\naliases:\r\n  - /b/\r\n---\r\n":         "---\r\naliases:\r\n  - \"/a/\"\r\n  - /b/\r\n---\r\n",
		"+++§\ntitle = 'Z'\n[params]\nx = 1\n+++\n":      "+++\naliases = [\"/a/\"]\ntitle = 'Z'\n[params]\nx = 1\n+++\n",
		"{§\n  \"title\": \"Z\"\n}\n":                    "{\n  \"aliases\": [\"/a/\"],\n  \"title\": \"Z\"\n}\n",
		"Text.§\n":                                       "---\naliases: [\"/a/\"]\n---\nText.\n",
		"---§\naliases: /b/\n---\n":                      "---\naliases: /b/\n---\n",
		"---§\n{title: Z}\n---\nThe fix would garble.\n": "---\n{title: Z}\n---\nThe fix would garble.\n",
	} {
		archive := sitetest.Base + "-- content/z.md --\n" + strings.Replace(page, "§", " # want `moved`", 1)
		result := checktest.RunText(t, stablelinks.Check, archive, content, change(map[string]string{"content/a.md>content/z.md": titled}))
		if got := fixed(t, result, "content/z.md"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAliasIsBelowTheBaseAndTheLanguage(t *testing.T) {
	const site = sitetest.Base + "-- hugo.toml --\nbaseURL = 'https://x.example/sub/'\n[languages.en]\n[languages.fr]\n-- content/z.fr.md --\n"
	rename := change(map[string]string{"content/a.fr.md>content/z.fr.md": titled})
	result := checktest.RunText(t, stablelinks.Check, site+"--- # want `/sub/fr/a/ was.*add /a/ to`\n---\n", content, rename)
	checktest.RunText(t, stablelinks.Check, site+fixed(t, result, "content/z.fr.md"), content, rename)
}

func TestLinksToWhatWasRenamed(t *testing.T) {
	renames := change(map[string]string{"content/a.md>content/z.md": titled, "static/a.png>static/img/z.png": ""})
	const site = sitetest.Base + "-- content/z.md --\n## Part\n-- static/img/z.png --\n-- content/b.md --\n"
	result := checktest.RunText(t, internallinks.Check, site+`é [x](/a/#part) <!-- want "moved to /z/; write /z/, or add /a/ to the aliases of content/z.md" -->
[x](../a) <!-- want "moved to /z/" -->
![x](https://site.example/a.png) <!-- want "moved to /img/z.png" -->
`, content, renames)
	if got, want := fixed(t, result, "content/b.md"), "é [x](/z/#part)\n[x](/z/)\n![x](https://site.example/img/z.png)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	result = checktest.RunText(t, hugobuild.Check, site+"Text.\n[x]({{< ref \"a.md#part\" >}}) <!-- want `is now content/z.md` -->\n", content, renames)
	if got, want := fixed(t, result, "content/b.md"), "Text.\n[x]({{< ref \"/z.md#part\" >}})\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
