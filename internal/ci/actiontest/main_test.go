//go:build action && linux

package actiontest

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

const archive = "gatepost_linux_" + runtime.GOARCH + ".tar.gz"

// source is a clone of this repository, and dist holds its snapshot release.
var source, dist string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "gatepost-action-")
	if err == nil {
		source, dist = filepath.Join(dir, "source"), filepath.Join(dir, "dist")
		err = prepare(dir)
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		log.Print(err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func prepare(dir string) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			return errors.New("a network is reachable; run these tests as the package's comment says")
		}
	}
	config := filepath.Join(dir, "goreleaser.yaml")
	if err := writeHostConfig(config); err != nil {
		return err
	}
	for _, step := range []struct {
		dir  string
		argv []string
	}{
		{dir, []string{"ip", "link", "set", "lo", "up"}},
		{dir, []string{"git", "clone", "--quiet", "file://" + testbin.Root(), source}},
		{source, []string{"git", "remote", "set-url", "origin", "https://example.com/" + action}}, // GoReleaser wants a forge.
		{source, []string{"goreleaser", "check"}},
		{source, []string{"goreleaser", "release", "--snapshot", "--config", config}},
	} {
		if output, status := execute(step.dir, append(os.Environ(), "GITHUB_REPOSITORY="+action), step.argv...); status != 0 {
			return fmt.Errorf("%s: status %d\n%s", step.argv, status, output)
		}
	}
	return nil
}

// writeHostConfig narrows the release to this machine's target.
func writeHostConfig(path string) error {
	content, err := os.ReadFile(filepath.Join(testbin.Root(), ".goreleaser.yaml"))
	if err != nil {
		return err
	}
	var config struct {
		Builds []map[string]any
		Rest   map[string]any `yaml:",inline"`
	}
	if err := yaml.Unmarshal(content, &config); err != nil {
		return err
	}
	config.Rest["dist"] = dist
	for _, build := range config.Builds {
		build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	}
	if content, err = yaml.Marshal(config); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// execute returns a program's output and its status, which is -1 if it did not start.
func execute(dir string, env []string, argv ...string) (output string, status int) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, env
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err.Error(), -1
	}
	return string(printed), cmd.ProcessState.ExitCode()
}

// run runs a program, and asserts its status and parts of its output.
type run struct {
	dir string
	env []string
}

func (r run) expect(t *testing.T, argv []string, status int, parts ...string) string {
	t.Helper()
	output, got := execute(r.dir, r.env, argv...)
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%s does not print %q", argv[0], part)
		}
	}
	if got != status || t.Failed() {
		t.Fatalf("%s: status %d, want %d\n%s", argv, got, status, output)
	}
	return output
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func demoSite() string { return filepath.Join(testbin.Root(), "fixtures", "demo-site") }

const brokenPage = "---\ntitle: Oolong\n---\n\nSee the [kettle](/kettle/).\n"
