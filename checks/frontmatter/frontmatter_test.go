package frontmatter

import (
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

func TestArchives(t *testing.T) {
	for archive, options := range map[string]string{
		"clean":    "",
		"blocks":   "",
		"values":   "",
		"dates":    "",
		"settings": "",
		"no-site":  "",
		"schema":   "schema: schemas/post.json",
		"required": "required: [title, Date, author, cover.alt]",
	} {
		t.Run(archive, func(t *testing.T) {
			if result := checktest.Run(t, Check, "testdata/"+archive+".txtar",
				checktest.Options(options)); len(result.Incomplete) > 0 {
				t.Errorf("incomplete: %v", result.Incomplete)
			}
		})
	}
}

func TestAsWindowsSavesIt(t *testing.T) {
	page := "\uFEFF\r\n---\r\n# A comment\r\nTitle: A\r\ndraft: yes # want `is published`\r\n---\r\n"
	checktest.RunText(t, Check, "-- hugo.toml --\n-- content/é a.md --\n"+page)
}

func TestUTF16(t *testing.T) {
	checktest.RunText(t, Check, "-- a.md --\n\xff\xfe-\x00-\x00-\x00 # want `UTF-16`\n")
}

func TestSiteThatDoesNotLoad(t *testing.T) {
	result := checktest.RunText(t, Check,
		"-- hugo.toml --\nbroken =\n-- content/a.md --\n---\ndraft: yes # want `is published`\n---\n")
	if len(result.Incomplete) != 1 || !strings.Contains(result.Incomplete[0], "default settings") {
		t.Errorf("incomplete: %q", result.Incomplete)
	}
}

func TestASchemaThatCannotBeAppliedIsAnError(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type": "object",}`:                    "is not JSON",
		`{"type": "thing"}`:                      "not valid against metaschema",
		`{"$ref": "absent.json"}`:                "absent.json",
		`{"$ref": "https://example.com/s.json"}`: "never fetched",
		`{"$ref": "file:///s.json"}`:             "never fetched",
	} {
		checktest.RunText(t, Check, "-- a.md --\n-- s.json --\n"+schema, checktest.Options("schema: s.json"),
			checktest.WantError(want))
	}
}
