package checks

import (
	"path"
	"strings"

	"github.com/gatepost/gatepost/internal/base/fspath"
)

// CleanName returns the project-relative name for a path written in an option,
// with either separator.
func CleanName(written string) string { return path.Clean(fspath.Slashed(written)) }

// EscapeGlob returns a glob that matches only the name.
func EscapeGlob(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if strings.IndexByte(`\*?[]{}!`, c) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(c)
	}
	return escaped.String()
}
