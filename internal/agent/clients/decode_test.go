package clients_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

var update = flag.Bool("update", false, "rewrite the golden file")

// recording is a file of fixtures/payloads.
type recording struct {
	client, name, event string
	payload             []byte
}

func recordings(tb testing.TB) (all []recording) {
	tb.Helper()
	files, err := filepath.Glob(filepath.Join(testbin.Root(), "fixtures", "payloads", "*", "*.json"))
	if err != nil || len(files) == 0 {
		tb.Fatalf("no payloads: %v", err)
	}
	for _, file := range files {
		payload, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		eventName, _, _ := strings.Cut(name, "-")
		all = append(all, recording{filepath.Base(filepath.Dir(file)), name, eventName, payload})
	}
	return all
}

// describe writes actions on one line.
func describe(actions []event.Event) string {
	var parts []string
	for _, action := range actions {
		part := strings.TrimSpace(action.Tool + " " + agent.Object(action.Args).Line())
		if action.Cwd != "" {
			part += " in " + filepath.ToSlash(action.Cwd)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestRecordedPayloads(t *testing.T) {
	var got strings.Builder
	for _, r := range recordings(t) {
		call, err := clients.Decode(r.client, r.event, r.payload)
		if err != nil {
			t.Errorf("%s/%s: %v", r.client, r.name, err)
		}
		fmt.Fprintf(&got, "%s/%s: %s session=%.8s", r.client, r.name, call.Kind, call.SessionID)
		for _, field := range [][2]string{
			{"cwd", call.Cwd}, {"agent", call.AgentName}, {"prompt", call.Prompt}, {"outcome", string(call.Outcome)}, {"actions", describe(call.Actions)},
		} {
			if field[1] != "" {
				fmt.Fprintf(&got, " %s=%s", field[0], field[1])
			}
		}
		fmt.Fprintf(
			&got,
			"%s%s\n",
			map[bool]string{true: " subagent"}[call.Subagent],
			map[bool]string{true: " asks"}[call.CanAsk],
		)
	}
	const golden = "testdata/recorded.txt"
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if diff := cmp.Diff(string(want), got.String()); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestSenderIsToldFromThePayload(t *testing.T) {
	for _, r := range recordings(t) {
		flags := []string{"", r.client}
		if r.client != "generic" && r.name != "agent-bootstrap" {
			flags = append(flags, "claude") // Other clients run its settings.
		}
		for _, configured := range flags {
			if call, err := clients.Decode(configured, r.event, r.payload); err != nil || call.Client != r.client {
				t.Errorf("%s/%s with --agent %q: client %q, error %v", r.client, r.name, configured, call.Client, err)
			}
		}
	}
}

func TestBadPayloadsAreRefused(t *testing.T) {
	for _, client := range clients.All() {
		for payload, cause := range map[string]string{
			"":                           "empty",
			`{"tool_name": "Ba`:          "truncated",
			"hello":                      "not JSON",
			"[]":                         "not one JSON object",
			"null":                       "not one JSON object",
			"{}{}":                       "not one JSON object",
			"{}":                         "names no event",
			strings.Repeat("[", 100_000): "not JSON",
		} {
			call, err := clients.Decode(client.Name, "", []byte(payload))
			if err == nil || !strings.Contains(err.Error(), cause) || call.Kind != event.BeforeTool ||
				call.Client != client.Name {
				t.Errorf("%s, %.20q: got %s %s, %v; want %q", client.Name, payload, call.Client, call.Kind, err, cause)
			}
		}
		if call, err := clients.Decode(client.Name, "Teatime", []byte("{}")); err == nil || call.Kind != event.BeforeTool {
			t.Errorf("%s: an unknown event gave %s, %v", client.Name, call.Kind, err)
		}
	}
}

func TestBrokenStopPayloadStaysAStop(t *testing.T) {
	if call, err := clients.Decode("codex", "Stop", nil); err == nil || call.Kind != event.TurnStop {
		t.Errorf("got %s, %v", call.Kind, err)
	}
}

func TestMoments(t *testing.T) {
	for _, test := range []struct {
		client, event, payload string
		kind                   event.Kind
		session                string
		outcome                event.Outcome
	}{
		{"claude", "SessionStart", "\uFEFF\uFEFF" + `{"source":"compact"}`, event.AfterCompact, "", ""},
		{"claude", "SubagentStop", `{"agent_id":"a","agent_type":""}`, "", "", ""},
		{"claude", "Notification", `{}`, "", "", ""},
		{"claude", "PostToolUse", `{"tool_name":"Bash","tool_input":{"command":"x"},"tool_response":{"backgroundTaskId":"b"}}`, event.AfterTool, "", ""},
		{"gemini", "PreCompress", `{"trigger":"manual"}`, event.BeforeCompact, "", ""},
		{"gemini", "SessionStart", `{"hook_event_name":"SessionStart","timestamp":"now"}`, event.SessionStart, "", ""},
		{"copilot", "agentStop", `{"sessionId":"child","parentAgentId":"parent"}`, "", "parent", ""},
		{"copilot", "subagentStop", `{"sessionId":"parent","parentAgentId":"parent"}`, event.SubagentStop, "parent", ""},
		{"copilot", "postToolUse", `{"toolName":"bash","toolArgs":{"command":"x"},"toolResult":{"textResultForLlm":"<shellId: 0 completed with exit code 3>"}}`, event.AfterTool, "", event.CallFailed},
		{"opencode", "session.created", `{"session":{"id":"child","root":"parent"}}`, event.SubagentStart, "parent", ""},
		{"opencode", "session.idle", `{"session":{"id":"child","root":"parent"}}`, event.SubagentStop, "parent", ""},
		{"opencode", "session.deleted", `{"session":{"id":"child","root":"parent"}}`, "", "parent", ""},
		{"opencode", "", `{"input":{"tool":"bash","args":{"command":"x"}},"output":{"metadata":{"exit":1}}}`, event.AfterTool, "", event.CallFailed},
		{"openclaw", "session_end", `{"event":{"reason":"compaction"}}`, "", "", ""},
		{"cursor", "stop", `{"status":"aborted"}`, "", "", ""},
		{"generic", "", `{"event":"agent:session:start","run_id":"r","sessionId":"its own"}`, event.SessionStart, "r", ""},
	} {
		call, err := clients.Decode(test.client, test.event, []byte(test.payload))
		if err != nil || call.Client != test.client || call.Kind != test.kind || call.SessionID != test.session ||
			call.Outcome != test.outcome {
			t.Errorf("%+v: got %s %q %q %q, %v", test, call.Client, call.Kind, call.SessionID, call.Outcome, err)
		}
	}
}

func TestOpenClawIsNotAskedWithNobodyThere(t *testing.T) {
	call, err := clients.Decode("openclaw", "", []byte(`{"unattended":true,"event":{"toolName":"ls","params":{}}}`))
	if err != nil || call.CanAsk {
		t.Errorf("CanAsk is %t, %v", call.CanAsk, err)
	}
}

func TestCursorRootsOnWindows(t *testing.T) {
	call, err := clients.Decode("cursor", "sessionStart", []byte(`{"workspace_roots":["/C:/site","/D:/notes"]}`))
	if err != nil || call.Cwd != "C:/site" || !cmp.Equal(call.Dirs, []string{"D:/notes"}) {
		t.Errorf("got %q and %q, %v", call.Cwd, call.Dirs, err)
	}
}

func TestFoldersAddedToClaudeCode(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", dir)
	if err := os.WriteFile(
		filepath.Join(dir, "settings.json"),
		[]byte(`{"permissions":{"additionalDirectories":["../docs"]}}`),
		0o600,
	); err != nil {
		t.Fatal(err)
	}
	call, err := clients.Decode("claude", "PreToolUse", []byte(`{"tool_name":"TodoWrite"}`))
	if err != nil || !cmp.Equal(call.Dirs, []string{"../docs"}) {
		t.Errorf("got %q, %v", call.Dirs, err)
	}
}

func BenchmarkDecode(b *testing.B) {
	payload, err := os.ReadFile(filepath.Join(testbin.Root(), "fixtures", "payloads", "claude", "PreToolUse-Bash.json"))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := clients.Decode("claude", "PreToolUse", payload); err != nil {
			b.Fatal(err)
		}
	}
}
