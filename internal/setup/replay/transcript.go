package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/session/redact"
)

// call is one past tool call.
type call struct {
	// id is the same in every transcript that repeats the call, or empty.
	id, session string
	// time is when it was made, and started when its session began.
	time, started time.Time
	// root is the folder that the session began in.
	root   string
	events []event.Event
	// recorded marks a call from the ledger, and shortened one of which a part was left out there.
	recorded, shortened bool
}

// line has the fields of every format that replay reads.
type line struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`

	// Claude Code.
	Cwd       string `json:"cwd"`
	SessionID string `json:"sessionId"`
	Message   struct {
		Content json.RawMessage `json:"content"`
	} `json:"message"`

	// Codex.
	Payload codexItem `json:"payload"`

	// The ledger and audit files.
	Time     time.Time  `json:"ts"`
	Event    event.Kind `json:"event"`
	RunID    string     `json:"run_id"`
	Session  string     `json:"session"`
	Project  string     `json:"project"`
	Agent    string     `json:"agent"`
	Scope    string     `json:"scope"`
	Tool     string     `json:"tool"`
	Subject  string     `json:"subject"`
	Decision string     `json:"decision"`
}

type codexItem struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Cwd       string `json:"cwd"`
	CallID    string `json:"call_id"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Arguments is JSON within a string, and Input plain text.
	Arguments string         `json:"arguments"`
	Input     string         `json:"input"`
	Action    map[string]any `json:"action"`
}

// transcript reads one file, whose earlier lines say where the later ones happen.
type transcript struct {
	session, root, cwd, scope, agent string
	started                          time.Time
}

var errUnreadable = errors.New("the line is not a record")

// read returns the calls in one line.
func (t *transcript) read(text []byte) ([]call, error) {
	// Most of a transcript is the tools' output, which is cheaper to check than to decode.
	if !t.started.IsZero() && !mayHoldCall(text) {
		if text[0] != '{' || !json.Valid(text) {
			return nil, errUnreadable
		}
		return nil, nil
	}
	var l line
	// A field of another type belongs to a kind of line that holds no call.
	if err := json.Unmarshal(text, &l); text[0] != '{' || err != nil && !json.Valid(text) {
		return nil, errUnreadable
	}
	if l.Time = cmp.Or(l.Timestamp, l.Time); t.started.IsZero() {
		t.started = l.Time
	}
	if l.Type == "session_meta" {
		t.session = l.Payload.ID
	}
	t.session, t.scope = cmp.Or(l.SessionID, l.Session, l.RunID, t.session), cmp.Or(l.Scope, t.scope)
	t.cwd = cmp.Or(l.Cwd, l.Payload.Cwd, l.Project, t.cwd)
	t.root, t.agent = cmp.Or(l.Project, t.root, t.cwd), cmp.Or(l.Agent, t.agent)
	switch {
	case l.Type == "assistant":
		return t.claudeCalls(l)
	case l.Type == "response_item":
		return t.codexCall(l)
	case l.Event == event.BeforeTool && l.Decision != "":
		return []call{t.recordedCall(l)}, nil
	}
	return nil, nil
}

func mayHoldCall(text []byte) bool {
	for _, sign := range [...]string{`"tool_use"`, `_call"`, `"turn_context"`, `"session_meta"`, `"run_id"`} {
		if bytes.Contains(text, []byte(sign)) {
			return true
		}
	}
	return false
}

func (t *transcript) claudeCalls(l line) (calls []call, err error) {
	var blocks []struct {
		Type, ID, Name string
		Input          map[string]any
	}
	if bytes.HasPrefix(l.Message.Content, []byte("[")) {
		err = json.Unmarshal(l.Message.Content, &blocks)
	}
	for _, block := range blocks {
		if block.Type == "tool_use" {
			found, unread := t.hookCall("claude", block.ID, block.Name, block.Input, l.Time, "")
			calls, err = append(calls, found...), errors.Join(err, unread)
		}
	}
	return calls, err
}

// codexCall gives a tool the name and input that Codex gives it in a hook.
func (t *transcript) codexCall(l line) ([]call, error) {
	item := l.Payload
	name, input := item.Name, map[string]any{}
	switch item.Type {
	case "function_call":
		if err := json.Unmarshal([]byte(item.Arguments), &input); err != nil {
			return nil, err
		}
		if strings.HasPrefix(item.Namespace, "mcp__") {
			name = strings.TrimSuffix(item.Namespace, "__") + "__" + name
		}
	case "custom_tool_call":
		input = map[string]any{"input": item.Input, "code": item.Input}
	case "local_shell_call":
		name, input = "shell", item.Action
	default:
		return nil, nil
	}
	arguments := agent.Object(input)
	dir := cmp.Or(arguments.Text("workdir"), arguments.Text("working_directory"))
	switch name {
	case "shell", "shell_command", "exec_command", "container.exec":
		command := cmp.Or(arguments.Text("cmd"), arguments.Text("command"))
		if list, isList := input["command"].([]any); isList {
			command = commandOf(list)
		}
		name, input = "Bash", map[string]any{"command": command}
	case "apply_patch":
		input = map[string]any{"command": arguments.Text("input")}
	}
	return t.hookCall("codex", item.CallID, name, input, l.Time, dir)
}

// commandOf spells a list of words as a command line.
func commandOf(list []any) string {
	words := make([]string, len(list))
	for i, word := range list {
		words[i], _ = word.(string)
	}
	if len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	command, _ := gate.Join(words) // Words that no shell can spell give no command, which is refused.
	return command
}

// hookCall has the client's own adapter read a call, as it would in a hook.
func (t *transcript) hookCall(client, id, tool string, input map[string]any, at time.Time, dir string) ([]call, error) {
	cwd := t.cwd
	if dir != "" {
		cwd = agent.JoinPath(cwd, dir)
	}
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": t.session, "cwd": cwd, "tool_name": tool, "tool_input": input,
	})
	if err != nil {
		return nil, err
	}
	decoded, err := clients.Decode(client, "", payload)
	if err != nil || len(decoded.Actions) == 0 {
		return nil, cmp.Or(err, errUnreadable)
	}
	for i, action := range decoded.Actions {
		action.Kind, action.Agent, action.Cwd = event.BeforeTool, client, cmp.Or(action.Cwd, cwd)
		decoded.Actions[i] = action
	}
	return []call{{id: id, session: t.session, time: at, started: t.started, root: t.root,
		events: decoded.Actions}}, nil
}

// recordedCall rebuilds a call from the little that the ledger keeps of it.
func (t *transcript) recordedCall(l line) call {
	args := map[string]any{"path": l.Subject}
	switch l.Tool {
	case event.Shell:
		args = map[string]any{"command": l.Subject}
	case event.WebFetch:
		args = map[string]any{"url": l.Subject}
	case event.WebSearch:
		args = map[string]any{"query": l.Subject}
	case event.Internal:
		args = map[string]any{"name": l.Subject}
	case event.MCP:
		server, name, _ := strings.Cut(l.Subject, "/")
		args = map[string]any{"server": server, "name": name}
	}
	return call{
		session: t.session, time: l.Time, started: t.started, root: t.root, recorded: true,
		shortened: strings.Contains(l.Subject, redact.Omitted) || strings.Contains(l.Subject, secret.Mask),
		events: []event.Event{{
			Kind: event.BeforeTool, Agent: t.agent, Cwd: t.cwd, Scope: t.scope, Tool: l.Tool, Args: args,
		}},
	}
}
