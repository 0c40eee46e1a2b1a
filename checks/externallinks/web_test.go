package externallinks

import (
	"context"
	"encoding/binary"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
)

// web is a make-believe internet on loopback. Its name server gives 127.0.0.1
// for every name under .test and knows no other, and the servers that it
// starts count as public.
type web struct {
	network
	tb      testing.TB
	timeout time.Duration
	// dns is how the name server behaves: "", "down" or "denies all".
	dns string

	mu     sync.Mutex
	public map[uint16]bool
	hits   map[string]int
}

func newWeb(tb testing.TB) *web {
	tb.Helper()
	w := &web{tb: tb, timeout: 2 * time.Minute, public: map[uint16]bool{}, hits: map[string]int{}}
	w.network = network{
		resolver: &net.Resolver{PreferGo: true, Dial: w.dialNameServer},
		proxy:    func(*http.Request) (*url.URL, error) { return nil, nil },
		private:  func(to netip.AddrPort) bool { return !w.public[to.Port()] },
		backoff:  time.Millisecond,
	}
	return w
}

// serve starts a public server and returns its URL under a name.
func (w *web) serve(name string, handler http.HandlerFunc) string {
	return w.publish(name, httptest.NewServer(w.counting(handler)))
}

func (w *web) publish(name string, server *httptest.Server) string {
	w.tb.Cleanup(server.Close)
	w.public[netip.MustParseAddrPort(server.Listener.Addr().String()).Port()] = true
	return strings.Replace(server.URL, "127.0.0.1", name, 1)
}

func (w *web) counting(handler http.HandlerFunc) http.HandlerFunc {
	return func(out http.ResponseWriter, request *http.Request) {
		w.mu.Lock()
		w.hits[request.URL.Path]++
		w.mu.Unlock()
		handler(out, request)
	}
}

func (w *web) count(path string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hits[path]
}

func (w *web) wantHits(want map[string]int) {
	w.tb.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !maps.Equal(w.hits, want) {
		w.tb.Errorf("requests are %v, want %v", w.hits, want)
	}
}

// check runs the check on a page in which § stands for base.
func (w *web) check(base, page string, options ...checktest.Option) checktest.Result {
	w.tb.Helper()
	return w.checkFiles(base, "-- page.md --\n"+page, options...)
}

// checkFiles is like check, given a txtar archive.
func (w *web) checkFiles(base, archive string, options ...checktest.Option) checktest.Result {
	w.tb.Helper()
	check := *Check
	check.Run = func(ctx context.Context, pass *checks.Pass) error {
		ctx, cancel := context.WithTimeout(ctx, w.timeout)
		defer cancel()
		return run(ctx, pass, w.network)
	}
	return checktest.RunText(w.tb, &check, strings.ReplaceAll(archive, "§", base), options...)
}

func (w *web) dialNameServer(context.Context, string, string) (net.Conn, error) {
	if w.dns == "down" {
		return nil, net.ErrClosed
	}
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		var size uint16
		_ = binary.Read(server, binary.BigEndian, &size)
		query, _ := io.ReadAll(io.LimitReader(server, int64(size)))
		var message dnsmessage.Message
		if message.Unpack(query) == nil {
			reply, _ := w.answer(message).Pack()
			_, _ = server.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...))
		}
	}()
	return client, nil
}

func (w *web) answer(query dnsmessage.Message) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true}, Questions: query.Questions}
	header := dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}
	switch {
	case w.dns == "" && question.Type == dnsmessage.TypeNS:
		reply.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.NSResource{NS: dnsmessage.MustNewName("ns.test.")}}}
	case w.dns != "" || !strings.HasSuffix(question.Name.String(), ".test."):
		reply.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeA:
		reply.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
	}
	return reply
}
