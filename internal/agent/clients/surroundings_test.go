package clients_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
)

func decode(t *testing.T, client, eventName, payload string) agent.Call {
	t.Helper()
	call, err := clients.Decode(client, eventName, []byte(payload))
	if err != nil {
		t.Fatalf("%s: %v", payload, err)
	}
	return call
}

func TestClaudeCodeIsAskedOnlyWhereAPersonAnswers(t *testing.T) {
	t.Setenv("CLAUDE_CODE_SESSION_ID", "s")
	for _, test := range []struct {
		host, attended, mode string
		want                 bool
	}{
		{"cli", "1", "bypassPermissions", true},
		{"sdk-cli", "0", "default", false},
		{"sdk-ts", "", "default", false},
		{"claude-code-github-action", "0", "default", false},
		{"claude-vscode", "1", "default", true},
		{"claude-vscode", "1", "auto", false},
		{"claude-desktop", "1", "bypassPermissions", false},
	} {
		t.Setenv("CLAUDE_CODE_ENTRYPOINT", test.host)
		t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", test.attended)
		payload := fmt.Sprintf(`{"session_id":"s","permission_mode":%q,"tool_name":"TodoWrite"}`, test.mode)
		if got := decode(t, "claude", "PreToolUse", payload).CanAsk; got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

func TestCopilotIsAskedOnlyInItsTerminal(t *testing.T) {
	home := t.TempDir()
	t.Setenv("COPILOT_HOME", home)
	err := os.CopyFS(filepath.Join(home, "session-state"), fstest.MapFS{
		"terminal/workspace.yaml": {Data: []byte("id: 1\r\nclient_name: github/cli\r\n")},
		"app/workspace.yaml":      {Data: []byte("id: 1\nclient_name: github/app\n")},
		"script/events.jsonl":     {Data: []byte(`{"data":{"content":"You are running in non-interactive mode and"}}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for session, want := range map[string]bool{"terminal": true, "app": false, "script": false} {
		payload := fmt.Sprintf(`{"sessionId":%q,"toolName":"ask_user"}`, session)
		if got := decode(t, "copilot", "preToolUse", payload).CanAsk; got != want {
			t.Errorf("%s: got %t", session, got)
		}
	}
}

func TestShellIsTheOneThatTheClientRuns(t *testing.T) {
	system := map[string]string{"windows": "powershell"}[runtime.GOOS]
	for shell, want := range map[string]string{
		"": system, "fish": system, "/bin/zsh": "", `C:\Git\bin\bash.exe`: "", "pwsh": "powershell",
		`C:\Windows\PowerShell.EXE`: "powershell", "cmd.exe": "cmd",
	} {
		payload := fmt.Sprintf(`{"shell":%q,"input":{"tool":"bash"},"output":{"args":{"command":"dir"}}}`, shell)
		if got := decode(t, "opencode", "", payload).Actions[0].Arg("shell"); got != want {
			t.Errorf("OpenCode with %q: got %q, want %q", shell, got, want)
		}
	}
	call := decode(t, "openclaw", "", `{"event":{"toolName":"exec","params":{"command":"dir"}}}`)
	if got := call.Actions[0].Arg("shell"); got != system {
		t.Errorf("OpenClaw: got %q, want %q", got, system)
	}
}

func TestCodexTranscriptNamesTheShellAndTheFolder(t *testing.T) {
	dir := t.TempDir()
	transcript, lines := filepath.Join(dir, "rollout-1.jsonl"), "{cut off\n"
	for id, arguments := range map[string]agent.Object{"c1": {"shell": "pwsh", "workdir": dir}, "c12": {"shell": "cmd"}} {
		call := agent.Object{"type": "function_call", "call_id": id, "arguments": agent.AsText(arguments)}
		lines += agent.Object{"payload": call}.Line()
	}
	if err := os.WriteFile(transcript, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	payload := fmt.Sprintf(`{"transcript_path":%q,"tool_use_id":"c1","tool_name":"Bash","tool_input":{"command":"dir"}}`,
		transcript)
	if action := decode(t, "codex", "PreToolUse", payload).Actions[0]; action.Arg("shell") != "powershell" ||
		action.Cwd != dir {
		t.Errorf("got %+v", action)
	}
}

func TestOnlyCursorsMCPOutputIsReplaced(t *testing.T) {
	for name, want := range map[string]string{
		"MCP:get_key": `{"updated_mcp_tool_output":{"key":"hidden"}}`,
		"Task":        "nothing",
	} {
		call := decode(t, "cursor", "postToolUse", fmt.Sprintf(`{"tool_name":%q,"tool_output":"{\"key\":\"x\"}"}`, name))
		reply := clients.Encode(call, agent.Answer{Output: agent.Object{"key": "hidden"}})
		if got := cmp.Or(reply.Stdout, "nothing\n"); got != want+"\n" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
