package output

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The files that hold redirect rules, in the order in which they apply. The
// first is an address; the others sit in the site's or the project's folder.
const (
	RedirectsFile = "/_redirects"
	NetlifyFile   = "netlify.toml"
	VercelFile    = "vercel.json"
)

// redirect is one rule of a host.
type redirect struct {
	From, To string
	Status   int
	// Force applies the rule even where a file exists.
	Force bool
	// A rule with these applies only to some visitors, so the file still counts.
	Conditions, Query map[string]any
	// pattern takes the place of From in a rule of Vercel's.
	pattern *regexp.Regexp
}

// SetRedirects reads the rules in one of the known files. A file that does
// not parse has no rules, as on the host.
func (x *Index) SetRedirects(file string, content []byte) {
	var rules []redirect
	switch file {
	case RedirectsFile:
		rules = parseRedirects(string(content))
	case NetlifyFile:
		var config struct{ Redirects []redirect }
		_ = toml.Unmarshal(content, &config)
		rules = config.Redirects
	case VercelFile:
		var config struct {
			Redirects, Rewrites []struct{ Source, Destination string }
		}
		_ = json.Unmarshal(content, &config)
		for _, rule := range append(config.Redirects, config.Rewrites...) {
			rules = append(rules, vercelRule(rule.Source, rule.Destination))
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.redirects[file] = rules
}

func parseRedirects(text string) []redirect {
	var rules []redirect
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		fields := strings.Fields(line)
		if len(fields) < 2 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		rule := redirect{From: fields[0]}
		for _, field := range fields[1:] {
			status, forced := strings.CutSuffix(field, "!")
			if code, err := strconv.Atoi(status); err == nil {
				rule.Status, rule.Force = code, forced
			} else if rule.To == "" && !IsRelative(field) {
				rule.To = field
			} else if key, value, isCondition := strings.Cut(field, "="); isCondition {
				rule.Conditions = map[string]any{key: value}
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

// redirect returns the destination of the first rule that matches a target.
func (x *Index) redirect(target Target, exists bool) (to string, found bool) {
	for _, file := range []string{RedirectsFile, NetlifyFile, VercelFile} {
		for _, rule := range x.redirects[file] {
			if exists && (!rule.Force || len(rule.Conditions)+len(rule.Query) > 0) {
				continue
			}
			if to, found := rule.apply(target); found {
				return to, rule.Status < 400
			}
		}
	}
	return "", false
}

// apply matches the rule against a target, with :name for one segment and
// * for any number, and fills in the destination.
func (r redirect) apply(target Target) (to string, matched bool) {
	if r.pattern != nil {
		match := r.pattern.FindStringSubmatchIndex(target.Path)
		if match == nil {
			return "", false
		}
		return string(r.pattern.ExpandString(nil, r.To, target.Path, match)), true
	}
	from := r.From
	if _, rest, absolute := strings.Cut(from, "://"); absolute {
		var host string
		if host, from, _ = strings.Cut(rest, "/"); hostName(host) != target.Host.Name {
			return "", false
		}
	}
	to = r.To
	from, ending, splat := strings.Cut(strings.Trim(Decode(from), "/"), "*")
	rest := strings.TrimPrefix(target.Path, "/")
	if ending != "" {
		if rest, matched = strings.CutSuffix(strings.TrimSuffix(rest, "/"), ending); !matched {
			return "", false
		}
	}
	patterns := strings.Split(from, "/")
	for i, pattern := range patterns {
		segment, below, _ := strings.Cut(rest, "/")
		isName := strings.HasPrefix(pattern, ":")
		switch {
		case splat && i == len(patterns)-1:
			tail, matched := strings.CutPrefix(rest, pattern)
			return strings.ReplaceAll(to, ":splat", tail), matched
		case isName && segment != "":
			to = strings.ReplaceAll(to, pattern, segment)
		case pattern != segment:
			return "", false
		}
		rest = below
	}
	return to, rest == ""
}
