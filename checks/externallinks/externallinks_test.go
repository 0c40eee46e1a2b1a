package externallinks

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// byStatus answers with the status that ends the path.
func byStatus(w http.ResponseWriter, r *http.Request) {
	status, _ := strconv.Atoi(path.Base(r.URL.Path))
	w.WriteHeader(status)
}

func TestStatuses(t *testing.T) {
	w := newWeb(t)
	result := w.check(w.serve("a.test", byStatus), `
[a](§/200)
[a](§/204) <!-- want "answers 204" -->
[a](§/404) <!-- want "/404 is broken: it answers 404 Not Found; correct the address" -->
[a](§/410) <!-- want "410 Gone" -->
[a](§/401) <!-- want warning "could not be verified: it answers 401" -->
[a](§/403) <!-- want warning "403" -->
[a](§/999) <!-- want warning "999" -->
[a](§/500) <!-- want "500 Internal Server Error" -->
[a](§/503) <!-- want "503 Service Unavailable" -->
[a](https://gone.invalid/) <!-- want "there is no host named gone.invalid" -->
[a](http://a.test:port/) <!-- want "not a valid URL" -->
`)
	w.wantHits(map[string]int{"/200": 1, "/204": 1, "/404": 1, "/410": 1, "/401": 1, "/403": 1, "/999": 1, "/500": 3, "/503": 3})
	if got := fmt.Sprint(result.Incomplete); got != "[3 of 10 links could not be verified]" {
		t.Errorf("incomplete: %s", got)
	}
}

func TestOnlyGetDecidesAndTheBodyIsNotDownloaded(t *testing.T) {
	w := newWeb(t)
	result := w.check(w.serve("a.test", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || !strings.Contains(r.UserAgent(), "gatepost") || r.Header.Get("Accept") == "" {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		_ = http.NewResponseController(w).Flush()
		for r.URL.Path == "/endless" && r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 1<<10))
		}
		<-r.Context().Done()
	}), "<§/endless> <§/stalled>", checktest.Options("request_timeout: 1h"))
	w.wantHits(map[string]int{"/endless": 1, "/stalled": 1})
	if result.Incomplete != nil {
		t.Errorf("incomplete: %v", result.Incomplete)
	}
}

func TestRobotChallenge(t *testing.T) {
	w := newWeb(t)
	w.check(w.serve("a.test", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cf-Mitigated", "challenge")
		byStatus(w, r)
	}), `<§/503> <§/202> <!-- want warning "503.*challenge" warning "202.*challenge" -->`)
}

func TestRedirects(t *testing.T) {
	w := newWeb(t)
	w.check(w.serve("a.test", func(w http.ResponseWriter, r *http.Request) {
		hops, err := strconv.Atoi(r.URL.Path[1:])
		switch {
		case err == nil && hops > 0:
			http.Redirect(w, r, strconv.Itoa(hops-1), http.StatusFound)
		case r.URL.Path == "/loop", r.URL.Path == "/cookie" && len(r.Cookies()) == 0:
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/missing", http.StatusMovedPermanently)
		case r.URL.Path == "/file":
			http.Redirect(w, r, "file:///page.md", http.StatusFound)
		case r.URL.Path == "/missing", r.Referer() != "":
			http.NotFound(w, r)
		}
	}), `
<§/10> <§/cookie>
<§/11> <!-- want "more than 10" -->
<§/loop> <!-- want "in a loop" -->
<§/moved> <!-- want "redirects to http.*/missing, which answers 404" -->
<§/file> <!-- want "answers 302" -->
`)
}

func TestCertificates(t *testing.T) {
	w := newWeb(t)
	server := httptest.NewUnstartedServer(w.counting(byStatus))
	server.Config.ErrorLog, server.EnableHTTP2 = log.New(io.Discard, "", 0), true
	server.StartTLS()
	base := w.publish("127.0.0.1", server)
	w.tls = &tls.Config{RootCAs: x509.NewCertPool()}
	w.check(base, `<§/200> <!-- want "certificate is not valid" -->`)
	w.tls.RootCAs.AddCert(server.Certificate())
	w.check(base, "<§/200>")
	w.check(strings.Replace(base, "127.0.0.1", "other.test", 1), `<§/200> <!-- want "not other.test" -->`)
	w.wantHits(map[string]int{"/200": 1})
}

