// Package need skips a test whose program is not installed. With CI set it
// fails the test, because a test that did not run has not passed.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Skip(tb, name+" is not installed")
	}
	return path
}

// Skip ends a test that this machine cannot run.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s, and with CI set no test may be skipped", reason)
	}
	tb.Skip(reason)
}
