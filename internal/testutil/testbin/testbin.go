// Package testbin builds this repository's programs for tests that run them.
package testbin

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gofrs/flock"
)

// environment is taken before any test changes HOME, which moves Go's caches.
var environment = os.Environ()

// Root returns the repository's root folder.
func Root() string {
	dir := startDir
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

var startDir, _ = os.Getwd()

// Build brings the named programs of cmd up to date in the repository's bin
// folder and returns that folder. Test packages share the result.
func Build(programs ...string) (string, error) {
	dir := filepath.Join(Root(), "bin")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	args := []string{"build", "-o", dir + string(filepath.Separator)}
	for _, program := range programs {
		args = append(args, "./cmd/"+program)
	}
	build := exec.Command("go", args...)
	build.Dir, build.Env = Root(), environment
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %v: %w\n%s", programs, err, output)
	}
	return dir, nil
}

// Path builds one program and returns its path.
func Path(tb testing.TB, program string) string {
	tb.Helper()
	dir, err := Build(program)
	if err != nil {
		tb.Fatal(err)
	}
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(dir, program)
}
