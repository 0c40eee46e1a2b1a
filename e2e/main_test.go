//go:build e2e && linux

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// binVariable hands the built programs to the tests, and shows that they are inside the namespace.
const binVariable = "GATEPOST_E2E_BIN"

// clientsDir holds the clients' commands.
func clientsDir() string {
	prefix := cmp.Or(os.Getenv("GATEPOST_E2E_CLIENTS"), filepath.Join(testbin.Root(), "e2e", "testdata", "clients"))
	return filepath.Join(prefix, "node_modules", ".bin")
}

func TestMain(m *testing.M) {
	if os.Getenv(binVariable) != "" {
		m.Run()
		return
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runIsolated starts the tests again with no network but loopback, and with
// processes of their own, which all end when the tests do.
func runIsolated() error {
	if _, err := os.Stat(clientsDir()); err != nil {
		return fmt.Errorf("install the clients with npm ci --prefix e2e/testdata/clients: %w", err)
	}
	bin, err := testbin.Build("...")
	if err != nil {
		return err
	}
	args := []string{"--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"}
	args = append(args, "sh", "-c", `ip link set lo up && "$@"`, "sh")
	tests := exec.Command("unshare", append(args, os.Args...)...)
	tests.Env = append(os.Environ(), binVariable+"="+bin)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}
