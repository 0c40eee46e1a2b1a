package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gohugoio/hugo/parser/pageparser"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// hugoCalls returns the names and arguments of the calls that Hugo's lexer
// finds, and false if it refuses the text.
func hugoCalls(source []byte) (calls []string, ok bool) {
	items, err := pageparser.ParseBytes(source, pageparser.Config{NoFrontMatter: true})
	closing, name := false, ""
	for i, item := range items {
		switch text := item.ValStr(source); {
		case item.IsError():
			return nil, false
		case item.IsLeftShortcodeDelim():
			closing = i+1 < len(items) && items[i+1].IsShortcodeClose()
		case closing:
		case item.IsShortcodeName(), item.IsInlineShortcodeName():
			calls = append(calls, text)
		case item.IsShortcodeParam() && i+1 < len(items) && items[i+1].IsShortcodeParamVal():
			name = text
		case item.IsShortcodeParam(), item.IsShortcodeParamVal():
			calls, name = append(calls, fmt.Sprintf("  %s=%s", name, text)), ""
		}
	}
	return calls, err == nil
}

func TestShortcodesAgreeWithHugo(t *testing.T) {
	pick := func(t *rapid.T, from ...string) string { return rapid.SampledFrom(from).Draw(t, "part") }
	piece := rapid.Custom(func(t *rapid.T) string {
		left, right, _ := strings.Cut(pick(t, "{{< >}}", "{{% %}}"), " ")
		name, named := pick(t, "a", "b-c", "d/e", "é_1"), rapid.Bool().Draw(t, "named")
		parts := []string{pick(t, "", " ", "\t"), name}
		for range rapid.IntRange(0, 3).Draw(t, "arguments") {
			if parts = append(parts, pick(t, " ", "  ", "\n", "\r\n")); named {
				parts = append(parts, pick(t, "k=", "key-2=", "k = "))
			}
			parts = append(parts, pick(t,
				"v", "1.5", "true", `""`, `"a b"`, `"a \"b\""`, `"/a?b=c#d"`, `">}} %}}"`, "`a\n\"b\"`", `"{{< x >}}"`))
		}
		call := strings.Join(parts, "") + pick(t, " ", " ", "\n")
		return pick(t,
			left+call+right, left+call+"/"+right, left+"/*"+call+"*/"+right,
			left+call+right+"inner"+left+pick(t, "/", " /", " / ")+name+" "+right,
			"text ", "\n", "```\n", "{{ a }}", "{ ", "}}", "<!-- ",
		)
	})
	rapid.Check(t, func(t *rapid.T) {
		source := []byte("x " + strings.Join(rapid.SliceOfN(piece, 1, 5).Draw(t, "pieces"), ""))
		want, ok := hugoCalls(source)
		if !ok {
			t.Skip("Hugo would not build the page")
		}
		var got []string
		for _, call := range New("a.md", source).Shortcodes() {
			got = append(got, call.Name)
			for _, arg := range call.Args {
				got = append(got, fmt.Sprintf("  %s=%s", arg.Name, arg.Value))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%q (-Hugo +ours):\n%s", source, diff)
		}
	})
}
