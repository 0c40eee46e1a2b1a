package frontmatter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/internal/testbin"
)

func useHugo(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", filepath.Dir(testbin.Path(t, "gatepost-hugo"))+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestArchives(t *testing.T) {
	useHugo(t)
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
	useHugo(t)
	page := "\uFEFF\r\n---\r\n# A comment\r\nTitle: A\r\ndraft: yes # want `is published`\r\n---\r\n"
	checktest.RunText(t, Check, "-- hugo.toml --\n-- content/é a.md --\n"+page)
}

func TestUTF16(t *testing.T) {
	checktest.RunText(t, Check, "-- a.md --\n\xff\xfe-\x00-\x00-\x00 # want `UTF-16`\n")
}

func TestSiteThatDoesNotLoad(t *testing.T) {
	useHugo(t)
	result := checktest.RunText(t, Check, "-- hugo.toml --\nbroken =\n-- content/a.md --\n---\ndraft: yes # want `is published`\n---\n")
	if len(result.Incomplete) != 1 || !strings.Contains(result.Incomplete[0], "default settings") {
		t.Errorf("incomplete: %q", result.Incomplete)
	}
}
