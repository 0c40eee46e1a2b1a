// Package event defines the neutral form of everything an agent does, and the
// gate's answer to it. Hooks, the terminal and CI all speak these types.
package event

// Kind is a moment in an agent's run.
type Kind string

// The moments of a run.
const (
	SessionStart      Kind = "session_start"
	PromptSubmit      Kind = "prompt_submit"
	BeforeTool        Kind = "before_tool"
	PermissionRequest Kind = "permission_request"
	AfterTool         Kind = "after_tool"
	BeforeCompact     Kind = "before_compact"
	AfterCompact      Kind = "after_compact"
	SubagentStart     Kind = "subagent_start"
	SubagentStop      Kind = "subagent_stop"
	TurnStop          Kind = "turn_stop"
	SessionStop       Kind = "session_stop"
)

// Kinds lists every [Kind] in the order of a run.
func Kinds() []Kind {
	return []Kind{
		SessionStart, PromptSubmit, BeforeTool, PermissionRequest, AfterTool, BeforeCompact,
		AfterCompact, SubagentStart, SubagentStop, TurnStop, SessionStop,
	}
}

// The neutral tools, each with the arguments it takes. An event may name any
// other tool, which the default policy does not let pass.
const (
	Shell     = "shell"      // command; optionally shell (the dialect, such as powershell) and env
	Read      = "read"       // path
	Write     = "write"      // path, content
	Edit      = "edit"       // path, content (the new text)
	Delete    = "delete"     // path
	Search    = "search"     // path, pattern
	WebFetch  = "web_fetch"  // url
	WebSearch = "web_search" // query
	MCP       = "mcp"        // server, name, input
	Internal  = "internal"   // name
)

// MaxBytes is the size limit of one event or client payload.
const MaxBytes = 64 << 20

// Event is one thing an agent did or wants to do.
type Event struct {
	Kind   Kind           `json:"event"`
	RunID  string         `json:"run_id,omitempty"`
	Agent  string         `json:"agent,omitempty"`
	Scope  string         `json:"scope,omitempty"`
	Cwd    string         `json:"cwd,omitempty"`
	Tool   string         `json:"tool,omitempty"`
	Args   map[string]any `json:"args,omitempty"`
	Prompt string         `json:"prompt,omitempty"`
}

// Arg returns the named argument, or "" if it is missing or not a string.
func (e Event) Arg(name string) string {
	value, _ := e.Args[name].(string)
	return value
}

// Subject is what the tool acts on: the command, path, URL, query or MCP tool.
// It never includes file content.
func (e Event) Subject() string {
	switch e.Tool {
	case Shell:
		return e.Arg("command")
	case WebFetch:
		return e.Arg("url")
	case WebSearch:
		return e.Arg("query")
	case MCP:
		return e.Arg("server") + "/" + e.Arg("name")
	case Internal:
		return e.Arg("name")
	default:
		return e.Arg("path")
	}
}

// ArtifactState says what the checks know about a file that a run changed.
type ArtifactState string

// Only check results make an artifact Verified or Failed.
const (
	Unverified ArtifactState = "unverified"
	Verified   ArtifactState = "verified"
	Failed     ArtifactState = "failed"
)
