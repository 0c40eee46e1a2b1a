package build

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// Need is something that a site needs and did not get. It is never the fault
// of the content.
type Need struct {
	// What completes "the site needs", and Remedy says how to provide it.
	What, Remedy string
	// Refused says that gatepost refused it, for lack of trust or being offline.
	Refused bool
	// OtherHugo says that another build or version of Hugo may do.
	OtherHugo bool
	// HasStandIn says that pages may render without it, under [Spec.StandIns].
	HasStandIn bool
	// IsRemote says that it is a remote resource. Most templates log an error and go on without one.
	IsRemote bool
	// MayBeMistake says that a change which brings the need has more likely a typo or an outdated call.
	MayBeMistake bool
}

// OtherVersion is the need of a site that uses what this Hugo has removed.
var OtherVersion = Need{MayBeMistake: true, HasStandIn: true, What: "another version of Hugo",
	Remedy: "update the site, or " + ownHugo, OtherHugo: true}

// needs recognises Hugo's messages. The first that matches applies.
var needs = []struct {
	pattern *regexp.Regexp
	Need
}{
	{regexp.MustCompile(`the folder of theme (".*") is empty`),
		Need{What: "the theme $1, whose folder is empty",
			Remedy: "fetch it with `git submodule update --init --recursive`"}},
	{regexp.MustCompile(`(?i)install PostCSS|"postcss" not found`),
		Need{HasStandIn: true, What: "PostCSS",
			Remedy: "install Node.js and run `npm install`, or `npm install postcss postcss-cli`"}},
	{regexp.MustCompile(`(?i)install TailwindCSS|"tailwindcss" not found`),
		Need{HasStandIn: true, What: "Tailwind CSS",
			Remedy: "install Node.js and run `npm install`, or `npm install tailwindcss @tailwindcss/cli`"}},
	{regexp.MustCompile(`(?i)install Dart Sass|TOCSS-DART.*not (found in PATH|available)`),
		Need{HasStandIn: true, What: "Dart Sass", Remedy: "install it so that `sass` is on PATH"}},
	{regexp.MustCompile(`bad option: --permission`),
		Need{HasStandIn: true, What: "a newer Node.js", Remedy: "install one that has the option --permission"}},
	{regexp.MustCompile(`need the extended version`),
		Need{HasStandIn: true, What: "LibSass, which only Hugo's extended edition has", Remedy: ownHugo,
			OtherHugo: true}},
	{regexp.MustCompile(`"?([\w.-]+)"?(?: binary)? (?:not found in \$?PATH|is not installed)|` +
		`binary with name "(\S+)" not found`),
		Need{HasStandIn: true, What: "the program $1$2", Remedy: "install it so that it is on PATH"}},
	{regexp.MustCompile(`not available in your current Hugo version`),
		Need{What: "a feature that this Hugo lacks", Remedy: ownHugo, OtherHugo: true}},
	{regexp.MustCompile(`module (".*?") not found in "(?:[^"]*/)?node_modules`),
		Need{What: "the theme or module $1, from npm", Remedy: "run `npm install`"}},
	{regexp.MustCompile(`"get(?:json|csv)" is not a valid cache name|` +
		`for language ".*": failed to decode "(?:versions|roles)"`),
		OtherVersion},
	{missingModule,
		Need{MayBeMistake: true, What: "the theme or module $1",
			Remedy: "fetch it with `git submodule update --init --recursive` or `hugo mod get`"}},
	{regexp.MustCompile(`failed to (?:download|list|get) modules?|failed to load modules: .*(?:go (?:mod|get|` +
		`list)|failed to get)`),
		Need{What: "modules that could not be downloaded",
			Remedy: "run `hugo mod get` with Go installed and a network"}},
	{regexp.MustCompile(`(?i)failed to (?:read|load) Git|not a git repository`),
		Need{What: "its git history, because enableGitInfo is set",
			Remedy: "run in a git repository that has a commit"}},
	{regexp.MustCompile(`(?:Could not resolve|Cannot find (?:module|package)|Can't resolve) (["'][@\w][^"']*["'])`),
		Need{HasStandIn: true, What: "the npm package $1", Remedy: "run `npm install`"}},
	{regexp.MustCompile(`GetRemote.*(?:dial tcp|proxyconnect|no such host|timeout|Forbidden|Too Many Requests)`),
		Need{IsRemote: true, What: "a remote resource that could not be fetched", Remedy: "run with a network"}},
	{regexp.MustCompile(`access denied: "(.*?)" is not whitelisted in policy "security.allowContent"`),
		Need{MayBeMistake: true, HasStandIn: true, What: "pages of type $1, which this Hugo refuses by default",
			Remedy: `set security.allowContent = [".*"] in Hugo's configuration, or ` + ownHugo, OtherHugo: true}},
	{regexp.MustCompile(`access denied: (".*?") is not whitelisted in policy (".*?")`),
		Need{HasStandIn: true, What: "$1, which this Hugo's security policy does not allow",
			Remedy: "add it to $2 in Hugo's configuration, or " + ownHugo, OtherHugo: true}},
	{regexp.MustCompile(`was deprecated in Hugo|was removed in Hugo|` +
		`function "(?:getJSON|getCSV)" not defined|no such template "_internal/|partial "partials/.*" not found|` +
		`can't evaluate field (?:Authors?|Social|IsServer|IsMultiLingual|GoogleAnalytics|DisqusShortname|` +
		`LastChange|RSSLink|Hugo|ToCSS|PostCSS|Babel|GetJSON|GetCSV) in type (?:page\.(?:Site|Page)|` +
		`\*?hugolib\.|interface)`),
		OtherVersion},
}

