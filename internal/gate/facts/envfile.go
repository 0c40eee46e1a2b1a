package facts

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
	"github.com/gatepost/gatepost/internal/gate/facts/world"
)

// pickedValue returns the value that a substitution such as
// $(grep ^NAME= .env | cut -d= -f2) takes from an environment file, or "".
func (c *call) pickedValue(part shell.Unknown) string {
	var values []string
	for _, p := range c.found.Paths {
		if !isEnvFile(p.Path) || !slices.Contains(part.Producers, p.Command) || !c.settingsHold(p.Path) {
			continue
		}
		for _, producer := range part.Producers {
			s := c.searchOf(c.calls[producer])
			if s == nil || c.calls[producer].args.Has("-v", "--invert-match") {
				continue
			}
			for name, value := range world.EnvFile(c.world, p.Path) {
				if line := name + "=" + value; s.prints(line, 0, len(line)) {
					values = append(values, value)
				}
			}
		}
	}
	// Of several lines, one that names a remote host is the one that matters.
	slices.Sort(values)
	if at := slices.IndexFunc(values, func(value string) bool {
		return slices.ContainsFunc(hostsInAddress(value), func(host string) bool {
			return host != "" && !isLoopback(host)
		})
	}); at >= 0 || len(values) == 1 {
		return values[max(at, 0)]
	}
	return ""
}

// connectsWith reports whether a word is a value from an environment file that a
// database client takes for its connection string.
func (c *call) connectsWith(word string) bool {
	return c.args.IsA(usage.Database, c.name) && c.isEnvFileText(word) &&
		(slices.Contains(c.args.Operands, word) || word == c.option("-d", "--dbname", "-u"))
}

// showsOnlySettings reports whether a search of an environment file on disk
// prints nothing but plain settings, such as a port or a mode.
func (s *search) showsOnlySettings(file string) bool {
	if !s.isExact || s.seeksSecrets() || !isEnvFile(file) {
		return false
	}
	if c := s.calls[s.command]; c.earlier.files || c.earlier.tree || !c.settingsHold(file) {
		return false
	}
	text, err := world.Read(s.world, file, maxScannedFile/16)
	if err != nil || strings.Contains(text, "\x00") || s.credentialIn(file, text) != "" {
		return false
	}
	for line := range strings.Lines(text) {
		if s.prints(line, 0, len(line)) && !isPlainSetting(line) {
			return false
		}
	}
	return true
}

// isPlainSetting reports whether a line sets a name that does not speak of a secret
// to a short number, a short word, or an address with no login, path or query.
func isPlainSetting(line string) bool {
	const longestNumber, longestWord = 5, 16
	name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
	if !ok || secret.IsName(name) || speaksOfSecrets(strings.TrimSuffix(name, "_URL")) {
		return false
	}
	value = strings.Trim(value, ` "'`)
	isMadeOf := func(set string) bool { return strings.Trim(value, set) == "" }
	if _, address, isURL := strings.Cut(value, "://"); isURL {
		return !strings.ContainsAny(strings.TrimSuffix(address, "/"), "@/?#; ")
	}
	return len(value) <= longestNumber && isMadeOf("0123456789") || isLoopback(value) ||
		len(value) <= longestWord && isMadeOf("abcdefghijklmnopqrstuvwxyz-_./")
}
