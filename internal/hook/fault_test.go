//go:build unix

package hook_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/event"
)

// beforeShell holds, for each client, its before-tool event and a payload with
// places for the folder and the command.
var beforeShell = map[string]struct{ event, payload string }{
	"claude":   {"PreToolUse", `{"session_id":"s1","hook_event_name":"PreToolUse","cwd":%s,"tool_name":"Bash","tool_input":{"command":%s}}`},
	"codex":    {"PreToolUse", `{"session_id":"s1","turn_id":"t","hook_event_name":"PreToolUse","cwd":%s,"tool_name":"Bash","tool_input":{"command":%s}}`},
	"gemini":   {"BeforeTool", `{"session_id":"s1","timestamp":"t","hook_event_name":"BeforeTool","cwd":%s,"tool_name":"run_shell_command","tool_input":{"command":%s}}`},
	"copilot":  {"preToolUse", `{"sessionId":"s1","timestamp":1,"cwd":%s,"toolName":"bash","toolArgs":{"command":%s}}`},
	"cursor":   {"preToolUse", `{"conversation_id":"s1","cursor_version":"3","hook_event_name":"preToolUse","cwd":%s,"tool_name":"Shell","tool_input":{"command":%s}}`},
	"opencode": {"tool.execute.before", `{"cwd":%s,"input":{"tool":"bash","sessionID":"s1"},"output":{"args":{"command":%s}}}`},
	"openclaw": {"before_tool_call", `{"cwd":%s,"event":{"toolName":"exec","params":{"command":%s}},"ctx":{"sessionId":"s1"}}`},
	"vscode":   {"PreToolUse", `{"session_id":"s1","timestamp":"t","hook_event_name":"PreToolUse","cwd":%s,"tool_name":"run_in_terminal","tool_input":{"command":%s}}`},
	"generic":  {"before_tool", `{"event":"before_tool","run_id":"s1","cwd":%s,"tool":"shell","args":{"command":%s}}`},
}

var refusal = regexp.MustCompile(`"(deny|ask|needs_approval)"`)

// forEachClient sends every client's payload for a command, all at once. A
// non-nil damage rewrites the payload and the event's name first.
func (w *workspace) forEachClient(command string, damage func(payload, event string) (string, string), verify func(client string, r reply)) {
	var group sync.WaitGroup
	for _, client := range clients.All() {
		form, known := beforeShell[client.Name]
		if !known {
			w.Errorf("no payload for %s", client.Name)
			continue
		}
		payload, name := fmt.Sprintf(form.payload, encode(w.Dir), encode(command+" # "+client.Name)), form.event
		if damage != nil {
			payload, name = damage(payload, name)
		}
		group.Go(func() { verify(client.Name, w.gatepost(payload, "hook", "--agent", client.Name, "--event", name)) })
	}
	group.Wait()
}

func (w *workspace) refusedFor(cause string) func(string, reply) {
	return func(client string, r reply) {
		if !refusal.MatchString(r.stdout) || !strings.Contains(r.stdout, cause) {
			w.Errorf("%s: want a refusal that names %q, got %.1000v", client, cause, r)
		}
	}
}

func (w *workspace) passed(client string, r reply) {
	if r.status != 0 || refusal.MatchString(r.stdout) {
		w.Errorf("%s: want a pass, got %v", client, r)
	}
}

func TestABadPayloadStopsTheCall(t *testing.T) {
	for name, c := range map[string]struct {
		damage func(payload, event string) (string, string)
		cause  string
	}{
		"empty":         {func(_, e string) (string, string) { return "", e }, "empty"},
		"truncated":     {func(p, e string) (string, string) { return p[:len(p)-5], e }, "JSON"},
		"not an object": {func(_, e string) (string, string) { return "[1]", e }, "object"},
		"no command":    {func(p, e string) (string, string) { return strings.Replace(p, `"command"`, `"x"`, 1), e }, "command"},
		"unknown event": {func(_, _ string) (string, string) { return "{}", "Surprise" }, "Surprise"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.forEachClient("ls", c.damage, w.refusedFor(c.cause))
		})
	}
}