func TestRetriesThenNamesTheCause(t *testing.T) {
	w := newWeb(t)
	base := w.serve("a.test", func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Connection", "close")
		switch {
		case r.URL.Path == "/hangs":
			<-r.Context().Done()
		case r.URL.Path == "/resets", r.URL.Path == "/recovers" && w.count("/recovers") == 1:
			panic(http.ErrAbortHandler)
		case r.URL.Path == "/recovers" && w.count("/recovers") == 2:
			out.WriteHeader(http.StatusBadGateway)
		}
	})
	closed := httptest.NewServer(nil)
	refused := w.publish("b.test", closed)
	closed.Close()
	w.check(base, "<§/recovers> <§/resets> <"+refused+`> <!-- want "closed without an answer" "refused" -->`)
	w.wantHits(map[string]int{"/recovers": 3, "/resets": 3})
	w.check(base, `<§/hangs> <!-- want "no answer within 400ms" -->`, checktest.Options("request_timeout: 400ms"))
}

func TestTheWholeRunIsBounded(t *testing.T) {
	w := newWeb(t)
	w.timeout = 2 * time.Second
	result := w.check(w.serve("a.test", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
		`<§/1> <§/2> <§/3> <!-- want warning "out of time" warning "out of time" warning "out of time" -->`)
	if len(result.Incomplete) != 1 {
		t.Errorf("incomplete: %v", result.Incomplete)
	}
}

func TestThrottlingPausesTheWholeHost(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			t.Parallel()
			w := newWeb(t)
			var resume atomic.Int64
			w.check(w.serve("a.test", func(w http.ResponseWriter, r *http.Request) {
				if resume.CompareAndSwap(0, time.Now().Add(time.Second).UnixNano()) {
					w.Header().Set("Retry-After", "1")
					w.WriteHeader(status)
					return
				}
				if time.Now().UnixNano() < resume.Load() {
					t.Errorf("%s was requested during the pause", r.URL)
				}
				byStatus(w, r)
			}), `<§/a/200> <§/b/200> <§/404> <!-- want "404" -->`, checktest.Options("per_host: 1"))
		})
	}
}

