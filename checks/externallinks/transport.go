package externallinks

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"syscall"
	"time"
)

// network is the world outside the check. Tests bring their own.
type network struct {
	resolver *net.Resolver
	proxy    func(*http.Request) (*url.URL, error)
	private  func(netip.AddrPort) bool
	tls      *tls.Config
	// backoff is the first wait before a retry. It doubles with each.
	backoff time.Duration
}

func systemNetwork() network {
	return network{
		resolver: net.DefaultResolver,
		proxy:    http.ProxyFromEnvironment,
		private:  func(to netip.AddrPort) bool { return isPrivateAddress(to.Addr()) },
		backoff:  500 * time.Millisecond,
	}
}

// proxyError is a proxy's refusal to open a tunnel.
type proxyError struct{ status int }

func (e proxyError) Error() string { return "the proxy answered " + statusText(e.status) }

// guard sends requests, directly or through the proxy, but none to a private
// address. It sees every hop of a redirect.
type guard struct {
	network
	allowPrivate    bool
	direct, proxied *http.Transport
	lookupTimeout   time.Duration
	// vetted holds the result of resolvesPrivately by host.
	vetted sync.Map
}

// maxHeaderBytes bounds the head of a response.
const maxHeaderBytes = 1 << 20

func newGuard(network network, options *Options) *guard {
	g := &guard{network: network, allowPrivate: options.PrivateHosts,
		lookupTimeout: time.Duration(options.RequestTimeout) / 4}
	transport := func(dialer *net.Dialer) *http.Transport {
		dialer.Resolver, dialer.Timeout = network.resolver, time.Duration(options.RequestTimeout)
		return &http.Transport{
			DialContext: dialer.DialContext, TLSClientConfig: network.tls.Clone(), ForceAttemptHTTP2: true,
			TLSHandshakeTimeout: dialer.Timeout, MaxResponseHeaderBytes: maxHeaderBytes,
			MaxIdleConns: maxRequests, MaxIdleConnsPerHost: options.PerHost,
		}
	}
	g.direct = transport(&net.Dialer{Control: g.vetAddress})
	// The proxy is the person's own choice, and usually has a private address.
	g.proxied = transport(&net.Dialer{})
	g.proxied.Proxy, g.proxied.MaxIdleConnsPerHost = network.proxy, maxRequests
	g.proxied.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, _ *http.Request,
		answer *http.Response) error {
		if answer.StatusCode != http.StatusOK {
			return proxyError{answer.StatusCode}
		}
		return nil
	}
	return g
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if !g.allowPrivate && isPrivateName(request.URL.Hostname()) {
		return nil, errPrivate
	}
	switch proxy, err := g.proxy(request); {
	case err != nil:
		return nil, &net.OpError{Op: "proxyconnect", Net: "tcp", Err: err}
	case proxy == nil:
		return g.direct.RoundTrip(request)
	}
	if !g.allowPrivate && g.resolvesPrivately(request.URL.Hostname()) {
		return nil, errPrivate
	}
	return g.proxied.RoundTrip(request)
}

// resolvesPrivately vets a host that the proxy will connect to. A name that
// does not resolve here is left to the proxy. Networks with a proxy often have
// no outside name service, so each name gets one short try.
func (g *guard) resolvesPrivately(host string) bool {
	lookup, _ := g.vetted.LoadOrStore(host, sync.OnceValue(func() bool {
		ctx, cancel := context.WithTimeout(context.Background(), g.lookupTimeout)
		defer cancel()
		addrs, _ := g.resolver.LookupNetIP(ctx, "ip", host)
		return slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return g.private(netip.AddrPortFrom(addr, 0)) })
	}))
	return lookup.(func() bool)() //nolint:forcetypeassert // Nothing else is stored.
}

// vetAddress runs between name resolution and connecting, so that a name
// cannot pass the test with one address and then be reached at another.
func (g *guard) vetAddress(_, address string, _ syscall.RawConn) error {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return fmt.Errorf("connect to %s: %w", address, err)
	}
	if !g.allowPrivate && g.private(to) {
		return errPrivate
	}
	return nil
}

func (g *guard) close() {
	g.direct.CloseIdleConnections()
	g.proxied.CloseIdleConnections()
}
