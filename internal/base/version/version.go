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

func tagged(info *debug.BuildInfo) string {
	for _, used := range append(info.Deps, &info.Main) {
		number, isTag := strings.CutPrefix(used.Version, "v")
		// Go makes up v1.2.4-0.TIME-COMMIT for an untagged commit, and adds +dirty for changes.
		if used.Path == module && used.Replace == nil && isTag && strings.Count(number, "-") < 2 &&
			!strings.Contains(number, "+") {
			return number
		}
	}
	return "dev"
}
