package markdownlint

import (
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks/checktest"
)

func TestLimits(t *testing.T) {
	for name, test := range map[string]struct{ source, refusal string }{
		"nesting":     {strings.Repeat("> ", 100_000), "nested past the limit"},
		"marks":       {strings.Repeat("[a](", 200_000), "thousands of marks"},
		"definitions": {strings.Repeat("[a]: b\n", 100_000), "thousands of marks"},
		"long line":   {strings.Repeat("word ", 1<<20), ""},
		"many links":  {"a\n" + strings.Repeat("[text](https://example.com/page),\n", 2000), ""},
	} {
		t.Run(name, func(t *testing.T) {
			findings := lintText(t, "", test.source)
			if test.refusal == "" && len(findings) > 0 ||
				test.refusal != "" && (len(findings) != 1 || !strings.Contains(findings[0].Message, test.refusal)) {
				t.Errorf("findings are %+v, want the refusal %q", findings, test.refusal)
			}
		})
	}
}

// BenchmarkRepeated lints 1 MB of each piece with every rule on. The speeds
// should be alike, and stay so at other sizes.
func BenchmarkRepeated(b *testing.B) {
	for _, piece := range []string{
		"Some *prose* with a [link](/a/).\n\n", "[", "[a](", "*a **b ", "`` ` ", "<a ", "<!--", "a\t", "(a)[b]",
		"[a][b] ", "** a ",
		"www.a.b ", "$a ", "$$\n", "# a\n", "- a\n", "> a\n\n", "a|b\n-|-\n", "a|", "[a]: b\n\n", "[^a]: b\n", "```\n",
		"\n", "a\n",
		"{{< a ", "{{< a >}}", "{{< a `", "{{</* ", "{{<a>}}{{</a>}} ", "<!-- markdownlint-disable-line -->\n",
		"<b>a</b> ", "-\t\ta\n",
	} {
		b.Run(strings.ReplaceAll(piece, "/", "_"), func(b *testing.B) {
			source := "a\n\n" + strings.Repeat(piece, 1<<20/len(piece))
			b.SetBytes(int64(len(source)))
			for b.Loop() {
				lintText(b, "default: true", source)
			}
		})
	}
}

func TestFindingsAreBounded(t *testing.T) {
	result := checktest.RunText(t, Check,
		"-- a.md --\n"+strings.Repeat("[]() <!-- want `MD042` -->\n\n", maxFindings)+"[]()\n")
	if len(result.Incomplete) != 1 {
		t.Errorf("incomplete: %q", result.Incomplete)
	}
}