func TestAHugePayloadStopsTheCall(t *testing.T) {
	w, huge := newWorkspace(t), strings.Repeat(" ", event.MaxBytes+1)
	for client, form := range beforeShell {
		w.refusedFor("limit of 64 MiB")(client, w.gatepost(huge, "hook", "--agent", client, "--event", form.event))
	}
}

func TestABrokenSetUpStopsTheCall(t *testing.T) {
	const policy, head = ".gatepost/policy/p.rego", "package gatepost.gates.p\n\n"
	for name, c := range map[string]struct{ file, content, cause string }{
		"configuration": {"gatepost.yaml", "\nbefor_tool: {}\n", "gatepost.yaml:2"},
		"policy":        {policy, head + "objections contains {\n", "p.rego:"},
		"builtin error": {policy, head + `objections contains "x" if to_number(input.tool) > 1`, "to_number"},
		"endless policy": {policy, head + `objections contains "x" if {
			n := numbers.range(1, 2000)
			some a in n; some b in n; some c in n
			a + b + c < 0
		}`, "deadline"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, c.file, c.content)
			w.forEachClient("ls", nil, w.refusedFor(c.cause))
		})
	}
}

func TestAUsageFaultStopsACallButNeverHoldsTheAgent(t *testing.T) {
	w := newWorkspace(t)
	w.says(w.send("PreToolUse", w.call("Bash", object{"command": "ls"}), "--nonsense"), denies, "nonsense")
	if r := w.send("Stop", nil, "--nonsense"); r.status != 0 || strings.Contains(r.stdout, blocks) {
		t.Errorf("the stop was refused: %v", r)
	}
}

func TestABrokenConfigurationCanBeRepaired(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", "mode: [\n")
	file := object{"file_path": w.Path("gatepost.yaml"), "content": "mode: enforce\n"}
	prompt := w.send("UserPromptSubmit", object{"prompt": "fix it"})
	w.omits(prompt, blocks)
	w.says(prompt, "gatepost.yaml")
	w.silent(w.send("PreToolUse", w.call("Read", file)))
	w.says(w.send("PreToolUse", w.call("Write", file)), asks, "tamper")
	w.says(w.send("PreToolUse", w.call("Write", object{"file_path": "other.md", "content": ""})), denies, "gatepost.yaml")
	w.omits(w.send("Stop", nil), blocks)
}

func TestAFailingLedgerStopsOnlyRiskyCalls(t *testing.T) {
	for name, breakState := range map[string]func(w *workspace){
		"unusable folder": func(w *workspace) {
			if err := os.WriteFile(filepath.Join(w.home, ".local"), nil, 0o600); err != nil {
				w.Fatal(err)
			}
		},
		"full disk": func(w *workspace) {
			w.ask("ls")
			limited := filepath.Join(w.home, "limited")
			script := fmt.Sprintf("#!/bin/sh\ntrap '' XFSZ; ulimit -f 0; exec %q \"$@\"\n", w.program)
			if err := os.WriteFile(limited, []byte(script), 0o700); err != nil {
				w.Fatal(err)
			}
			w.program = limited
		},
		"held locks": func(w *workspace) {
			w.ask("git push")
			locks, _ := filepath.Glob(filepath.Join(w.stateDir(), "*", "*", "*lock"))
			deeper, _ := filepath.Glob(filepath.Join(w.stateDir(), "*", "*", "*", "*lock"))
			for _, name := range append(locks, deeper...) {
				lock := flock.New(name)
				if err := lock.Lock(); err != nil {
					w.Fatal(err)
				}
				w.Cleanup(func() { _ = lock.Close() })
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			breakState(w)
			w.forEachClient("git push", nil, w.refusedFor("external_write"))
			w.forEachClient("ls", nil, func(client string, r reply) {
				w.passed(client, r)
				w.says(r, "gatepost could not")
			})
		})
	}
}

func TestAnEditThatTheLedgerMissedStillCounts(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO+"before_tool: {allow: [command: git push]}\n")
	w.trust()
	w.silent(w.ask("ls"))
	heads, _ := filepath.Glob(filepath.Join(w.stateDir(), "runs", "*", "head"))
	if err := errors.Join(os.Remove(heads[0]), os.Mkdir(heads[0], 0o700)); err != nil {
		t.Fatal(err)
	}
	w.Write("docs/a.md", "TODO\n")
	w.says(w.send("PostToolUse", w.call("Write", object{"file_path": "docs/a.md", "content": "TODO\n"})), "docs/a.md:1", "could not write the ledger")
	w.says(w.ask("git push"), asks)

	if err := os.Remove(heads[0]); err != nil {
		t.Fatal(err)
	}
	w.says(w.ask("git push"), asks)
	w.says(w.send("Stop", nil), blocks, "docs/a.md:1")
}

