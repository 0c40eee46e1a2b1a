package main

import (
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

const (
	hosts        = 20
	linksPerHost = 100
	hostDelay    = 50 * time.Millisecond
	// perHost is how many requests gatepost has open to one host.
	perHost = "2"
)

// links times the external link check against slow servers on loopback.
func (b *bench) links() {
	dir := b.folder()
	for host := range hosts {
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.%d:0", host+1))
		if b.fail(err); err != nil {
			return
		}
		wait := func(http.ResponseWriter, *http.Request) { time.Sleep(hostDelay) }
		server := &http.Server{Handler: http.HandlerFunc(wait)}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()

		// Each page links to every host, so that neither program is held up by the order.
		for link := range linksPerHost {
			name := filepath.Join(dir, "docs", fmt.Sprintf("page-%d.md", link))
			if host == 0 {
				b.write(name, "")
			}
			b.appendTo("", name, fmt.Sprintf("[link](http://%s/%d)\n", listener.Addr(), link))
		}
	}
	b.write(filepath.Join(dir, "gatepost.yaml"),
		"after_tool:\n  match: {artifact: docs/*.md}\n"+
			"  checks:\n    - links.http_status_is_200: {private_hosts: true}\n")
	check := process{dir: dir, argv: []string{"gatepost", "check", "--strict"}}
	lychee := process{dir: dir, argv: strings.Fields(
		"lychee --no-progress --host-request-interval 0s --host-concurrency " + perHost + " docs")}

	var cold, cached, peer samples
	for range b.rounds {
		b.freshHome()
		cold = append(cold, b.time(check))
		cached = append(cached, b.time(check))
		peer = append(peer, b.time(lychee))
	}
	work := fmt.Sprintf("%d external links on %d hosts", hosts*linksPerHost, hosts)
	b.row(work, cold, "lychee", peer, fmt.Sprintf("%s a reply, %s at a time per host", hostDelay, perHost))
	b.row("The same, second run", cached, "lychee", peer, "")
}
