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
		"required": "required: [title, Date, author, cover.alt]",
	} {
		t.Run(archive, func(t *testing.T) {
			if result := checktest.Run(t, Check, "testdata/"+archive+".txtar", checktest.Options(options)); len(result.Incomplete) > 0 {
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
	result := checktest.RunText(t, Check, "-- hugo.toml --\nbroken =\n-- content/a.md --\n---\ndraft: yes # want `is published`\n---\n")
	if len(result.Incomplete) != 1 || !strings.Contains(result.Incomplete[0], "default settings") {
		t.Errorf("incomplete: %q", result.Incomplete)
	}
}
