package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// workplace is a project with a home folder of its own, in which a test plays
// the part of Claude Code.
type workplace struct {
	*testing.T
	program, root, home string
	env                 []string
	session             string
}

func newWorkplace(t *testing.T) *workplace {
	t.Helper()
	w := &workplace{T: t, program: testbin.Path(t, "gatepost"), session: "first"}
	// Not t.TempDir: a detached helper may still be writing when the test ends.
	base, err := os.MkdirTemp("", "runs") //nolint:usetesting // See above.
	w.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(base) })
	w.root, w.home = filepath.Join(base, "my site"), filepath.Join(base, "home")
	w.env = []string{"HOME=" + w.home, "USERPROFILE=" + w.home, "PATH=" + os.Getenv("PATH")}
	w.must(os.Mkdir(w.root, 0o700))
	return w
}

func (w *workplace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workplace) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(w.Context(), w.program, args...)
	command.Dir, command.Env = w.root, w.env
	return command
}

// gatepost runs a command that must end with the status, and returns its output.
func (w *workplace) gatepost(status int, args ...string) string {
	w.Helper()
	command := w.command(args...)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		w.Fatalf("gatepost %s: exit status %d, want %d\n%s", strings.Join(args, " "), got, status, output)
	}
	return string(output)
}

type payload map[string]any

func bash(command string) payload {
	return payload{"tool_name": "Bash", "tool_input": payload{"command": command}, "tool_use_id": fmt.Sprint(rand.Int64())}
}

func (w *workplace) hookCommand(event string, fields payload) *exec.Cmd {
	all := payload{"hook_event_name": event, "session_id": w.session, "cwd": w.root, "permission_mode": "default"}
	maps.Copy(all, fields)
	encoded, _ := json.Marshal(all)
	command := w.command("hook", "--agent", "claude")
	command.Stdin = strings.NewReader(string(encoded))
	return command
}

// hook sends one event and returns all that the hook printed.
func (w *workplace) hook(event string, fields payload) string {
	output, err := w.hookCommand(event, fields).CombinedOutput()
	if len(output) == 0 && err != nil {
		return err.Error()
	}
	return string(output)
}

// subjects counts the run's before_tool lines by their subject.
func (w *workplace) subjects(run string) map[string]int {
	w.Helper()
	var report struct{ Timeline []ledger.Entry }
	w.must(json.Unmarshal([]byte(w.gatepost(1, "status", run, "--format", "json")), &report))
	counts := map[string]int{}
	for _, entry := range report.Timeline {
		if entry.Event == "before_tool" {
			counts[entry.Subject]++
		}
	}
	return counts
}

func TestParallelHooksLoseNoLine(t *testing.T) {
	w := newWorkplace(t)
	var hooks sync.WaitGroup
	for i := range 200 {
		hooks.Go(func() {
			if said := w.hook("PreToolUse", bash(fmt.Sprint("echo ", i))); said != "" {
				t.Errorf("hook %d: %s", i, said)
			}
		})
	}
	hooks.Wait()
	counts := w.subjects(w.session)
	for i := range 200 {
		if n := counts[fmt.Sprint("echo ", i)]; n != 1 {
			t.Errorf("hook %d has %d lines", i, n)
		}
	}
	w.gatepost(0, "log", "verify")
}

func TestKilledHooksLeaveASoundLedger(t *testing.T) {
	w := newWorkplace(t)
	var mu sync.Mutex
	var finished []string
	var workers sync.WaitGroup
	const each = 50
	for worker := range 4 {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(worker)))
			// The delay homes in on the end of a hook, where it writes, on any machine.
			delay := 5 * time.Millisecond
			for i := range each {
				line := fmt.Sprint("echo ", worker, i)
				hook := w.hookCommand("PreToolUse", bash(line))
				if err := hook.Start(); err != nil {
					t.Error(err)
					return
				}
				killer := time.AfterFunc(time.Duration(float64(delay)*(0.8+0.4*random.Float64())), func() { _ = hook.Process.Kill() })
				if err := hook.Wait(); killer.Stop() || err == nil {
					delay = delay * 4 / 5
					mu.Lock()
					finished = append(finished, line)
					mu.Unlock()
				} else {
					delay = delay * 5 / 4
				}
			}
		})
	}
	workers.Wait()
	t.Logf("%d of %d hooks were killed", 4*each-len(finished), 4*each)
	w.gatepost(0, "log", "verify")
	if said := w.hook("PreToolUse", bash("echo last")); said != "" {
		t.Errorf("the next hook: %s", said)
	}
	counts := w.subjects(w.session)
	for _, line := range append(finished, "echo last") {
		if counts[line] != 1 {
			t.Errorf("%s has %d lines", line, counts[line])
		}
	}
	w.gatepost(0, "log", "verify")
}
