//go:build unix

package hook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/gatepost/gatepost/internal/testutil/gittest"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

type object = map[string]any

// noTODO fails each Markdown file under docs that holds TODO, at its line.
const noTODO = `after_tool:
  - match: {artifact: "docs/*.md"}
    checks:
      - command: {name: no-todo, run: [sh, -c, '! grep -Hn TODO "$@"', sh, "{files}"]}
`

// workspace is a person's home folder and a project, with an agent at work in it.
type workspace struct {
	*testing.T
	*gittest.Repo
	program, home string
	env           []string
	// cwd is where the agent is.
	cwd     string
	session string
	calls   int
}

// programs is the folder of the built programs.
var programs = sync.OnceValues(func() (string, error) { return testbin.Build("gatepost", "gatepost-hugo") })

// newWorkspace commits the files, given as pairs of name and content.
func newWorkspace(t *testing.T, files ...string) *workspace {
	t.Helper()
	t.Parallel()
	bin, err := programs()
	if err != nil {
		t.Fatal(err)
	}
	w := &workspace{T: t, Repo: gittest.New(t), program: filepath.Join(bin, "gatepost"), home: t.TempDir(), session: "s1"}
	w.Commit(append([]string{"README.md", "# Project\n"}, files...)...)
	w.cwd = w.Dir
	return w
}

type reply struct {
	stdout, stderr string
	status         int
}

func (r reply) String() string { return fmt.Sprintf("status %d\n%s%s", r.status, r.stdout, r.stderr) }

func (w *workspace) command(stdin string, args ...string) *exec.Cmd {
	command := exec.Command(w.program, args...)
	command.Dir, command.Stdin = w.Dir, strings.NewReader(stdin)
	command.Env = append([]string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "GATEPOST_WARM=0"}, w.env...)
	return command
}

// run runs a script where the agent is, unseen by any hook, and reports whether it succeeded.
func (w *workspace) run(script string) bool {
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env = w.cwd, []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "GIT_EDITOR=true"}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		command.Env = append(command.Env, "GIT_"+role+"_NAME=test", "GIT_"+role+"_EMAIL=test@example.com")
	}
	return command.Run() == nil
}

// answerAtTerminal runs a command that asks the person, and says yes.
func (w *workspace) answerAtTerminal(args ...string) {
	w.Helper()
	command := w.command("", args...)
	command.Stdin = nil
	terminal, err := pty.Start(command)
	if err != nil {
		w.Fatal(err)
	}
	defer terminal.Close()
	fmt.Fprintln(terminal, "y")
	shown, _ := io.ReadAll(terminal) // It ends with an error once the command has.
	if err := command.Wait(); err != nil {
		w.Fatalf("%v: %s", err, shown)
	}
}

func (w *workspace) gatepost(stdin string, args ...string) reply {
	w.Helper()
	var stdout, stderr bytes.Buffer
	command := w.command(stdin, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		w.Fatal(err)
	}
	return reply{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (w *workspace) trust() {
	w.Helper()
	w.says(w.gatepost("", "trust", "--yes"), "is trusted")
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// send delivers one of Claude Code's events.
func (w *workspace) send(event string, fields object, flags ...string) reply {
	w.Helper()
	payload := object{"session_id": w.session, "cwd": w.cwd, "hook_event_name": event}
	maps.Copy(payload, fields)
	return w.gatepost(encode(payload), append([]string{"hook", "--agent", "claude"}, flags...)...)
}

func (w *workspace) call(tool string, input object) object {
	w.calls++
	return object{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", w.calls)}
}

// ask returns the answer to a shell command, which is not run.
func (w *workspace) ask(command string) reply {
	w.Helper()
	return w.send("PreToolUse", w.call("Bash", object{"command": command}))
}

// write has the agent write a file, and returns the answer after it.
func (w *workspace) write(name, content string) reply {
	w.Helper()
	call := w.call("Write", object{"file_path": w.Path(name), "content": content})
	w.silent(w.send("PreToolUse", call))
	w.Write(name, content)
	return w.send("PostToolUse", call)
}

// shell has the agent run a command, and returns the answer after it.
func (w *workspace) shell(script string) reply {
	w.Helper()
	call := w.call("Bash", object{"command": script})
	w.silent(w.send("PreToolUse", call))
	if !w.run(script) {
		return w.send("PostToolUseFailure", call)
	}
	return w.send("PostToolUse", call)
}

func (w *workspace) silent(r reply) {
	w.Helper()
	if r != (reply{}) {
		w.Errorf("want no answer, got %v", r)
	}
}

// says asserts that the reply holds the texts, in this order.
func (w *workspace) says(r reply, texts ...string) {
	w.Helper()
	rest := r.stdout + r.stderr
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			w.Errorf("want %q in order within %v", texts, r)
			return
		}
	}
}

func (w *workspace) omits(r reply, text string) {
	w.Helper()
	if strings.Contains(r.stdout+r.stderr, text) {
		w.Errorf("want no %q within %v", text, r)
	}
}

func (w *workspace) stateDir() string { return filepath.Join(w.home, ".local", "state", "gatepost") }

// stored returns the content of all files under dir whose names end in suffix.
func (w *workspace) stored(dir, suffix string) (content string) {
	w.Helper()
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(name, suffix) {
			return err
		}
		file, err := os.ReadFile(name)
		content += string(file)
		return err
	})
	if err != nil {
		w.Fatal(err)
	}
	return content
}

func (w *workspace) expectLines(event string, want int) {
	w.Helper()
	ledger := w.stored(w.stateDir(), ".jsonl")
	if got := strings.Count(ledger, `"event":"`+event+`"`); got != want {
		w.Errorf("%d %s lines, want %d:\n%s", got, event, want, ledger)
	}
}
