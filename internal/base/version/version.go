// Package version names the build.
package version

// The release build sets these with -ldflags.
var (
	// Version is the release's number, without a leading v.
	Version = "dev"
	// Repository is the OWNER/NAME on GitHub that published the release.
	Repository = ""
)
