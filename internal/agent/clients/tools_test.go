package clients_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/agent/clients"
)

// toolPayload wraps a tool's name and input as the client does before a call.
func toolPayload(client string) string {
	switch client {
	case "copilot":
		return `{"sessionId":"s","cwd":"/site","toolName":%q,"toolArgs":%s}`
	case "opencode":
		return `{"cwd":"/site","mcpServers":["my","my.wiki"],"input":{"tool":%q},"output":{"args":%s}}`
	case "openclaw":
		return `{"ctx":{"workspaceDir":"/site"},"event":{"toolName":%q,"params":%s}}`
	case "generic":
		return `{"tool":%q,"args":%s}`
	}
	return `{"cwd":"/site","tool_name":%q,"tool_input":%s}`
}

// withoutSystemShell lets the cases hold on Windows, where most clients' shell is PowerShell.
func withoutSystemShell(actions string) string {
	if runtime.GOOS != "windows" {
		return actions
	}
	return strings.ReplaceAll(actions, `,"shell":"powershell"`, "")
}

// TestTools reads lines of "CLIENT TOOL INPUT => ACTIONS", or "=> error: TEXT".
func TestTools(t *testing.T) {
	cases, err := os.ReadFile("testdata/tools.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		use, want, isCase := strings.Cut(strings.TrimSpace(line), " => ")
		if !isCase {
			continue
		}
		fields := strings.SplitN(use, " ", 3)
		// An empty payload is taken for the event before a tool, which gives its name.
		gating, _ := clients.Decode(fields[0], "", nil)
		call, err := clients.Decode(fields[0], gating.Native, fmt.Appendf(nil, toolPayload(fields[0]), fields[1], fields[2]))
		if cause, wantsError := strings.CutPrefix(want, "error: "); wantsError {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s\n got %s, %v\nwant an error with %s", use, describe(call.Actions), err, cause)
			}
		} else if got := describe(call.Actions); err != nil || withoutSystemShell(got) != withoutSystemShell(want) {
			t.Errorf("%s\n got %s, %v\nwant %s", use, got, err, want)
		}
	}
}
