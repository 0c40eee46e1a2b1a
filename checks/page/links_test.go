package page

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinks(t *testing.T) {
	tests := []struct {
		name, source string
		want         []string
	}{
		{"inline and image", "é [a](/a/ 't') ![b](<b c.png>)", []string{"1:7 link /a/", "1:22 image b c.png"}},
		{"after front matter", "\uFEFF---\r\nimage: '[a](b)'\r\n---\r\n[a](\r\n/a/)", []string{"5:1 link /a/"}},
		{"code, comments and escapes", "`[a](b)` <!-- [a](b) <a href=c> --> \\[a](b)\n\n    [a](b)\n\n```\n[a](b)\n```",
			nil},
		{"definitions", "[a][1] [b][1]\n\n[1]: /one\n[1]: /again\n[2]: /two",
			[]string{"3:6 definition /one", "4:6 definition /again unused", "5:6 definition /two unused"}},
		{"escapes in a URL", `[a](a\_b?c=1&amp;d)`, []string{"1:5 link a_b?c=1&d"}},
		{"shortcode as URL", `x [a]({{< ref "a b" >}}#c)`, []string{`1:7 link {{< ref "a b" >}}#c`}},
		{"inside shortcodes",
			"x\n{{< note >}}\n[a](b)\n{{< /note >}}\n{{< highlight go >}}\n[c](d)\n{{< /highlight >}}",
			[]string{"3:5 link b"}},
		{"html", "a <A HREF='/a'>\n\n<div>\n<img alt=\"src=no\"\n src=b.png srcset=\"c.png 1x, d.png 2x\">",
			[]string{"1:12 html /a", "5:6 html b.png", "5:20 html c.png", "5:30 html d.png"}},
		{"bare", "See <https://a.test> (https://b.test/x_(y)_z). [https://c.test](d)",
			[]string{"1:6 autolink https://a.test", "1:23 autolink https://b.test/x_(y)_z", "1:65 link d"}},
		{"footnote", "a[^1]\n\n[^1]: word\n\n    [a](b)", []string{"5:9 link b"}},
		{"definition list", "Term\n: text\n\n    [a](b)", []string{"4:9 link b"}},
		{"tab in a list", "x\n\n-\ta\n\n\t[a](b)", []string{"5:6 link b"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, link := range New("a.md", []byte(test.source)).Links() {
				text := fmt.Sprintf("%d:%d %s %s", link.Pos.Line, link.Pos.Column, link.Kind, link.URL)
				if link.Unused {
					text += " unused"
				}
				got = append(got, text)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
