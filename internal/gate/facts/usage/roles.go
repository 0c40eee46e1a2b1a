package usage

// Roles of files.
const (
	Read    Role = "read"
	Write   Role = "write"
	Delete  Role = "delete"
	Move    Role = "move"
	List    Role = "list"
	Use     Role = "use"
	Mention Role = "mention" // a path if it looks like one
	Output  Role = "output"  // written, if it looks like a path
	Source  Role = "source"  // copied, moved or linked to the target
	Target  Role = "target"  // a file, or the folder that receives the sources
	Archive Role = "archive" // written with the trait create, otherwise read
	Input   Role = "input"   // a file that is read in place of standard input
	Mount   Role = "mount"   // host:container
)

// Roles that say what is started, and where.
const (
	Command   Role = "command"   // a program and its arguments
	Code      Role = "code"      // shell text
	Inline    Role = "inline"    // text in the program's own language
	Script    Role = "script"    // a file of code, and its arguments
	Module    Role = "module"    // a module that is run as a program, and its arguments
	Task      Role = "task"      // a script or target of the project, and its arguments
	Taskfile  Role = "taskfile"  // the file that defines the tasks
	Workspace Role = "workspace" // a package of a monorepo
	Dir       Role = "dir"       // the folder that it works in
	Workdir   Role = "workdir"   // the same, inside a container
	Env       Role = "env"       // NAME=value
	Host      Role = "host"
	Container Role = "container"
)

// Roles of a request's parts.
const (
	URL    Role = "url"
	Method Role = "method"
	Header Role = "header"
	Body   Role = "body"   // sent as it is
	Data   Role = "data"   // sent, or with @ the name of a file to send
	Upload Role = "upload" // the name of a file to send
)

// Other roles.
const (
	Text    Role = "text"    // nothing that facts are drawn from
	Pattern Role = "pattern" // a pattern or script, given by a flag or else first
	Include Role = "include" // a glob that narrows the files
	Replace Role = "replace" // the text that xargs replaces
)

// startsRest reports whether a role takes all the remaining words.
func (r Role) startsRest() bool {
	return r == Command || r == Code || r == Script || r == Module || r == Task
}

// commonRole guesses the role of a flag's value from names that programs share.
func commonRole(flag string) Role {
	switch flag {
	case "-o", "--out", "--output", "--outfile", "--out-file", "--output-file", "--outputFile", "--outdir", "--out-dir",
		"--outDir",
		"--output-dir", "--output-directory", "--output-path", "--dest", "--destination", "--dest-dir", "--target-dir",
		"--install-dir",
		"--log-file", "--logfile", "--report-file", "--save-to", "--write-to", "-out", "-output", "-coverprofile":
		return Output
	case "--env-file", "--envfile", "--env-path", "--dotenv", "--secret-file", "--kubeconfig", "--key", "--key-file",
		"--keyfile",
		"--private-key", "--identity", "--identity-file", "--cert", "--cert-file", "--certfile", "--cacert",
		"--tls-key", "--tls-cert",
		"--tlsKeyFile", "--tlsCertFile", "--ssl-key", "--ssl-keyfile", "--ssl-cert", "--ssl-certfile", "--client-key",
		"--credentials",
		"--credentials-file", "--cred-file", "--password-file", "--token-file", "--vault-password-file", "--netrc-file",
		"--userconfig",
		"--defaults-file", "--defaults-extra-file", "--var-file", "-var-file", "-backend-config", "-state", "--config",
		"--config-file":
		return Use
	case "--exclude", "--exclude-dir", "--ignore", "--ignore-pattern", "--ignore-path", "--skip", "--message",
		"--title", "--body",
		"--description", "--query", "--search", "--grep", "--filter", "--format", "--jq", "--name", "--label",
		"--pattern":
		return Text
	}
	return Mention
}