var missingModule = regexp.MustCompile(`module (".*?") not found`)

const ownHugo = "install the Hugo that the site is made for, on PATH or as hugo.binary in gatepost.yaml"

// ErrOffline is what Hugo's requests fail with in an offline run.
var ErrOffline = errors.New("gatepost is offline")

var refusal = regexp.MustCompile(`access denied: (".*?") is not whitelisted in policy "security\.(exec|http)`)

// Need returns what the site needs to be rid of the problem, if it is of that kind.
func (p Problem) Need(spec Spec) (Need, bool) {
	if p.Warning || p.RemovedKey() != "" {
		return Need{}, false
	}
	switch match := refusal.FindStringSubmatch(p.Text); {
	case match != nil && !spec.Trusted:
		return Need{What: match[1], Remedy: "run `gatepost trust` to allow it", Refused: true,
			HasStandIn: match[2] == "exec", IsRemote: match[2] == "http"}, true
	case !spec.Trusted && missingModule.MatchString(p.Text) && spec.Read(path.Join(spec.Dir, "go.mod")) != nil:
		return Need{What: "Go to find its modules", Remedy: "run `gatepost trust` to allow it", Refused: true}, true
	case spec.Offline && (match != nil && match[2] == "http" || strings.Contains(p.Text, "GOPROXY=off") ||
		strings.Contains(p.Text, ErrOffline.Error())):
		return Need{What: "the network", Remedy: "run without --offline", Refused: true,
			IsRemote: !strings.Contains(p.Text, "GOPROXY=off")}, true
	}
	for _, known := range needs {
		if match := known.pattern.FindStringSubmatchIndex(p.Text); match != nil {
			need := known.Need
			need.What = string(known.pattern.ExpandString(nil, need.What, p.Text, match))
			need.Remedy = string(known.pattern.ExpandString(nil, need.Remedy, p.Text, match))
			return need, true
		}
	}
	return Need{}, false
}

var versionDependent = regexp.MustCompile(`deprecated|function ".*" not defined|` +
	`can't evaluate field \w+ in type (?:page\.|\*?hugolib\.)`)

// DependsOnVersion reports whether the problem is an error of a kind that another version of Hugo may not have.
func (p Problem) DependsOnVersion() bool { return !p.Warning && versionDependent.MatchString(p.Text) }

// wrongVersion matches Hugo's warning about module.hugoVersion.
var wrongVersion = regexp.MustCompile(`Module ".*" is not compatible with this Hugo version: ([^;]*)`)

// NeedOf is like [Problem.Need], but also knows the versions of Hugo that the
// site says it is made for.
func (s *Site) NeedOf(problem Problem, spec Spec) (Need, bool) {
	need, found := problem.Need(spec)
	if found || !problem.DependsOnVersion() {
		return need, found
	}
	for _, warning := range s.Problems {
		if match := wrongVersion.FindStringSubmatch(warning.Text); match != nil &&
			strings.ContainsAny(match[1], "0123456789") {
			return Need{What: "another version of Hugo (" + match[1] + ")", Remedy: ownHugo, OtherHugo: true,
				HasStandIn: true}, true
		}
	}
	return Need{}, false
}

// WantsOtherHugo reports whether another Hugo may build what this one did not.
func (s *Site) WantsOtherHugo(spec Spec) bool {
	for _, problem := range s.Problems {
		if need, _ := problem.Need(spec); need.OtherHugo || problem.DependsOnVersion() {
			return true
		}
	}
	return false
}

// CheckThemes stops the site if a theme's folder is empty, as that of a
// submodule is until it is fetched. Hugo itself would build an empty site.
// What a theme imports may be empty on purpose.
func (s *Site) CheckThemes() {
	for _, dir := range s.OwnThemeDirs {
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
			s.Stop(fmt.Errorf("the folder of theme %q is empty", filepath.Base(dir)))
		}
	}
}

// Stop records the error at which Hugo gave up.
func (s *Site) Stop(err error) {
	s.Stopped = true
	s.Report(Problems(err.Error())...)
}
