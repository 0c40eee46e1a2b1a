package gate

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// absoluteGlob anchors a glob, and resolves links in its literal start as the
// facts do in paths.
func absoluteGlob(glob, root string) string {
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	start, rest := doublestar.SplitPattern(glob)
	return path.Join(escapeGlob(filepath.ToSlash(project.Resolve(config.Path(root, start)))), rest)
}

// escapeGlob returns a glob that matches only the name. A ! means nothing in these globs.
func escapeGlob(name string) string {
	special := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)
	return special.Replace(name)
}

// touches says whether a path is, holds or may stand for a file that an absolute
// glob matches, or one in a folder that it matches.
func touches(glob string, p facts.Path) fit {
	glob, name := strings.ToLower(glob), strings.ToLower(p.Path)
	if doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name) {
		return fits
	}
	start := fixedStart(glob)
	if p.Wildcard || p.Unknown {
		if doublestar.MatchUnvalidated(name, start) {
			return fits
		}
		if at := strings.IndexAny(name, "*?[$"); at >= 0 {
			if strings.HasPrefix(start+"/", name[:at]) && (p.Unknown || strings.Contains(name[at:], "/")) {
				return mayFit
			}
			return misses
		}
	}
	takesAll := p.Recursive || p.Wildcard || p.Access == facts.Move
	return fitIf(takesAll && strings.HasPrefix(start+"/", name+"/"))
}

// fixedStart returns the file or folder that holds everything which a glob matches.
func fixedStart(glob string) string {
	start, _ := doublestar.SplitPattern(glob + "/*")
	return start
}

// spellGlob rewrites a doublestar glob for OPA's glob.match, whose **/ does not
// match at the top.
func spellGlob(glob string) string {
	rest, excludes := strings.CutPrefix(fspath.Slashed(glob), "!")
	if strings.HasSuffix(rest, "/") {
		rest += "**"
	}
	rest = strings.ReplaceAll(path.Clean(rest), "**/", "{,**/}")
	if excludes {
		return "!" + rest
	}
	return rest
}

// matchURL keeps a wildcard in the pattern's host from reaching into the path.
func matchURL(pattern, star, address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || !matchStars(pattern, star, address) {
		return false
	}
	_, afterScheme, _ := strings.Cut(pattern, "://")
	host, _, _ := strings.Cut(afterScheme, "/")
	return pattern == address || matchStars(host, star, parsed.Host)
}

// matchStars matches text against a pattern in which star stands for any text.
func matchStars(pattern, star, text string) bool {
	first, rest, wild := strings.Cut(pattern, star)
	text, ok := strings.CutPrefix(text, first)
	if !ok || !wild {
		return ok && text == ""
	}
	parts := strings.Split(rest, star)
	for _, part := range parts[:len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}
