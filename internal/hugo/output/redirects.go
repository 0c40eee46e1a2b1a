package output

import (
	"encoding/json"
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
			rules = append(rules, redirect{From: rule.Source, To: rule.Destination})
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
			if exists && !rule.Force {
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
// * or :name* for the rest, and fills in the destination.
func (r redirect) apply(target Target) (to string, matched bool) {
	from := r.From
	if _, rest, absolute := strings.Cut(from, "://"); absolute {
		var host string
		if host, from, _ = strings.Cut(rest, "/"); hostName(host) != target.Host.Name {
			return "", false
		}
	}
	to = r.To
	from, rest := strings.Trim(Decode(from), "/"), strings.TrimPrefix(target.Path, "/")
	for pattern := range strings.SplitSeq(from, "/") {
		segment, below, _ := strings.Cut(rest, "/")
		prefix, splat := strings.CutSuffix(pattern, "*")
		switch {
		case splat && strings.HasPrefix(pattern, ":"):
			return strings.NewReplacer(pattern, rest, prefix, rest).Replace(to), true
		case splat:
			tail, matched := strings.CutPrefix(rest, prefix)
			return strings.ReplaceAll(to, ":splat", tail), matched
		case strings.HasPrefix(pattern, ":") && segment != "":
			to = strings.ReplaceAll(to, pattern, segment)
		case pattern != segment:
			return "", false
		}
		rest = below
	}
	return to, rest == ""
}
