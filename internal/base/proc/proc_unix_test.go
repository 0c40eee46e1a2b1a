//go:build unix

package proc_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/base/proc"
)

func shell(script string) proc.Spec { return proc.Spec{Argv: []string{"sh", "-c", script}} }

func TestRunReportsOutputAndStatus(t *testing.T) {
	spec := shell(`cat; echo "$GREETING" >&2; exit 3`)
	spec.Stdin, spec.Env = strings.NewReader("in"), []string{"GREETING=hello"}
	result, err := proc.Run(t.Context(), spec)
	if err != nil || string(result.Stdout) != "in" || string(result.Stderr) != "hello\n" || result.ExitCode != 3 || result.Truncated {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestRunFailsWithoutAnExitStatus(t *testing.T) {
	if _, err := proc.Run(t.Context(), proc.Spec{Argv: []string{"no-such-program"}}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("missing program: %v", err)
	}
	if _, err := proc.Run(t.Context(), shell("kill -9 $$")); err == nil {
		t.Error("a killed program gave no error")
	}
}

func TestOutputIsBoundedBetweenLines(t *testing.T) {
	spec := shell("seq 100000")
	spec.MaxOutput = 22
	result, err := proc.Run(t.Context(), spec)
	if want := "1\n2\n3\n4\n5\n[output left out]\n100000\n"; err != nil || string(result.Stdout) != want || !result.Truncated {
		t.Errorf("got %q, %v; want %q", result.Stdout, err, want)
	}
}

func TestCancelEndsTheWholeTree(t *testing.T) {
	scripts := map[string]string{"grandchild": `sh -c 'echo up; sleep 300' & wait`}
	if runtime.GOOS == "linux" {
		scripts["in its own session"] = `setsid sh -c 'echo up; sleep 300' & wait`
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			// The pipe reaches its end only when every process that holds it has.
			read, write, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer read.Close()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			cmd := proc.Command(ctx, "sh", "-c", script)
			cmd.Stdout = write
			if err := errors.Join(cmd.Start(), write.Close(), read.SetDeadline(time.Now().Add(time.Minute))); err != nil {
				t.Fatal(err)
			}
			if _, err := bufio.NewReader(read).ReadString('\n'); err != nil {
				t.Fatal(err)
			}
			cancel()
			if cmd.Wait() == nil {
				t.Error("the program was not stopped")
			}
			if _, err := io.ReadAll(read); err != nil {
				t.Errorf("a descendant is still alive: %v", err)
			}
		})
	}
}

func TestRunDoesNotWaitForStragglers(t *testing.T) {
	for status, script := range []string{"sleep 300 & echo done", "sleep 300 & echo done; exit 1"} {
		result, err := proc.Run(t.Context(), shell(script))
		if err != nil || string(result.Stdout) != "done\n" || result.ExitCode != status {
			t.Errorf("%s: got %+v, %v", script, result, err)
		}
	}
}

func TestDetach(t *testing.T) {
	spec := shell("mkdir started")
	spec.Dir = t.TempDir()
	if err := proc.Detach(spec); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(spec.Dir, "started")); err == nil {
			return
		}
	}
	t.Error("the program did not run")
}
