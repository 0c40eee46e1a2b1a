package output

import "testing"

func TestVercelRules(t *testing.T) {
	for _, c := range []struct{ source, destination, path, want string }{
		{"/old", "/new", "/old/", "/new"},
		{"/a.b", "/new", "/axb", ""},
		{"/blog/:slug", "/posts/:slug", "/blog/tea/", "/posts/tea"},
		{"/blog/:slug", "/posts/:slug", "/blog/tea/leaf", ""},
		{"/docs/:path*", "/manual/:path*", "/docs/a/b", "/manual/a/b"},
		{"/docs/:path*", "/manual/:path*", "/docs", "/manual/"},
		{"/docs/:path+", "/manual/:path+", "/docs", ""},
		{"/docs/(.*)", "/manual/$1", "/docs/a/b/", "/manual/a/b/"},
		{`/post/:id(\d{1,})`, "/news/:id", "/post/12", "/news/12"},
		{`/post/:id(\d{1,})`, "/news/:id", "/post/tea", ""},
		{"/(en|fr)/:page.html", "/$1/:page/", "/fr/tea.html", "/fr/tea/"},
		{"/app/:path((?!api/).*)", "/app/", "/app/a/b", "/app/"},
	} {
		got, matched := vercelRule(c.source, c.destination).apply(Target{Path: c.path})
		if !matched {
			got = ""
		}
		if got != c.want {
			t.Errorf("%s to %s: %s leads to %q, want %q", c.source, c.destination, c.path, got, c.want)
		}
	}
}
