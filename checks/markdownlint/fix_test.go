package markdownlint

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/checks"
)

// apply makes the fixes, leaving out any that overlaps an earlier one.
func apply(source string, findings ...checks.Finding) string {
	var edits []checks.Edit
	for _, finding := range findings {
		if finding.Fix != nil && !slices.ContainsFunc(finding.Fix.Edits, func(a checks.Edit) bool {
			return slices.ContainsFunc(edits, func(b checks.Edit) bool {
				return a.Start < b.End && b.Start < a.End || a == b
			})
		}) {
			edits = append(edits, finding.Fix.Edits...)
		}
	}
	slices.SortFunc(edits, func(a, b checks.Edit) int { return b.Start - a.Start })
	for _, e := range edits {
		source = source[:e.Start] + e.Text + source[e.End:]
	}
	return source
}

func TestFixes(t *testing.T) {
	for _, test := range []struct{ rule, before, after string }{
		{"MD004: {style: dash}", "* a\n* b\n", "- a\n- b\n"},
		{"MD004: {style: dash}", "* a\n- b\n", ""},
		{"MD007", "- a\n    - b\n      c\n        - d\n    - e\n", "- a\n  - b\n    c\n    - d\n  - e\n"},
		{"MD009", "a \nb   \nc   \n\nd\\ \ne\n", "a\nb  \nc\n\nd\\ \ne\n"},
		{"MD010", "a\tb\n\n- c\n\t- d\n\n```\n\te\n```\n", "a b\n\n- c\n    - d\n\n```\n\te\n```\n"},
		{"MD011", "(a)[b.md] f(x)[0]\n\n![a](/img/old harbour.png)\n",
			"[a](b.md) f(x)[0]\n\n![a](/img/old%20harbour.png)\n"},
		{"MD012", "a\n\n\n\nb\n\n\n", "a\n\nb\n"},
		{"MD014", "```\n$ ls\n```\n", "```\nls\n```\n"},
		{"MD018", "##A\n\n#1 on the list\n", "## A\n\n#1 on the list\n"},
		{"MD019", "#   a\n", "# a\n"},
		{"MD020", "##a##\n\n## C#\n", "## a ##\n\n## C#\n"},
		{"MD021", "#  a  #\n", "# a #\n"},
		{"blank_lines", "a\n# b\n- c\n```\nd\n```\n> # e\n> f", "a\n\n# b\n\n- c\n\n```\nd\n```\n\n> # e\n>\n> f\n"},
		{"MD023", "  # a\n", "# a\n"},
		{"MD026", "# a:\n\n# b :\n", "# a\n\n# b :\n"},
		{"MD027", ">   a\n", "> a\n"},
		{"MD029", "1. a\n3. b\n\ntext\n\n4. c\n5. d\n", "1. a\n2. b\n\ntext\n\n4. c\n5. d\n"},
		{"MD030", "-   a\n-   b\n", "- a\n- b\n"},
		{"MD034", "See https://a.test/b.\n", "See <https://a.test/b>.\n"},
		{"MD037", "Some ** bold ** and **more **text\n\n2 * x * 3\n", "Some **bold** and **more** text\n\n2 * x * 3\n"},
		{"MD039", "a[ b ](c)d\n", "a [b](c) d\n"},
		{"MD044: {names: [GitHub]}", "On Github, `github` github.com\n", "On GitHub, `github` github.com\n"},
		{"MD049: {style: underscore}", "*a* *b_c*\n", "_a_ *b_c*\n"},
		{"MD050: {style: asterisk}", "__a [b](c)__\n", "**a [b](c)**\n"},
		{"MD051", "# Ab\n\n[a](#Ab) [a](#c)\n", "# Ab\n\n[a](#ab) [a](#c)\n"},
		{"MD060: {style: compact}", "|a  |b|\n|-|-|\n", "| a | b |\n| - | - |\n"},
		{"MD009", "{{< a \n  b >}}\n", ""},
	} {
		if !strings.Contains(test.rule, ":") {
			test.rule += ": true"
		}
		for _, save := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\n", "\r\n")} {
			before, want := "\uFEFF"+save.Replace(test.before), "\uFEFF"+save.Replace(cmp.Or(test.after, test.before))
			if got := apply(before, lintText(t, "default: false\n"+test.rule, before)...); got != want {
				t.Errorf("%s makes %q of %q, want %q", test.rule, got, before, want)
			}
		}
	}
}

// layoutRules are those whose fixes must not change what a reader sees.
const layoutRules = `{default: false, MD004: {style: dash}, MD007: true, MD009: true, MD010: true, MD012: true,
  MD019: true, MD021: true, MD022: true, MD023: true, MD027: true, MD029: true, MD030: true, MD031: true,
  MD032: true, MD047: true, MD049: true, MD050: true, MD058: true, MD060: true}`

var layout = regexp.MustCompile(`\s+|</?p>`)

// changesThePage returns a description of a fix that changes more than white space.
func changesThePage(tb testing.TB, source string) string {
	tb.Helper()
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
	render := func(source string) string {
		var out bytes.Buffer
		_ = markdown.Convert([]byte(source), &out)
		return layout.ReplaceAllString(out.String(), "")
	}
	want := render(source)
	for _, finding := range lintText(tb, layoutRules, source) {
		if fixed := apply(source, finding); fixed != source && render(fixed) != want {
			return fmt.Sprintf("%s on line %d makes %.300q", finding.Rule, finding.Line, fixed)
		}
	}
	return ""
}

func TestLayoutFixesKeepThePage(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "", " ", "  ", "    ", "\t", "> ", ">  "}).Draw(t, "lead") +
			rapid.SampledFrom([]string{"", "", "a", "# a", "#  a", "- a", "* a", "-  a", "1. a", "3. a", "```",
				"*a* _b_", "a\tb"}).Draw(t, "text") +
			rapid.SampledFrom([]string{"", "", "", " ", "   "}).Draw(t, "tail")
	})
	rapid.Check(t, func(rt *rapid.T) {
		source := "Start\n\n" + strings.Join(rapid.SliceOfN(line, 1, 6).Draw(rt, "lines"), "\n") + "\n"
		if change := changesThePage(t, source); change != "" {
			rt.Fatalf("of %q, %s", source, change)
		}
	})
}
