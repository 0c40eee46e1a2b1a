package facts

import (
	"slices"

	"github.com/gatepost/gatepost/internal/event"
)

// Input is the document that policies know as input: an event and the facts
// found in it. Every field is always present, and lists and objects are empty
// rather than null, so that a negated expression is never undefined.
type Input struct {
	// Event is the moment of the run, such as before_tool.
	Event event.Kind `json:"event"`
	// RunID names the agent's run.
	RunID string `json:"run_id"`
	// Agent names the client, such as claude.
	Agent string `json:"agent"`
	// Scope is the scope that the event names.
	Scope string `json:"scope"`
	// Cwd is the absolute working folder.
	Cwd string `json:"cwd"`
	// Tool is the neutral tool name, such as shell or write.
	Tool string `json:"tool"`
	// Args holds the tool's arguments as the event gave them.
	Args map[string]any `json:"args"`
	// Prompt is the person's text in a prompt_submit event.
	Prompt string `json:"prompt"`

	// Project is the project's root folder.
	Project string `json:"project"`
	// Home is the person's home folder.
	Home string `json:"home"`
	// Git is the state of the repository that holds the working folder.
	Git Git `json:"git"`
	// Commands lists every command that could run, in order and without repeats.
	// A command whose words have several possible values appears for each.
	Commands []Command `json:"commands"`
	// Paths lists the files and folders that the action reaches, whichever tool
	// reaches them.
	Paths []Path `json:"paths"`
	// Requests lists the network requests of HTTP clients, git, package managers,
	// inline code, browsers and web_fetch.
	Requests []Request `json:"requests"`
	// Variables lists the variables whose values the action exposes.
	Variables []Variable `json:"variables"`
	// Credentials lists the credentials found in text that the action writes.
	Credentials []Credential `json:"credentials"`
	// Unseen lists the code that could not be read before it runs.
	Unseen []Unseen `json:"unseen"`
	// Run is the state of the run.
	Run Run `json:"run"`
	// Now is the time of the decision, in RFC 3339 form.
	Now string `json:"now"`
}

// ChangesOnlyPaths reports whether every file that the action may change is
// among its paths.
func (in *Input) ChangesOnlyPaths() bool {
	if in.Tool == event.MCP || len(in.Unseen) > 0 {
		return false
	}
	return !slices.ContainsFunc(in.Commands, func(c Command) bool { return !c.Described })
}

// ChangesNothing reports whether the action cannot change a file or git's history.
func (in *Input) ChangesNothing() bool {
	return in.ChangesOnlyPaths() && !slices.ContainsFunc(in.Paths, func(p Path) bool { return p.Access.Changes() })
}

// Git is the state of a repository. What is not known is "".
type Git struct {
	// Branch is the branch that is checked out before the action.
	Branch string `json:"branch"`
	// DefaultBranch is origin's default branch, or else main, master or trunk if
	// the repository has it.
	DefaultBranch string `json:"default_branch"`
}

// Run is the state of the run that an event belongs to.
type Run struct {
	// Scope is the run's scope, or else the event's.
	Scope string `json:"scope"`
	// Artifacts maps each file that the run changed to unverified, verified or
	// failed.
	Artifacts map[string]event.ArtifactState `json:"artifacts"`
	// Containers holds the names and ids of the containers that the run started.
	Containers []string `json:"containers"`
	// Repositories holds the other repositories that the person has let it write in.
	Repositories []string `json:"repositories"`
	// SSHHosts holds the machines that the person has let it read on.
	SSHHosts []string `json:"ssh_hosts"`
	// Page is the host of the page that is open in the browser of the event's
	// MCP server, or "".
	Page string `json:"page"`
	// PageIsLocal is set when that host is this machine.
	PageIsLocal bool `json:"page_is_local"`
}

// Request is one network request.
type Request struct {
	// Method is in upper case, as the client would send it. It is UNKNOWN if it
	// is not known until run time.
	Method string `json:"method"`
	// URL is the address as written.
	URL string `json:"url"`
	// Host is in lower case and has no port. An unknown host keeps its spelling.
	Host string `json:"host"`
	// Loopback is set when the request certainly stays on this machine.
	Loopback bool `json:"loopback"`
	// SendsData is set when the request has a body.
	SendsData bool `json:"sends_data"`
	// Body is the body as far as the action spells it out, without uploaded files.
	Body string `json:"body"`
	// Credential says what kind of credential is spelled out in the URL or the
	// body, such as a GitHub token. It is "" if there is none.
	Credential string `json:"credential"`
	// Uploads holds the paths of the files in the body. Each is also read.
	Uploads []string `json:"uploads"`
	// Command is the index of the command that makes it, or -1.
	Command int `json:"command"`
}

// Variable is a variable whose value comes from outside the command line and is
// exposed by it. Copies are followed: T=$TOKEN; echo $T exposes TOKEN. Testing
// a variable, or passing it as an ordinary argument, exposes nothing.
type Variable struct {
	// Name is the variable's name, or * for the whole environment.
	Name string `json:"name"`
	// Use is where the value goes.
	Use Exposure `json:"use"`
	// Command is the index of the command that exposes it.
	Command int `json:"command"`
}

// Exposure is where a variable's value goes.
type Exposure string

// The exposures.
const (
	Printed  Exposure = "print"  // to the terminal, directly or through filters
	Written  Exposure = "write"  // to a file
	Piped    Exposure = "pipe"   // to the input of a program that is no filter, such as docker login
	InURL    Exposure = "url"    // into the address of a request
	InBody   Exposure = "body"   // into the body of a request
	InHeader Exposure = "header" // into a header or the login of a request
)

// Credential is a credential in text that the action writes to a file. The
// credential itself is left out.
type Credential struct {
	// Kind says what it is, such as a private key.
	Kind string `json:"kind"`
	// Path is the file that gets it.
	Path string `json:"path"`
	// Command is the index of the command that writes it, or -1.
	Command int `json:"command"`
}

// Unseen is code that could not be read before it runs.
type Unseen struct {
	// Kind says why.
	Kind UnseenKind `json:"kind"`
	// Detail is a short phrase for a message, naming what could not be read.
	Detail string `json:"detail"`
	// Producers holds the indexes of the commands whose output is the code, such
	// as ssh-agent -s for eval "$(ssh-agent -s)". It is empty when any of the
	// code comes from somewhere else, such as a variable.
	Producers []int `json:"producers"`
	// Command is the index of the command that runs the code, or -1.
	Command int `json:"command"`
}

// UnseenKind is a reason why code could not be read.
type UnseenKind string

// The kinds of unseen code.
const (
	Unparsed       UnseenKind = "unparsed" // the text is not valid shell
	OtherDialect   UnseenKind = "dialect"  // a shell other than Bash, PowerShell and cmd
	UnknownProgram UnseenKind = "program"  // the program's name is not known until run time
	UnknownCode    UnseenKind = "code"     // eval, a shell or an interpreter is given text that is not known
	Downloaded     UnseenKind = "download" // a file is downloaded or decoded, then run
	Waiting        UnseenKind = "waiting"  // a shell or interpreter waits for typed input
	OverLimit      UnseenKind = "limit"    // nesting, expansion or size is past a limit
)
