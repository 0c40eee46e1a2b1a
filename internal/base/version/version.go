// Package version names the build.
package version

import (
	"runtime/debug"
	"strings"
)

const module = "github.com/gatepost/gatepost"

// The release build sets these with -ldflags.
var (
	// Version is the release's number, without a leading v.
	Version = "dev"
	// Repository is the OWNER/NAME on GitHub that published the release.
	Repository = ""
)

// Source says what a dev build was made from, if Go has recorded that.
func Source() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || Version != "dev" {
		return ""
	}
	return source(info)
}

// Resolve takes the version from the module's tag, for a program that go install
// built. A build from an untagged commit or a changed tree stays dev.
func Resolve() {
	if Version != "dev" {
		return
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		Version = tagged(info)
	}
}

// stamped returns the version that Go gave this module. For an untagged commit it
// makes up one that ends in TIME-COMMIT, and it adds +dirty for changes.
func stamped(info *debug.BuildInfo) (number, commit string, changed bool) {
	for _, used := range append(info.Deps, &info.Main) {
		if rest, ok := strings.CutPrefix(used.Version, "v"); ok && used.Path == module && used.Replace == nil {
			number, changed = strings.CutSuffix(rest, "+dirty")
		}
	}
	parts := strings.FieldsFunc(number, func(c rune) bool { return c == '-' || c == '.' })
	if n := len(parts); n > 4 && len(parts[n-2]) == len("YYYYMMDDhhmmss") && len(parts[n-1]) == 12 {
		return "", parts[n-1], changed
	}
	return number, "", changed
}

func tagged(info *debug.BuildInfo) string {
	if number, _, changed := stamped(info); number != "" && !changed {
		return number
	}
	return "dev"
}

func source(info *debug.BuildInfo) string {
	number, commit, changed := stamped(info)
	origin := "commit " + commit
	switch {
	case commit == "" && (number == "" || !changed):
		return ""
	case commit == "":
		origin = "v" + number
	}
	if changed {
		origin += " with changes"
	}
	return origin
}
