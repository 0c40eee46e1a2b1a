package markdownlint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/page"
)

func TestArchives(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			if result := checktest.Run(t, Check, archive); len(result.Incomplete) > 0 {
				t.Errorf("incomplete: %v", result.Incomplete)
			}
		})
	}
}

// nowhere is a project without files.
var nowhere = &checks.Tree{Env: checks.Env{Root: os.DevNull}}

// lintText lints one page. An empty configuration means that there is none.
func lintText(tb testing.TB, configuration, source string) []checks.Finding {
	tb.Helper()
	f := &folder{}
	if configuration != "" {
		var err error
		if f.config, err = parseConfig([]byte(configuration)); err != nil {
			tb.Fatal(err)
		}
	}
	f.settings = f.config.settings(configuration == "")
	pass := &checks.Pass{Check: Check, Tree: nowhere}
	if err := lint(pass, page.New("a.md", []byte(source)), f); err != nil {
		tb.Fatal(err)
	}
	return pass.Outcome().Findings
}

func TestKeysSurviveLineShifts(t *testing.T) {
	const source = "##A\n\n[a]() and [b]()\n"
	keys := func(source string) (keys []string) {
		for _, finding := range lintText(t, "", source) {
			keys = append(keys, finding.Key)
		}
		return keys
	}
	if before, after := keys(source), keys("More.\n\n"+source); len(slices.Compact(before)) != 3 ||
		!slices.Equal(before, after) {
		t.Errorf("keys are %q, then %q", before, after)
	}
}

func TestProgramsAreNamedAndNeverRun(t *testing.T) {
	result := checktest.RunText(t, Check, "-- .markdownlint.cjs --\nthrow 1\n-- a.md --\n[a]() <!-- want `MD042` -->\n")
	if len(result.Incomplete) != 1 || !strings.Contains(result.Incomplete[0], ".markdownlint.cjs is a program") {
		t.Errorf("incomplete: %q", result.Incomplete)
	}
}

func TestBrokenConfigurations(t *testing.T) {
	for content, want := range map[string]string{
		`{"MD013": false,, }`:               `\.markdownlint\.json: .*line 1`,
		`{"extends": "../x.json"}`:          "leaves the project",
		`{"extends": ".markdownlint.json"}`: "circle",
		`{"extends": "@org/style"}`:         "no file of the project",
		`{"extends": "rules.cjs"}`:          "never runs",
		"[1]":                               "cannot unmarshal",
		strings.Repeat("[", 100_000):        "past the limit",
	} {
		checktest.RunText(t, Check, "-- .markdownlint.json --\n"+content+"\n-- a.md --\na\n", checktest.WantError(want))
	}
}

func TestConfigurationComesFromTheSettings(t *testing.T) {
	base := fstest.MapFS{".markdownlint.yaml": {Data: []byte("default: false\nMD040: true")}}
	checktest.RunText(t, Check,
		"-- .markdownlint.json --\n{\"default\": false}\n-- a.md --\n``` <!-- want `MD040` -->\n```\n",
		checktest.Env(func(env *checks.Env) { env.Settings = base }))
}

func TestConfigOption(t *testing.T) {
	checktest.RunText(t, Check,
		"-- ci/rules.yaml --\n{default: false, html: true}\n-- a.md --\na <b> <!-- want `MD033` -->\n",
		checktest.Options("config: ci/rules.yaml"))
}

func TestOtherFilesAreNotCalledLinted(t *testing.T) {
	if result := checktest.RunText(t, Check, "-- a.html --\n##A\n"); len(result.Examined) > 0 {
		t.Errorf("examined %q", result.Examined)
	}
}

func TestCarriageReturnsAloneAreNamed(t *testing.T) {
	if findings := lintText(t, "", "# a\r\r##b\r"); len(findings) != 1 ||
		!strings.Contains(findings[0].Message, "CR alone") {
		t.Errorf("findings are %+v", findings)
	}
}

func TestManualListsEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rules() {
		if row := "| " + r.id + " | `" + strings.Fields(r.names)[0] + "` |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/lint.md has no row %s", row)
		}
	}
}

// everyCase turns on the rules that do nothing without parameters.
const everyCase = `{MD044: {names: [Go]}, MD043: {headings: ["*", "# a"]}, MD009: {strict: true},
  MD054: {url_inline: false}, MD013: {line_length: 5}}`

// misplacedFinding returns a finding that lies outside the source or has no help.
func misplacedFinding(tb testing.TB, source string) (checks.Finding, bool) {
	tb.Helper()
	for _, finding := range slices.Concat(lintText(tb, "", source), lintText(tb, everyCase, source)) {
		if finding.Line < 1 || finding.Line > 1+strings.Count(source, "\n") || finding.Help == "" {
			return finding, true
		}
	}
	return checks.Finding{}, false
}

func FuzzLint(f *testing.F) {
	for _, test := range ruleTests {
		f.Add(test.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if finding, found := misplacedFinding(t, source); found {
			t.Fatalf("%+v", finding)
		}
	})
}

func TestAnyMixOfMarkupIsLinted(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "a", "go", "é", "\uFEFF", "\x00", "\\", "#", "## ", "- ",
		"* ", "1. ", "> ", ">",
		"---", "===", "```", "~~~", "`", "*", "**", "_", "[", "]", "![", "](", ")", "(", "[a]", "[a]: ", "[^a]:", ": ",
		"|", "-|-", "$", "$$",
		"<a href=b>", "<div>", "<", "<!--", "-->", "https://a.b", "a@b.c", "{{<a>}}", "{{</a>}}", "{{%a\n%}}",
		"{{%/a%}}", "{{<code>}}", "{{</code>}}", "{.a}",
	})
	rapid.Check(t, func(rt *rapid.T) {
		source := strings.Join(rapid.SliceOfN(pieces, 5, 40).Draw(rt, "pieces"), "")
		if finding, found := misplacedFinding(t, source); found {
			rt.Fatalf("%+v", finding)
		}
		for _, link := range page.New("a.md", []byte(source)).Links() {
			if link.Pos.Offset > link.End {
				rt.Fatalf("%+v", link)
			}
		}
	})
}

func TestCommentsCountOnceApproved(t *testing.T) {
	const source = "<!-- markdownlint-disable MD042 -->\n[a]()\n<!-- markdownlint-enable -->\n\n" +
		"    <!-- markdownlint-disable-file -->\n\n<!-- markdownlint-disable MD013 -->\n"
	want := []checks.Comment{
		{Line: 1, Text: "markdownlint-disable MD042"}, {Line: 7,
			Text: "markdownlint-disable MD013, to the end of the file"},
	}
	if got := Check.Comments("a.md", []byte(source)); !slices.Equal(got, want) {
		t.Errorf("the comments are %v", got)
	}
	if result := checktest.RunText(t, Check, "-- a.md --\n"+source); len(result.Silenced) != 1 {
		t.Errorf("silenced %v", result.Silenced)
	}
	checktest.RunText(t, Check, "-- a.md --\n"+strings.Replace(source, "()", "() <!-- want `MD042` -->", 1),
		checktest.Env(func(env *checks.Env) { env.Unapproved = map[string][]int{"a.md": {1}} }))
}

func TestAFirstHeadingReplacesTheTitleInMkDocs(t *testing.T) {
	checktest.RunText(t, Check, "-- mkdocs.yml --\nsite_name: a\n-- docs/a.md --\n---\ntitle: A\n---\n"+
		"# A\n\n# B <!-- want warning `MD025` -->\n")
}
