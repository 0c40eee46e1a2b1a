package clients_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// encode answers an event. The empty payload leaves the call as the event's table has it.
func encode(client, eventName string, answer agent.Answer) agent.Reply {
	call, _ := clients.Decode(client, eventName, nil)
	return clients.Encode(call, answer)
}

func TestReplies(t *testing.T) {
	deny, ask, again, context := agent.Answer{
		Deny: "R",
	}, agent.Answer{
		Ask: "R",
	}, agent.Answer{
		Continue: "R",
	}, agent.Answer{
		Preface: "A",
		Context: "B",
	}
	const claudeDeny = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"R"}}`
	for _, test := range []struct {
		client, event string
		answer        agent.Answer
		status        int
		stdout        string
	}{
		{"claude", "PreToolUse", agent.Answer{}, 0, ``},
		{"claude", "PreToolUse", deny, 2, claudeDeny},
		{"claude", "PreToolUse", ask, 0, strings.Replace(claudeDeny, "deny", "ask", 1)},
		{"claude", "PermissionRequest", ask, 0, ``},
		{"claude", "PermissionRequest", deny, 0, `{"hookSpecificOutput":{"decision":{"behavior":"deny","message":"R"},"hookEventName":"PermissionRequest"}}`},
		{"claude", "UserPromptSubmit", deny, 0, `{"decision":"block","reason":"R"}`},
		{"claude", "PostToolUse", context, 0, `{"hookSpecificOutput":{"additionalContext":"A\n\nB","hookEventName":"PostToolUse"}}`},
		{"claude", "Stop", again, 0, `{"decision":"block","reason":"R"}`},
		{"claude", "Stop", agent.Answer{Notice: "N"}, 0, `{"systemMessage":"N"}`},
		{"codex", "PreToolUse", ask, 2, claudeDeny},
		{"codex", "PostCompact", context, 0, ``},
		{"codex", "Stop", deny, 0, ``},
		{"gemini", "BeforeTool", ask, 2, `{"decision":"deny","reason":"R"}`},
		{"gemini", "AfterAgent", again, 0, `{"decision":"block","reason":"R"}`},
		{"copilot", "preToolUse", deny, 2, `{"permissionDecision":"deny","permissionDecisionReason":"R"}`},
		{"copilot", "PreToolUse", deny, 0, claudeDeny},
		{"copilot", "PostToolUse", context, 0, `{"additionalContext":"A\n\nB"}`},
		{"cursor", "preToolUse", agent.Answer{}, 0, `{"permission":"allow"}`},
		{"cursor", "preToolUse", ask, 2, `{"agent_message":"R","permission":"deny","user_message":"R"}`},
		{"cursor", "beforeShellExecution", ask, 0, `{"agent_message":"R","permission":"ask","user_message":"R"}`},
		{"cursor", "beforeSubmitPrompt", deny, 0, `{"continue":false,"user_message":"R"}`},
		{"cursor", "stop", again, 0, `{"followup_message":"R"}`},
		{"opencode", "tool.execute.before", ask, 2, `{"deny":"R"}`},
		{"openclaw", "before_tool_call", ask, 0, `{"ask":"R"}`},
		{"openclaw", "before_prompt_build", context, 0, `{"context":"B","preface":"A"}`},
		{"vscode", "PreToolUse", ask, 0, strings.Replace(claudeDeny, "deny", "ask", 1)},
		{"vscode", "UserPromptSubmit", deny, 0, `{"continue":false,"stopReason":"R"}`},
		{"vscode", "Stop", again, 0,
			`{"decision":"block","hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"R"},"reason":"R"}`},
		{"cursor", "subagentStop", again, 0, `{"followup_message":"R"}`},
		{"codex", "PreToolUse", agent.Answer{Grant: true}, 0, ``},
		{"codex", "PermissionRequest", agent.Answer{Grant: true}, 0,
			`{"hookSpecificOutput":{"decision":{"behavior":"allow"},"hookEventName":"PermissionRequest"}}`},
		{"claude", "PermissionRequest", agent.Answer{Grant: true, Ask: "R"}, 0, ``},
		{"claude", "PreToolUse", agent.Answer{Grant: true, Deny: "R"}, 2, claudeDeny},
		{"claude", "PostToolUse", agent.Answer{Grant: true, Output: "none was offered"}, 0, ``},
		{"generic", "before_tool", agent.Answer{Grant: true}, 0, `{"decision":"allow","granted":true}`},
		{"generic", "before_tool", agent.Answer{}, 0, `{"decision":"allow"}`},
		{"generic", "before_tool", agent.Answer{Ask: "R", Verdict: &event.Verdict{Decision: event.NeedsApproval, Reason: "opaque"}}, 1,
			`{"decision":"needs_approval","message":"R","reason":"opaque"}`},
		{"generic", "before_tool", agent.Answer{Deny: "R", Verdict: new(event.Undecided(errors.New("E")))}, 2, `{"decision":"deny","error":"E","message":"R"}`},
		{"generic", "after_tool", agent.Answer{Verdict: new(event.Undecided(errors.New("E")))}, 2, `{"decision":"allow","error":"E"}`},
		{"generic", "after_tool", agent.Answer{Result: &runner.Result{Status: runner.Failed}}, 1, `{"checks":null,"decision":"allow","findings":null,"status":"failed"}`},
		{"generic", "turn_stop", again, 1, `{"decision":"deny","message":"R"}`},
	} {
		reply := encode(test.client, test.event, test.answer)
		if strings.TrimSpace(reply.Stdout) != test.stdout || reply.Status != test.status {
			t.Errorf(
				"%s %s %+v:\n got %d %s\nwant %d %s",
				test.client,
				test.event,
				test.answer,
				reply.Status,
				reply.Stdout,
				test.status,
				test.stdout,
			)
		}
		if test.status == 2 && test.client != "generic" && reply.Stderr != "R\n" {
			t.Errorf("%s %s: standard error is %q", test.client, test.event, reply.Stderr)
		}
	}
}

func TestAnEventCannotAnswerItself(t *testing.T) {
	call, err := clients.Decode(
		"generic",
		"",
		[]byte(`{"event":"after_compact","mine":1,"status":"verified","decision":"deny"}`),
	)
	if got := clients.Encode(
		call,
		agent.Answer{},
	).Stdout; err != nil ||
		got != `{"decision":"allow","event":"after_compact","mine":1}`+"\n" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLongTextIsCutWhole(t *testing.T) {
	long := strings.Repeat("é", 20_000)
	for _, client := range clients.Installable() {
		for _, known := range client.Events {
			answer := agent.Answer{Deny: long, Continue: long}
			if !client.Unlimited {
				answer.Preface, answer.Context = long, long
			}
			var fields map[string]any
			stdout := encode(client.Name, known.Name, answer).Stdout
			if stdout != "" && (json.Unmarshal([]byte(stdout), &fields) != nil || strings.ContainsRune(stdout, utf8.RuneError)) {
				t.Errorf("%s %s: the reply is broken", client.Name, known.Name)
			}
			if strings.Contains(stdout, long[:agent.MaxTextBytes+2]) {
				t.Errorf("%s %s: a text is over the limit", client.Name, known.Name)
			}
		}
	}
}
