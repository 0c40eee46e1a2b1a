package text_test

import (
	"bytes"
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/base/text"
)

func TestTerminalAndLine(t *testing.T) {
	for _, tc := range []struct{ in, terminal, line string }{
		{"café 👩\u200d🌾", "café 👩\u200d🌾", "café 👩\u200d🌾"},
		{"a\r\nb\tc", "a\nb\tc", `a\nb c`},
		{"rm -rf /\rls", `rm -rf /\rls`, `rm -rf /\rls`},
		{"\x1b[2K\u009b", `\x1b[2K\u009b`, `\x1b[2K\u009b`},
		{"a\u202eb\u200b\U000e0041", `a\u202eb\u200b\U000e0041`, `a\u202eb\u200b\U000e0041`},
		{"\xff\u2028", `\xff\u2028`, `\xff\u2028`},
	} {
		if got := text.Terminal(tc.in); got != tc.terminal {
			t.Errorf("Terminal(%q) = %q, want %q", tc.in, got, tc.terminal)
		}
		if got := text.Line(tc.in); got != tc.line {
			t.Errorf("Line(%q) = %q, want %q", tc.in, got, tc.line)
		}
	}
}

func TestClip(t *testing.T) {
	if got := text.Clip("ééééé", 8); got != "éé…" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		s, limit := rapid.String().Draw(t, "s"), rapid.IntRange(0, 20).Draw(t, "limit")
		got := text.Clip(s, limit)
		if len(got) > limit || !utf8.ValidString(got) || len(s) <= limit && got != s {
			t.Fatalf("Clip(%q, %d) = %q", s, limit, got)
		}
	})
}

func markup() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"a", "1", " ", "\n", "\\", "`", "``", "*", "_", "[", "]", "(", ")", "!", "<b>", "&amp;", "|", "~~", "#", "-", "+",
		".", ">", "=", ":", "@", "https://example.com", "www.example.com", "me@example.com", "é",
	})
	return rapid.Map(rapid.SliceOfN(piece, 1, 8), func(pieces []string) string { return strings.Join(pieces, "") }).
		Filter(func(s string) bool { return s == strings.Trim(s, " ") })
}

// between renders source as GitHub would, and returns the text between two tags.
func between(t *rapid.T, source, open, shut string) string {
	var out bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(source), &out); err != nil {
		t.Fatal(err)
	}
	_, inner, _ := strings.Cut(out.String(), open)
	inner, _, _ = strings.Cut(inner, shut)
	if strings.Contains(inner, "<") {
		t.Fatalf("%q renders markup: %s", source, inner)
	}
	return strings.ReplaceAll(html.UnescapeString(inner), "\u2060", "")
}

func TestMarkdownRendersAsTheTextItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := markup().Draw(t, "s")
		for form, got := range map[string]string{
			"paragraph": between(t, text.Markdown(s), "<p>", "</p>"),
			"cell":      between(t, "| h |\n|---|\n| "+text.Markdown(s)+" |", "<td>", "</td>"),
			"code":      between(t, text.Code(s), "<code>", "</code>"),
		} {
			if got != text.Line(s) {
				t.Fatalf("%q as a %s renders as %q", s, form, got)
			}
		}
	})
}

func TestMarkdownDefusesMentionsAndTableBreaks(t *testing.T) {
	if got, want := text.Markdown("@team fixes #12"), `@&#8288;team fixes \#&#8288;12`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := text.Cell("a|b")+text.Cell("c"), "a\\|b`c`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