func TestAThrottledLinkIsNeverVerified(t *testing.T) {
	for pause, most := range map[string]int{"3600": 2, "0": maxStrikes + 1, "": maxStrikes + 1} {
		w, page := newWeb(t), ""
		for i := range 30 {
			page += fmt.Sprintf("<§/?%d> <!-- want warning `limiting requests` -->\n", i)
		}
		result := w.check(w.serve("a.test", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", pause)
			w.WriteHeader(http.StatusTooManyRequests)
		}), page)
		if len(result.Incomplete) != 1 || w.count("/") > most {
			t.Errorf("Retry-After %q: %d requests, incomplete: %v", pause, w.count("/"), result.Incomplete)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{" 7": 7 * time.Second, "Fri, 15 Jan 2027 12:00:30 GMT": 30 * time.Second} {
		if got, ok := retryAfter(http.Header{"Retry-After": {value}}, now); got != want || !ok {
			t.Errorf("%q gives %v, %t", value, got, ok)
		}
	}
	if got, ok := retryAfter(http.Header{"Retry-After": {"99999999999999999999"}}, now); got < maxPause || !ok {
		t.Errorf("a huge pause gives %v, %t", got, ok)
	}
	if _, ok := retryAfter(http.Header{"Retry-After": {"soon"}}, now); ok {
		t.Error("a word was read as a pause")
	}
}

func TestEachAddressOnceAndTwoAtATime(t *testing.T) {
	w, page, want := newWeb(t), "", map[string]int{}
	for i := range 200 {
		page += fmt.Sprintf("<§/%d#a> <§/%[1]d#b>\n\n", i)
		want[fmt.Sprint("/", i)] = 1
	}
	var busy atomic.Int32
	w.check(w.serve("a.test", func(http.ResponseWriter, *http.Request) {
		if n := busy.Add(1); n > 2 {
			t.Errorf("%d requests at a time", n)
		}
		time.Sleep(time.Millisecond)
		busy.Add(-1)
	}), page)
	w.wantHits(want)
}

func TestWhichLinksAreRequested(t *testing.T) {
	w := newWeb(t)
	base := w.serve("a.test", func(http.ResponseWriter, *http.Request) {})
	w.check(base, "[a](§/inline) ![b](§/image) §/bare [c][used] `§/code` [d](/internal) [e](mailto:a@b.test)\n"+
		"[f](<§/a b?q=é é>) [g](§/100%) <§/skip/me> <https://www.ignored.invalid/x>\n\n[used]: §/definition\n[unused]: §/unused\n",
		checktest.Options("ignore: [ignored.invalid, '"+base+"/skip/']"))
	w.wantHits(map[string]int{"/inline": 1, "/image": 1, "/bare": 1, "/definition": 1, "/a b": 1, "/100%": 1})
}

func TestASitesLinksAreTakenAsRendered(t *testing.T) {
	bin, err := testbin.Build("gatepost-hugo")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	w := newWeb(t)
	w.checkFiles(w.serve("a.test", byStatus), `
-- hugo.toml --
baseURL = "https://own.invalid/"
-- layouts/all.html --
<a href="§/layout/404">footer</a> <!-- want "404" -->
<link rel="preconnect" href="§/hint/404"><a href="§/edit/404/{{ .Path }}">edit</a>{{ .Content }}
-- layouts/_shortcodes/ticket.html --
<a href="§/ticket/{{ .Get 0 }}">ticket</a>
-- content/a.md --
---
title: A
---
[own](https://own.invalid/a/) [good](§/200)

{{< ticket 410 >}} <!-- want "/ticket/410 is broken" -->
-- README.md --
<§/readme/404> <!-- want "404" -->
`, checktest.Match("**/*.md"))
	w.wantHits(map[string]int{"/200": 1, "/layout/404": 1, "/ticket/410": 1, "/readme/404": 1})
}

func TestChangeToAMenu(t *testing.T) {
	bin, err := testbin.Build("gatepost-hugo")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	w := newWeb(t)
	w.checkFiles(w.serve("a.test", byStatus), `
-- hugo.toml --
[[menus.main]]
url = "§/menu/404" # want "404"
-- layouts/all.html --
<a href="§/layout/404">footer</a>{{ range site.Menus.main }}<a href="{{ .URL }}">x</a>{{ end }}{{ .Content }}
-- content/a.md --
<§/page/404>
`, checktest.Match("**/*.md"), checktest.Change(&checks.Change{
		Files:  []checks.ChangedFile{{Path: "hugo.toml", Kind: checks.Modified}},
		Before: func(string) ([]byte, error) { return nil, nil },
	}))
	w.wantHits(map[string]int{"/menu/404": 1})
}

func TestOnlySuccessesAreCached(t *testing.T) {
	w, dir := newWeb(t), t.TempDir()
	base, shared := w.serve("a.test", byStatus), checktest.Env(func(env *checks.Env) { env.CacheDir = dir })
	const page = `<§/200> <§/404> <§/403> <!-- want "404" warning "403" -->`
	w.check(base, page, shared)
	w.check(base, page, shared)
	w.wantHits(map[string]int{"/200": 1, "/404": 2, "/403": 2})

	w.check(base, "<§/200>", shared, checktest.Options("cache: 1ns"))
	w.check(base, "<§/200>", shared, checktest.Options("cache: 0s"))
	file := filepath.Join(dir, "links", "good.json")
	if content, err := os.ReadFile(file); err != nil || strings.Contains(string(content), "a.test") {
		t.Errorf("the cache holds %q, %v", content, err)
	}
	if err := os.WriteFile(file, []byte("{torn"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.check(base, "<§/200>", shared)
	w.wantHits(map[string]int{"/200": 4, "/404": 2, "/403": 2})
}

func TestNoNetworkIsSaidOnce(t *testing.T) {
	for _, dns := range []string{"down", "denies all"} {
		w := newWeb(t)
		w.dns = dns
		w.check("", "<https://a.invalid/> <https://b.invalid/>", checktest.WantError("no host could be reached.*--offline"))
	}
}

func TestALoneDeadLinkIsNoOutage(t *testing.T) {
	w, dir := newWeb(t), t.TempDir()
	w.check("", `<https://typo.invalid/> <!-- want "no host named" -->`)

	base, shared := w.serve("a.test", byStatus), checktest.Env(func(env *checks.Env) { env.CacheDir = dir })
	closed := httptest.NewServer(nil)
	page := "<§/200> <" + w.publish("b.test", closed) + `> <!-- want "refused" -->`
	closed.Close()
	w.check(base, page, shared)
	w.check(base, page, shared) // Now the only host that answers is in the cache.
}

func TestABaselineMakesNoRequest(t *testing.T) {
	w := newWeb(t)
	base := w.serve("a.test", byStatus)
	now := w.check(base, `<§/404#a> <!-- want "404" -->`)
	before := w.check(base, `<§/404#b> <!-- want "" -->`, checktest.Overlay(map[string][]byte{}))
	w.wantHits(map[string]int{"/404": 1})
	if now.Findings[0].Key != before.Findings[0].Key {
		t.Errorf("keys differ: %q and %q", now.Findings[0].Key, before.Findings[0].Key)
	}
}

// BenchmarkSlowHosts checks 2,000 links on 20 hosts that each take 20 ms, so one second is the floor.
func BenchmarkSlowHosts(b *testing.B) {
	w := newWeb(b)
	var page strings.Builder
	for range 20 {
		base := w.serve("127.0.0.1", func(http.ResponseWriter, *http.Request) { time.Sleep(20 * time.Millisecond) })
		for i := range 100 {
			fmt.Fprintf(&page, "<%s/%d>\n\n", base, i)
		}
	}
	for b.Loop() {
		w.check("", page.String())
	}
}
