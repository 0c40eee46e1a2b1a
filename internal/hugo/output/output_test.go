package output_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/hugo/output"
)

func newIndex() *output.Index {
	index := output.New()
	index.Hosts = []output.Host{output.NewHost("https://site.example/sub/", "")}
	return index
}

func TestResolve(t *testing.T) {
	index := newIndex()
	base := index.At("/docs/a/index.html")
	for link, want := range map[string]string{
		"b/":                                 "/docs/a/b/index.html",
		"..":                                 "/docs/index.html",
		"../b%20c\n.txt?q=1#x":               "/docs/b c.txt",
		`..\b`:                               "/docs/b",
		"100%.txt":                           "/docs/a/100%.txt",
		"#x":                                 "/docs/a/index.html",
		"/sub":                               "/index.html",
		"HTTP://Site.Example:80/sub/x/../y/": "/y/index.html",
		"//site.example/sub/x":               "/x",
		"/subway/":                           "above the base",
		"../../../x":                         "above the base",
		"https://site.example/other/":        "external",
		"https://site.example.org/sub/":      "external",
		"mailto:a@site.example":              "nowhere",
		"":                                   "nowhere",
	} {
		target := index.Resolve(base, link)
		got := map[output.Reach]string{
			output.Internal: target.Address(), output.AboveBase: "above the base", output.External: "external", output.Nowhere: "nowhere",
		}[target.Reach]
		if got != want {
			t.Errorf("%q leads to %q, want %q", link, got, want)
		}
	}
}

func TestDocument(t *testing.T) {
	index := newIndex()
	index.Add("/a.html", []byte(`<base href="/sub/base/"><link rel=stylesheet href=a.css><link rel=preconnect href=/no>
<!-- <a href="/comment"> --><script src="s.js">"<a href='/script'>"</script><svg><title/></svg>
<A HREF="x?a=1&amp;b=2" NAME=named><input name=field id=box><noscript><img src=n.png></noscript>
<img srcset="a,1.png 1x,b.png 2x, c.png"><video poster=p.png></video><a href="">empty</a>`))
	document := index.Document("/a.html")
	var links []string
	for _, link := range document.Links {
		links = append(links, index.URL(link))
	}
	if got, want := strings.Join(links, " "), "a.css s.js x?a=1&b=2 n.png a,1.png b.png c.png p.png"; got != want {
		t.Errorf("links are %q, want %q", got, want)
	}
	if !slices.Equal(document.IDs, []string{"box", "named"}) || !slices.Equal(document.EmptyLinks, []string{"empty"}) {
		t.Errorf("got %+v", document)
	}
	if got := index.Resolve(index.BaseOf("/a.html"), "x").Address(); got != "/base/x" {
		t.Errorf("a relative link leads to %q", got)
	}
}

// FuzzLinks feeds any page and any rules to the index. No link may leave the
// publish folder, and following one must end.
func FuzzLinks(f *testing.F) {
	f.Add(`<a href="../../%2e%2e/x#y"><base href="//x"><img srcset=", ,a 1x">`, "/sub/* /sub/:splat/x 301!\n/:a/:b /:b/:a")
	f.Fuzz(func(t *testing.T, page, rules string) {
		index := newIndex()
		index.Add(output.RedirectsFile, []byte(rules))
		index.Add("/a/index.html", []byte(page))
		for _, link := range index.Document("/a/index.html").Links {
			target := index.Follow(index.Resolve(index.BaseOf("/a/index.html"), index.URL(link)))
			if address := target.Address(); target.Reach == output.Internal && (address[0] != '/' || strings.Contains(address, "/../")) {
				t.Errorf("%q leads to %q", index.URL(link), address)
			}
		}
	})
}
