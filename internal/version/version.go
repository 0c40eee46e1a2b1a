// Package version names the build.
package version

// Version is set by the release build with -ldflags.
var Version = "dev"
