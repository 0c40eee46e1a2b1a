// Package externallinks requests the links that lead to other sites. A link is
// good, broken, or could not be verified; only a good one is ever cached.
package externallinks

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/config"
)

//go:embed doc.md
var doc string

// Check is the links.http_status_is_200 check.
var Check = &checks.Check{
	Name:      "links.http_status_is_200",
	Doc:       doc,
	Options:   func() any { return defaults() },
	Validate:  checks.Method((*Options).validate),
	Restrict:  restrict,
	Defaults:  site.ContentRulesAtStop,
	RecheckOn: func(_ any, name string) bool { return isTemplate(name) },
	Network:   true,
	Run: func(ctx context.Context, pass *checks.Pass) error {
		return run(ctx, pass, systemNetwork())
	},
}

// Options tunes how links are requested.
type Options struct {
	// PrivateHosts allows loopback, private and link-local addresses.
	PrivateHosts bool `yaml:"private_hosts"`
	// Ignore holds hosts and URL prefixes that are not requested.
	Ignore []string `yaml:"ignore"`
	// PerHost is how many requests one host gets at a time.
	PerHost int `yaml:"per_host"`
	// RequestTimeout bounds the wait for one answer.
	RequestTimeout config.Duration `yaml:"request_timeout"`
	// Cache is how long a good link is not requested again.
	Cache config.Duration `yaml:"cache"`
}

func defaults() *Options {
	return &Options{PerHost: 2, RequestTimeout: config.Duration(15 * time.Second),
		Cache: config.Duration(24 * time.Hour)}
}

func (o *Options) validate() error {
	switch {
	case o.PerHost < 1 || o.PerHost > maxRequests:
		return fmt.Errorf("per_host is %d; use 1 to %d", o.PerHost, maxRequests)
	case o.RequestTimeout == 0:
		return errors.New("request_timeout is 0; give a time such as 15s")
	case time.Duration(o.Cache) > maxCacheAge:
		return errors.New("cache can be at most 30d")
	}
	return nil
}

// restrict drops all options, as each can loosen the check or let it press harder on a host.
func restrict(any) any { return defaults() }

// ignores reports whether an entry of Ignore covers the URL.
func (o *Options) ignores(address, host string) bool {
	return slices.ContainsFunc(o.Ignore, func(entry string) bool {
		entry = strings.TrimSuffix(strings.TrimPrefix(entry, "*."), "*")
		if !strings.Contains(entry, "/") {
			return strings.HasSuffix("."+host, "."+strings.ToLower(entry))
		}
		_, schemeless, _ := strings.Cut(address, "://")
		return strings.HasPrefix(address, entry) || strings.HasPrefix(schemeless, entry)
	})
}

func run(ctx context.Context, pass *checks.Pass, network network) error {
	options := checks.OptionsOf[Options](pass)
	links, err := collect(ctx, pass)
	if err != nil {
		return site.Explain(pass, err)
	}
	places := map[string][]site.Link{}
	for _, link := range links {
		switch target, err := normalize(link.URL); {
		case err != nil:
			report(pass, link, link.URL,
				verdict{broken, "it is not a valid URL (" + err.Error() + ")", "correct the address"})
		case !options.ignores(target.String(), target.Hostname()):
			places[target.String()] = append(places[target.String()], link)
		}
	}
	if pass.Overlay != nil {
		// The web has no baseline: a broken link is old if it was there at all.
		for address, links := range places {
			for _, link := range links {
				report(pass, link, address, verdict{state: broken})
			}
		}
		return nil
	}

	verdicts, err := verify(ctx, newChecker(options, network), openCache(pass.CacheDir, options),
		slices.Sorted(maps.Keys(places)))
	if err != nil {
		return err
	}
	unverifiedLinks := 0
	for address, verdict := range verdicts {
		if verdict.state == unverified {
			unverifiedLinks++
		}
		for _, link := range places[address] {
			report(pass, link, address, verdict)
		}
	}
	if unverifiedLinks > 0 {
		pass.Incomplete(fmt.Sprintf("%d of %d links could not be verified", unverifiedLinks, len(places)))
	}
	return nil
}

// verify requests the addresses that the cache does not vouch for.
func verify(ctx context.Context, checker *checker, cache *cache, addresses []string) (map[string]verdict, error) {
	defer checker.close()
	ctx, cancel := withMargin(ctx)
	defer cancel()
	var cached, fresh []string
	for _, address := range addresses {
		if cache.has(address) {
			cached = append(cached, address)
		} else {
			fresh = append(fresh, address)
		}
	}
	answers := checker.requestAll(ctx, fresh)
	if err := checker.outage(ctx, answers, cached); err != nil {
		return nil, err
	}
	verdicts := map[string]verdict{}
	for _, answer := range answers {
		if verdicts[answer.address] = judge(answer); verdicts[answer.address].state == good {
			cache.add(answer.address)
		}
	}
	cache.save()
	return verdicts, nil
}

// withMargin ends a little before ctx, so that what is known by then is reported and cached.
func withMargin(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, 2*time.Second)))
}

func report(pass *checks.Pass, link site.Link, key string, v verdict) {
	finding := checks.Finding{
		File: link.File, Line: link.Line, Column: link.Column, Key: key,
		Message: link.URL + " is broken: " + v.cause, Help: v.help,
	}
	if v.state == unverified {
		finding.Severity, finding.Message = checks.Warning, link.URL+" could not be verified: "+v.cause
	}
	if v.state != good {
		pass.Report(finding)
	}
}
