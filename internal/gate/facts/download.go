package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// findDownloads adds the requests of git and of package managers.
func (c *call) findDownloads() {
	switch {
	case c.found.Commands[c.index].Help:
	case c.name == "git":
		c.findGitDownloads()
	case c.args.IsA(usage.Installer, c.name):
		words := slices.Concat(c.Words[1:], c.registries())
		for _, word := range words {
			if url := packageURL(word); url != "" {
				c.request(request{method: "GET", url: url, command: c.index})
			}
		}
	}
}

// registries returns the addresses that the line's variables or the project's
// .npmrc choose for a package manager.
func (c *call) registries() (addresses []string) {
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if upper := strings.ToUpper(name); strings.Contains(upper, "REGISTRY") || strings.Contains(upper, "INDEX") {
			addresses = append(addresses, c.Env[name])
		}
	}
	installs := len(c.args.Operands) > 0 && slices.Contains([]string{"install", "i", "ci", "add", "update"},
		c.args.Operands[0])
	if !installs || !c.asksState || c.isRemote() || !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, c.name) {
		return addresses
	}
	settings := world.EnvFile(c.world, c.places.Resolve(c.Dir, ".npmrc"))
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if _, host, _ := splitURL(settings[key]); strings.HasSuffix(key, "registry") && !c.args.Has("--registry") {
			addresses = append(addresses, "https://"+host)
		}
	}
	return addresses
}

// packageURL returns the address in a word such as --registry=URL, name@URL or
// git+URL, or "".
func packageURL(word string) string {
	if repository, ok := strings.CutPrefix(word, "github:"); ok {
		return "https://github.com/" + repository
	}
	scheme, rest, ok := strings.Cut(word, "://")
	if !ok {
		if strings.HasPrefix(word, "git@") {
			return word
		}
		return ""
	}
	scheme = scheme[strings.LastIndexAny(scheme, "=@+ ")+1:]
	if !slices.Contains([]string{"http", "https", "ssh", "git", "oci", "svn"}, scheme) {
		return ""
	}
	return scheme + "://" + rest
}

func (c *call) findGitDownloads() {
	if len(c.args.Operands) == 0 {
		return
	}
	remote := ""
	if words := c.args.Operands[1:]; len(words) > 0 {
		remote = words[0]
	}
	switch c.args.Operands[0] {
	case "clone", "submodule", "subtree":
		for _, word := range c.args.Operands[1:] {
			if isGitURL(word) {
				c.contact(nil, word, "GET")
			}
		}
	case "fetch", "pull", "ls-remote":
		config, _ := c.gitConfig(c.gitRepository())
		if !c.args.Has("--all") {
			c.contact(config, cmp.Or(remote, config.Get("branch."+c.found.Git.Branch+".remote"), "origin"), "GET")
			return
		}
		for _, key := range slices.Sorted(maps.Keys(config)) {
			if name, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(name, ".url") {
				c.contact(config, strings.TrimSuffix(name, ".url"), "GET")
			}
		}
	}
}

func isGitURL(word string) bool { return isRemoteName(word) && !strings.HasPrefix(word, "file:") }

// contact adds git's requests to a remote, which is a name or an address.
func (c *call) contact(config world.Config, remote, method string) {
	urls := config["remote."+remote+".url"]
	if pushed := config["remote."+remote+".pushurl"]; method == "POST" && len(pushed) > 0 {
		urls = pushed
	}
	if len(urls) == 0 && isGitURL(remote) {
		c.request(request{method: method, url: remote, command: c.index})
	}
	for _, url := range urls {
		if isGitURL(url) {
			c.request(request{method: method, url: withoutLogin(url), command: c.index})
		}
	}
}

// withoutLogin takes the user and the password out of an address.
func withoutLogin(url string) string {
	if login, _, _ := splitURL(url); login != "" && strings.Contains(url, "://") {
		return strings.Replace(url, login+"@", "", 1)
	}
	return url
}
