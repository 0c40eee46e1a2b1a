//go:build e2e && linux

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/base/proc"
)

const commandTimeout = 5 * time.Minute

// machine is a new user's home folder, with gatepost and one committed Hugo site.
// Its folders' names test the quoting of installed commands.
type machine struct {
	t                  *testing.T
	home, site, remote string
	// bin holds gatepost, and tools what a test puts before the clients on PATH.
	bin, tools string
	env        []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	home, err := os.MkdirTemp("", "e2e") //nolint:usetesting // Clients leave processes that write there after they end.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	m := &machine{
		t: t, home: home, site: filepath.Join(home, "my site"), remote: filepath.Join(home, "remote.git"),
		bin: filepath.Join(home, "Zoë's tools"), tools: filepath.Join(home, "tools"),
	}
	path := append([]string{m.bin, m.tools, clientsDir()}, pathWithoutGatepost()...)
	m.env = []string{"HOME=" + home, "TERM=xterm", "PATH=" + strings.Join(path, ":")}
	m.write(filepath.Join(home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	m.write("hugo.toml", "baseURL = 'https://example.com/'\ndisableKinds = ['taxonomy', 'term']\n")
	m.write("layouts/all.html", "<main>{{ .Content }}</main>\n")
	m.write("content/_index.md", "---\ntitle: Home\n---\n\nWelcome.\n")
	m.run("cp", "-r", os.Getenv(binVariable), m.bin)
	m.run("git", "init", "--quiet", "--bare", m.remote)
	m.run("git", "init", "--quiet")
	m.run("git", "remote", "add", "origin", m.remote)
	m.run("git", "add", ".")
	m.run("git", "commit", "--quiet", "--message", "Start")
	return m
}

// path returns a name within the site, unless it is absolute.
func (m *machine) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.site, name)
}

func (m *machine) write(name string, content any) {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o755); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(m.path(name), []byte(asText(content)), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) append(name, content string) {
	m.t.Helper()
	before, _ := os.ReadFile(m.path(name))
	m.write(name, string(before)+content)
}

func (m *machine) has(name string) bool {
	_, err := os.Stat(m.path(name))
	return err == nil
}

// command prepares a program in the site, with only the machine's environment.
func (m *machine) command(ctx context.Context, argv ...string) *exec.Cmd {
	command := proc.Command(ctx, "env", argv...)
	command.Dir, command.Env = m.site, m.env
	return command
}

// try runs a program and returns its output and whether it succeeded.
func (m *machine) try(argv ...string) (output string, ok bool) {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), commandTimeout)
	defer cancel()
	combined, err := m.command(ctx, argv...).CombinedOutput()
	if ctx.Err() != nil {
		m.t.Fatalf("%q did not end:\n%s", argv, combined)
	}
	if len(combined) > 0 || err != nil {
		m.t.Logf("%q: %v\n%s", argv, err, combined)
	}
	return string(combined), err == nil
}

func (m *machine) run(argv ...string) string {
	m.t.Helper()
	output, ok := m.try(argv...)
	if !ok {
		m.t.FailNow()
	}
	return output
}

// pathWithoutGatepost keeps a gatepost that the developer has installed from
// standing in for one that a test removes.
func pathWithoutGatepost() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "gatepost"))
		return err == nil
	})
}