func TestDamagedCachesChangeNoVerdict(t *testing.T) {
	const gate = `package gatepost.gates.own

objections contains {"class": "external_write", "decision": "deny", "message": "no"} if input.commands[_].argv[0] == "frob"
`
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(content []byte) []byte { return content[:len(content)/2] },
		"changed":   func(content []byte) []byte { return bytes.ReplaceAll(content, []byte("b"), []byte("c")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := startSite(t, ".gatepost/policy/own.rego", gate)
			w.silent(w.write("content/c.md", goodPage("Good.")))
			w.silent(w.endsAs("verified"))
			w.says(w.ask("frob"), denies, "own]")
			w.Write("content/c.md", deadPage)
			damaged := 0
			err := filepath.WalkDir(filepath.Join(w.home, ".cache"), func(name string, entry fs.DirEntry, err error) error {
				if content, unread := os.ReadFile(name); err == nil && unread == nil && entry.Type().IsRegular() {
					damaged++
					err = errors.Join(os.Remove(name), os.WriteFile(name, damage(content), 0o600))
				}
				return err
			})
			if err != nil || damaged == 0 {
				t.Fatalf("damaged %d files: %v", damaged, err)
			}
			w.says(w.ask("frob"), denies, "own]")
			w.says(w.endsAs("failed"), "content/c.md:7")
			w.Write("content/c.md", goodPage("Mended."))
			w.silent(w.endsAs("verified"))
		})
	}
}

func TestAnswersRightlyUnderLoad(t *testing.T) {
	w := newWorkspace(t)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { w.forEachClient("git push", nil, w.refusedFor("external_write")) })
		group.Go(func() { w.forEachClient("ls", nil, w.passed) })
	}
	group.Wait()
}

func TestLargeCallsAreOrdinary(t *testing.T) {
	w := newWorkspace(t)
	w.silent(w.write("data.txt", strings.Repeat("A line of ordinary text.\n", 210_000)))
	w.silent(w.ask("cat > notes.md <<'EOF'\n" + strings.Repeat("Never run `rm -rf ~`.\n", 2000) + "EOF\n"))
}

func TestACheckThatHangsOrDiesIsNeverVerified(t *testing.T) {
	for name, run := range map[string]string{"hangs": "[sleep, '60']", "is missing": "[no-such-program]", "is killed": "[sh, -c, 'kill -9 $$']"} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, "gatepost.yaml", "after_tool: {match: {artifact: a.md}, timeout: 1s, checks: [command: {run: "+run+"}]}\n")
			w.trust()
			w.says(w.write("a.md", "text\n"), "not verified")
			w.omits(w.send("Stop", nil), blocks)
			if r := w.gatepost("", "status", "s1"); r.status == 0 {
				t.Errorf("the run is verified: %v", r)
			}
		})
	}
}
