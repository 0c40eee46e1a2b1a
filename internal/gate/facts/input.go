package facts

import "github.com/gatepost/gatepost/internal/event"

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
	// Commands lists every command that could run, in order and without repeats.
	// A command whose words have several possible values appears for each.
	Commands []Command `json:"commands"`
	// Paths lists the files and folders that the action reaches, whichever tool
	// reaches them.
	Paths []Path `json:"paths"`
	// Requests lists the network requests of HTTP clients, of inline code and
	// of web_fetch.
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

// Run is the state of the run that an event belongs to.
type Run struct {
	// Scope is the run's scope, or else the event's.
	Scope string `json:"scope"`
	// Artifacts maps each file that the run changed to unverified, verified or
	// failed.
	Artifacts map[string]event.ArtifactState `json:"artifacts"`
}

// NoCommand is the command index of a fact that belongs to the tool itself or
// to the command line as a whole.
const NoCommand = -1

// Command is one program or shell builtin that could run.
//
// Wrappers that only start another command (env, sudo, timeout, xargs, sh -c,
// npx, uv run, python -m) are peeled off and named in Wrappers. Programs that
// also do something themselves (ssh, docker exec, kubectl exec, find -exec, npm
// run, make) are listed, and then the commands that they start.
type Command struct {
	// Argv holds the words after expansion. The first is the bare program name
	// in lower case, without folder, @version or .exe. A part that is not known until run time
	// keeps its spelling, such as $NAME or $(…), so it is never empty.
	Argv []string `json:"argv"`
	// Program is the program as it was written, such as .venv/bin/pip.
	Program string `json:"program"`
	// Unknown holds the indexes in argv of the words that are not fully known.
	Unknown []int `json:"unknown"`
	// Flags holds the flags before any --, without values: --force=yes gives
	// --force. A cluster gives itself and its letters: -rf gives -rf, -r and -f.
	// Programs with long single-dash flags (terraform, go, find) are not split.
	Flags []string `json:"flags"`
	// Options maps each flag to its values: the text after =, the rest of a
	// cluster, or else the next word unless that is a flag.
	Options map[string][]string `json:"options"`
	// Operands holds the other words, subcommands first: git -C x push origin
	// gives push and origin. The value of a flag is left out if gatepost knows
	// that the program's flag takes one, and is otherwise also an operand.
	Operands []string `json:"operands"`
	// Wrappers names what started the command, outermost first, such as sudo,
	// xargs, bash, ssh or npm.
	Wrappers []string `json:"wrappers"`
	// Host is the machine that the command runs on, or "" for this one.
	Host string `json:"host"`
	// Container is the container, service, pod or image that it runs in, or "".
	Container string `json:"container"`
	// Cwd is its working folder.
	Cwd string `json:"cwd"`
	// Env holds the variables that the command line sets or exports for it.
	// After a virtual environment is activated it has VIRTUAL_ENV.
	Env map[string]string `json:"env"`
	// Stdin says where its input comes from.
	Stdin Stream `json:"stdin"`
	// StdinText is its input where that is known: a here-document, the output
	// of echo or printf, or a .sql file that it is given.
	StdinText string `json:"stdin_text"`
	// Stdout says where its output goes.
	Stdout Stream `json:"stdout"`
	// Upstream holds the indexes of the commands whose unknown output reaches
	// its input or its words.
	Upstream []int `json:"upstream"`
	// Script names the script it came from, such as scripts/ship.sh,
	// package.json#deploy or Makefile#clean, or is "" for the line itself.
	Script string `json:"script"`
}

// Stream is the other end of a command's input or output.
type Stream string

// The ends of a stream.
const (
	Terminal Stream = "terminal" // not redirected: the agent sees the output
	Pipe     Stream = "pipe"
	File     Stream = "file"
	Null     Stream = "null"
	Text     Stream = "text"    // input only: a here-document or here-string
	Capture  Stream = "capture" // output only: a command substitution
)

