package facts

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
	// Help is set when it only asks for its help or version.
	Help bool `json:"help"`
	// Described is set when its every effect on files is among the paths.
	Described bool `json:"described"`
	// ReadOnly is set when it cannot change a file or git's history. For ssh it
	// says that of the commands that it runs.
	ReadOnly bool `json:"read_only"`
	// Shown is unset when its output goes only into a header, a credential flag,
	// another program's environment, or a count or test.
	Shown bool `json:"shown"`
	// EnvSources names the environment files and configurations that a wrapper, a
	// flag or source loads for a database command, such as .env.production.
	EnvSources []string `json:"env_sources"`
	// Target is where it really goes: the branch of a push, the context of a
	// cluster command, or the host of a database, of Docker or of a connection. It
	// is "" if there is none or it is not known, except that a Docker host then
	// keeps its spelling or the name of its context.
	Target string `json:"target"`
	// TargetKind says which of those the command has.
	TargetKind TargetKind `json:"target_kind"`
	// Locality says whether the target is on this machine.
	Locality Locality `json:"locality"`
	// Loopback holds the values in options and env that are URLs on this machine.
	Loopback []string `json:"loopback"`
	// Push is what a git push would send.
	Push Push `json:"push"`
	// Discards is what a git command, or a patch that undoes git diff, would throw away.
	Discards Discards `json:"discards"`
}

// TargetKind is a kind of target. It is "" for a command that has none.
type TargetKind string

// The kinds of target.
const (
	BranchTarget   TargetKind = "branch"
	ClusterTarget  TargetKind = "cluster"
	DatabaseTarget TargetKind = "database"
	DockerTarget   TargetKind = "docker"
	HostTarget     TargetKind = "host"
)

// Locality says where a target is. It is "" where that has no meaning.
type Locality string

// The localities.
const (
	Local     Locality = "local" // a loopback address or a socket
	Remote    Locality = "remote"
	Unlocated Locality = "unknown"
)

// Push is what a git push would send.
type Push struct {
	// Known is set when Refs is complete.
	Known bool `json:"known"`
	// Repository is the folder of the repository that it pushes from.
	Repository string `json:"repository"`
	// Remote is the name or address that it pushes to.
	Remote string `json:"remote"`
	// Refs lists the refs that it would change there.
	Refs []PushedRef `json:"refs"`
}

// PushedRef is one ref that a push would change.
type PushedRef struct {
	// Source is the revision that is sent, or "" if the ref is deleted.
	Source string `json:"source"`
	// Destination is the ref's full name, such as refs/heads/main.
	Destination string `json:"destination"`
	// Forced is set when the push may overwrite history.
	Forced bool `json:"forced"`
}

// Discards is what a git command such as reset, checkout, clean or branch -D
// would throw away.
type Discards struct {
	// Known is set when the repository was asked, and no earlier command on the
	// line may change its answer.
	Known bool `json:"known"`
	// Work describes the first few things that would be lost: uncommitted changes,
	// untracked files, a stash, or commits that no other ref holds.
	Work []string `json:"work"`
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
