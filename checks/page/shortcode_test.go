package page

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestShortcodes(t *testing.T) {
	source := "x {{<param y>}} {{</* not */>}}\n" +
		"```\n{{% a/b k = \"v \\\" >}}\" r=`1\n2` u=/p?q=1 %}}in{{< c />}}{{% /a/b %}}\n```\n{{< open \"never"
	p := New("a.md", []byte(source))
	var got []string
	for _, call := range p.Shortcodes() {
		got = append(got,
			fmt.Sprintf("%d:%d %s inner=%q", call.Pos.Line, call.Pos.Column, call.Name, p.Text(call.Inner)))
		for _, arg := range call.Args {
			got = append(got, fmt.Sprintf("%d:%d %s=%s", arg.Pos.Line, arg.Pos.Column, arg.Name, arg.Value))
		}
	}
	want := []string{
		`1:3 param inner=""`, "1:12 =y",
		`3:1 a/b inner="in{{< c />}}"`, `3:14 k=v " >}}`, "3:27 r=1\n2", "4:6 u=/p?q=1",
		`4:18 c inner=""`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMask(t *testing.T) {
	for source, want := range map[string]string{
		"a {{< b >}} c":                       "a xxxxxxxxx c",
		"a {{</* b */>}}":                     "a xxxxxxxxxxxxx",
		"a\n{{<b>}}\n*c*\n{{</b>}}\n":         "a\n       \n*c*\n        \n",
		"a\n{{<code>}}\n{{<b>}}\n{{</code>}}": "a\n                              ",
		"---\n---\na":                         "\n\n\n\n\n\n\n\na",
	} {
		if got := string(New("a.md", []byte(source)).mask()); got != want {
			t.Errorf("mask of %q is %q, want %q", source, got, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{"a {{< b c=\"d\" >}}[e](f){{< /b >}}", "\uFEFFa{{% code %}}{{</* x */>}}{{%/code%}}",
		"a|b\n-|-\n<a href=c>|$x$\n\n[^1]:\t[g]: h"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		original := bytes.Clone(source)
		p := New("a.md", source)
		masked := p.mask()
		if len(masked) != len(source) {
			t.Fatalf("the mask has %d bytes, the source %d", len(masked), len(source))
		}
		for _, call := range p.Shortcodes() {
			if tag := masked[call.Tag.Start:call.Tag.End]; bytes.ContainsAny(tag, "{}") {
				t.Fatalf("the tag %q is masked as %q", p.Text(call.Tag), tag)
			}
		}
		for _, link := range p.Links() {
			if link.End > len(source) {
				t.Fatalf("%+v ends past the source", link)
			}
		}
		if !bytes.Equal(source, original) {
			t.Fatal("the source was changed")
		}
	})
}