// Path is one file or folder, and what the action does to it.
type Path struct {
	// Path is absolute and clean, has forward slashes, and has its symbolic
	// links resolved. Wildcards stay in it, and the filters of find become
	// wildcards: find a -name '*.md' gives a/**/*.md. A last part that matches
	// everything is dropped, so ~/* is the home folder with wildcard set.
	Path string `json:"path"`
	// Name is the path relative to the root of its zone, "." for that root. In
	// the zones without a root it is the whole path.
	Name string `json:"name"`
	// Base is the last part of the path.
	Base string `json:"base"`
	// Zone is the kind of place that it lies in.
	Zone Zone `json:"zone"`
	// Access is what happens to it.
	Access Access `json:"access"`
	// Recursive is set when everything below it is affected too.
	Recursive bool `json:"recursive"`
	// Wildcard is set when it stands for all the files that match.
	Wildcard bool `json:"wildcard"`
	// Unknown is set when part of it is not known until run time. That part
	// keeps its spelling. If it comes first, the zone is unknown too.
	Unknown bool `json:"unknown"`
	// HoldsHome is set for the home folder and the folders above it.
	HoldsHome bool `json:"holds_home"`
	// HoldsProject is set for the project's root and the folders above it.
	HoldsProject bool `json:"holds_project"`
	// Command is the index of the command that reaches it. It is -1 for a
	// redirection, which is the shell's doing, and for the other tools.
	Command int `json:"command"`
}

// Access is what an action does to a path.
type Access string

// The kinds of access.
const (
	Read   Access = "read"   // its content is shown, copied or sent
	Write  Access = "write"  // it is created or changed, in content or mode
	Delete Access = "delete" // it is removed
	Move   Access = "move"   // it goes elsewhere; the destination is a Write
	List   Access = "list"   // only its name or metadata is looked at
	Use    Access = "use"    // a program loads or runs it and shows it to nobody
	// Mention is a path among the arguments of a program whose ways with files
	// are not known.
	Mention Access = "mention"
)

// Zone is a kind of place. Where zones nest, the innermost wins, so a project
// or home folder inside the temporary folder is not temporary.
type Zone string

// The zones. The first five have a root.
const (
	InProject  Zone = "project"
	InWorktree Zone = "worktree" // another git worktree of the project
	InAdded    Zone = "added"    // a folder of Env.Added
	InTemp     Zone = "temp"
	InHome     Zone = "home"
	InSystem   Zone = "system"  // the root, and /etc, /usr, /var, C:/Windows and the like
	InDevice   Zone = "device"  // a disk or memory device; /dev/null and terminals are not paths
	InOther    Zone = "other"   // anywhere else on this machine, such as /srv/www or /mnt/data
	InRemote   Zone = "remote"  // on another machine or in a container
	InUnknown  Zone = "unknown" // the path starts with something not known
)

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
	Kind Obstacle `json:"kind"`
	// Detail is a short phrase for a message, naming what could not be read.
	Detail string `json:"detail"`
	// Producers holds the indexes of the commands whose output is the code, such
	// as ssh-agent -s for eval "$(ssh-agent -s)". It is empty when any of the
	// code comes from somewhere else, such as a variable.
	Producers []int `json:"producers"`
	// Command is the index of the command that runs the code, or -1.
	Command int `json:"command"`
}

// Obstacle is a reason why code could not be read.
type Obstacle string

// The obstacles.
const (
	Unparsed       Obstacle = "unparsed" // the text is not valid shell
	OtherDialect   Obstacle = "dialect"  // PowerShell or cmd
	UnknownProgram Obstacle = "program"  // the program's name is not known until run time
	UnknownCode    Obstacle = "code"     // eval, a shell or an interpreter is given text that is not known
	Downloaded     Obstacle = "download" // a file is downloaded or decoded, then run
	Waiting        Obstacle = "waiting"  // a shell or interpreter waits for typed input
	OverLimit      Obstacle = "limit"    // nesting, expansion or size is past a limit
)
