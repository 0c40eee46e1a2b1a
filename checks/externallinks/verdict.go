package externallinks

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

type state int

const (
	good state = iota
	broken
	unverified
)

// verdict is what an answer says about a link.
type verdict struct {
	state       state
	cause, help string
}

const (
	helpBroken = "correct the address or remove the link"
	helpManual = "open it in a browser, or list it under ignore"
)

func judge(a answer) verdict {
	if a.err != nil {
		return judgeError(a.err)
	}
	status, cause := a.response.StatusCode, "it answers "
	if final := a.response.Request.URL.String(); final != a.address {
		cause = "it redirects to " + final + ", which answers "
	}
	cause += statusText(status)
	switch {
	case challenges(a.response):
		return verdict{unverified, cause + " with a challenge for robots", helpManual}
	case status == http.StatusOK:
		return verdict{state: good}
	case throttles(a.response):
		return verdict{unverified, cause + ", so " + errThrottled.Error(), "check again later"}
	case slices.Contains([]int{400, 401, 403, 405, 406, 407, 451, 999}, status):
		return verdict{unverified, cause + ", as hosts do that refuse robots or want a login", helpManual}
	case status >= 500:
		return verdict{broken, cause, "check again later; if it stays so, remove the link"}
	default:
		return verdict{broken, cause, helpBroken}
	}
}

func judgeError(err error) verdict {
	certificate, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errPrivate):
		return verdict{unverified, errPrivate.Error(), "list it under ignore, or set private_hosts: true"}
	case errors.Is(err, errThrottled):
		return verdict{unverified, errThrottled.Error(), "check again later"}
	case errors.Is(err, errOutOfTime):
		return verdict{unverified, errOutOfTime.Error(),
			"check again, as good links are cached, or raise the rule's timeout"}
	case proxyAtFault(err):
		return verdict{unverified, causeOf(err), helpManual}
	case badCertificate:
		return verdict{broken, "its certificate is not valid (" +
			strings.TrimPrefix(certificate.Err.Error(), "x509: ") + ")", helpBroken}
	default:
		return verdict{broken, causeOf(err), helpBroken}
	}
}

// mayPass reports whether the trouble with an answer may be gone on a retry.
func mayPass(a answer) bool {
	if a.err == nil {
		status := a.response.StatusCode
		return !challenges(a.response) &&
			(status/100 == 5 || status == http.StatusRequestTimeout || throttles(a.response))
	}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](a.err)
	return !badCertificate && !noSuchHost(a.err) &&
		!errors.Is(a.err, errPrivate) && !errors.Is(a.err, errThrottled) && !errors.Is(a.err, errRedirects)
}

// challenges recognises the firewalls that put a test for robots before a page.
func challenges(response *http.Response) bool {
	return slices.ContainsFunc([]string{"Cf-Mitigated", "X-Amzn-Waf-Action", "X-Vercel-Mitigated", "Sg-Captcha"},
		func(header string) bool { return response.Header.Get(header) != "" })
}

func noSuchHost(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsNotFound && !proxyAtFault(err)
}

// proxyAtFault reports whether the proxy was out of reach or refused to serve.
// A 5xx is its way to say that it could not reach the host.
func proxyAtFault(err error) bool {
	if refusal, ok := errors.AsType[proxyError](err); ok {
		return refusal.status < http.StatusInternalServerError
	}
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "proxyconnect"
}

// causeOf describes an error without the addresses and ports that differ from run to run.
func causeOf(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	prefix := ""
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "proxyconnect" {
		prefix = "the proxy is out of reach: "
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return prefix + "there is no host named " + lookup.Name
	} else if ok {
		return prefix + "no name server answered for " + lookup.Name
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return prefix + "the connection was closed without an answer"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return prefix + err.Error()
}

func statusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

// outage returns an error if no host could be reached, which says more about
// this machine than about any link. cached are addresses that were good lately.
func (c *checker) outage(ctx context.Context, answers []answer, cached []string) error {
	tried := slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return errors.Is(a.err, errPrivate) })
	if len(tried) == 0 || c.reached.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.options.RequestTimeout))
	defer cancel()
	if n := len(cached); n > 0 {
		c.requestAll(ctx, slices.Compact([]string{cached[0], cached[n/2], cached[n-1]}))
	}
	if c.reached.Load() {
		return nil
	}
	// Some systems deny every name when they are offline. A name server that
	// knows a top-level domain can be believed about the others.
	if !slices.ContainsFunc(tried, func(a answer) bool { return !noSuchHost(a.err) }) {
		if servers, _ := c.guard.resolver.LookupNS(ctx, "com."); len(servers) > 0 {
			return nil
		}
	}
	return fmt.Errorf("no host could be reached, so no link was judged (%s: %s); check the network and the "+
		"proxy settings, or use --offline",
		tried[0].address, causeOf(tried[0].err))
}
