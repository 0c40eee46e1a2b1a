package externallinks

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
)

func TestIsPrivateAddress(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 0.1.2.3 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::1",
		false: "1.2.3.4 172.32.0.1 100.128.0.1 2600::1 ::ffff:1.2.3.4 64:ff9b::1.2.3.4",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := isPrivateAddress(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s: private is %t", address, got)
			}
		}
	}
}

func TestIsPrivateName(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "localhost LOCALHOST. app.localhost intranet printer.local db.internal 2130706433 0x7f.1 127.1 a..",
		false: "gohugo.io local.example.com 1.example 1.2.3.4 2600::1",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := isPrivateName(name); got != want {
				t.Errorf("%s: private is %t", name, got)
			}
		}
	}
}

func TestPrivateAddressesAreNotRequested(t *testing.T) {
	w, dir := newWeb(t), t.TempDir()
	shared := checktest.Env(func(env *checks.Env) { env.CacheDir = dir })
	inside := httptest.NewServer(w.counting(byStatus))
	defer inside.Close()
	named := strings.Replace(inside.URL, "127.0.0.1", "inside.test", 1)
	redirector := w.serve("a.test", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, named+"/200", http.StatusFound)
	})
	const refused = ` <!-- want warning "private address" -->`
	for _, link := range []string{inside.URL + "/200", named + "/200", redirector + "/go"} {
		if result := w.check(link, "<§>"+refused); len(result.Incomplete) != 1 {
			t.Errorf("%s counts as verified", link)
		}
	}
	w.wantHits(map[string]int{"/go": 1})

	// With the real test of addresses. What was allowed once is not good from the cache.
	w.private = systemNetwork().private
	w.check(named, "<§/200>", shared, checktest.Options("private_hosts: true"))
	w.check(named, "<§/200>"+refused, shared)
	w.wantHits(map[string]int{"/go": 1, "/200": 1})
}

func TestUntrustedOptionsHaveNoEffect(t *testing.T) {
	loose := &Options{PrivateHosts: true, Ignore: []string{"com"}, PerHost: 100}
	if got, ok := Check.Restrict(loose).(*Options); !ok || got.PrivateHosts || got.Ignore != nil || got.PerHost != 2 {
		t.Errorf("restricted options are %+v", got)
	}
}

func TestProxy(t *testing.T) {
	w := newWeb(t)
	proxy := httptest.NewServer(w.counting(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		byStatus(w, r)
	}))
	defer proxy.Close()
	w.proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
	w.check("", `
<http://far.invalid/200>
<http://far.invalid/404> <!-- want "404" -->
<https://far.invalid/> <!-- want warning "the proxy answered 403" -->
<http://inside.test/private/200> <!-- want warning "private address" -->
`)
	if w.count("/200") != 1 || w.count("/private/200") != 0 {
		t.Errorf("the proxy saw %v", w.hits)
	}
	proxy.Close()
	w.check("", "<http://far.invalid/200>", checktest.WantError("no host could be reached.*the proxy is out of reach"))
}
