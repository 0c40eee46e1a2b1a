package facts

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/bash"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// startOthers follows the commands and shell text that a program starts, and
// reports whether there were any.
func (c *call) startOthers() bool {
	if c.args.Is("dry") {
		return false
	}
	inner := *c
	inner.setVariables()
	inner.travel()
	rest, code := c.args.Rest, c.otherCode()
	switch {
	case c.args.Name == "go.run" && len(rest) > 0 && path.Ext(rest[0]) == ".go":
		return c.scriptCall(rest).runFile("go")
	case c.args.Name == "go.run":
		c.readGoFolder(rest)
		rest = goProgram(rest)
	case c.args.Name == "env" && len(code) > 0:
		code, rest = []string{"env " + code[0] + " " + bash.Quote(rest...)}, nil
	case c.args.RestRole == usage.Code || c.args.Is("string") && rest != nil:
		code, rest = append(code, strings.Join(rest, " ")), nil
	case len(c.args.Options["--entrypoint"]) > 0:
		rest = slices.Concat(c.args.Options["--entrypoint"][:1], rest)
	case c.args.Name == "docker.run" && len(rest) > 0:
		rest = withEntrypoint(inner.container, rest)
	}
	if len(rest) > 1 && rest[0] == "--" {
		rest = rest[1:]
	}
	if len(rest) == 1 && c.args.Name == "npx" && strings.Contains(rest[0], " ") {
		code, rest = rest, nil
	}
	for _, text := range code {
		inner.runCode(text, "sh", []string{})
	}
	inner.start(rest, inner.In)
	if len(code) > 0 || len(rest) > 0 {
		return true
	}
	switch {
	case c.args.Is("batch") || c.asksOnly():
	case c.args.Is("shell") && (c.args.Name != "ssh" || inner.host != ""), c.args.Name == "at" && c.inputText() != "":
		inner.runInput(nil)
		return true
	case inner.container != c.container && c.args.Has("-i", "--interactive") && !c.args.Has("-d", "--detach") &&
		c.In.Kind == shell.Terminal,
		c.args.Is("repl") && c.args.Surplus == 0 && c.In.Kind == shell.Terminal && c.inputText() == "":
		c.unseen(Waiting, c.name, c.record(), nil)
	}
	return false
}

// withEntrypoint puts the program first, for the images that are named after the
// program they start.
func withEntrypoint(image string, words []string) []string {
	name, _, _ := strings.Cut(programName(image), ":")
	name = strings.TrimPrefix(strings.TrimSuffix(name, "-cli"), "open")
	if words[0] != name && !isShell(programName(words[0])) &&
		slices.Contains([]string{"terraform", "tofu", "aws", "kubectl", "helm", "pulumi", "curl", "git", "rclone"},
			name) {
		return append([]string{name}, words...)
	}
	return words
}

// goProgram returns the command that go run amounts to, if it names a package.
func goProgram(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	pkg, _, _ := strings.Cut(path.Clean(words[0]), "@")
	if base := path.Base(pkg); len(base) > 1 && strings.Trim(base[1:], "0123456789") == "" {
		pkg = path.Dir(pkg)
	}
	if strings.ContainsAny(path.Base(pkg), ".*") {
		return nil
	}
	return append([]string{path.Base(pkg)}, words[1:]...)
}

// asksOnly reports whether the program is only asked for its help or version by a
// flag. A final -h counts only after plain subcommands, where it has no other use.
func (c *call) asksOnly() bool {
	words := c.Words[1:]
	switch {
	case c.args.Has("--help", "-help", "--usage", "-?"):
		return true
	case len(words) == 1 && slices.Contains([]string{"--version", "-version", "-V", "-VV"}, words[0]):
		return true
	case len(words) == 1 && words[0] == "-v":
		return c.special() != nil // Interpreters and package managers spell it so.
	case len(words) == 0 || words[len(words)-1] != "-h" || !c.args.Has("-h") || c.args.IsA(usage.OwnH, c.name):
		return false
	}
	return len(words) == 1 || !c.args.TakesValue("-h") &&
		!slices.ContainsFunc(words[:len(words)-1], func(word string) bool {
			return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789:-") != "" || strings.HasPrefix(word, "-")
		})
}

// isHelp is [call.asksOnly], or a subcommand that shows help or the version.
func (c *call) isHelp() bool {
	operands := c.args.Operands
	return c.asksOnly() || len(operands) > 0 && (operands[0] == "help" || operands[0] == "version" && len(c.Words) == 2)
}

// otherCode returns the shell text among a program's arguments.
func (c *call) otherCode() []string {
	code := c.args.Values(usage.Code)
	switch c.args.Name {
	case "hyperfine", "concurrently":
		for _, arg := range c.args.Args {
			if script, ok := strings.CutPrefix(arg.Value, "npm:"); ok {
				code = append(code, "npm run "+bash.Quote(script))
			} else if arg.Flag == "" {
				code = append(code, arg.Value)
			}
		}
	case "tmux.send-keys":
		keys := slices.DeleteFunc(slices.Clone(c.args.Operands[1:]), func(key string) bool {
			return key == "Enter" || strings.HasPrefix(key, "C-")
		})
		// Single keys are for whatever program is running; a line is for a shell.
		if len(keys) < len(c.args.Operands)-1 || len(keys) == 1 && strings.Contains(keys[0], " ") {
			code = append(code, strings.Join(keys, " "))
		}
	}
	return code
}

// setVariables applies a wrapper's NAME=value arguments.
func (c *call) setVariables() {
	assignments := c.args.Values(usage.Env)
	if len(assignments) == 0 {
		return
	}
	c.Env = maps.Clone(c.Env)
	for _, assignment := range assignments {
		if name, value, ok := strings.Cut(assignment, "="); ok {
			c.Env[name] = value
		}
	}
}

// travel moves the call to the machine or container that its arguments name.
func (c *call) travel() {
	host, container := c.args.Value(usage.Host), c.args.Value(usage.Container)
	if host == "" && container == "" {
		return
	}
	c.mounts = c.readMounts()
	c.Env = map[string]string{}
	c.setVariables()
	if host != "" {
		c.host, c.Dir = host[strings.LastIndexByte(host, '@')+1:], "~"
		return
	}
	c.container, c.Dir = container, c.session.Derive("$PWD")
	if dir := c.args.Value(usage.Workdir); dir != "" {
		c.Dir = path.Clean(dir)
	}
	detached := c.args.Has("-d", "--detach") || !c.args.Has("-i", "--interactive", "--stdin") &&
		c.args.Name != "docker.compose.exec"
	if detached && c.In.Kind == shell.Terminal {
		c.In = noInput()
	}
}

// readMounts returns the folders of this machine that a container is given.
func (c *call) readMounts() (mounts []mount) {
	for _, spec := range c.args.Values(usage.Mount) {
		outside, rest, _ := strings.Cut(spec, ":")
		inside, _, _ := strings.Cut(rest, ":")
		for field := range strings.SplitSeq(spec, ",") {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "source", "src":
				outside = value
			case "target", "destination", "dst":
				inside = value
			}
		}
		if inside != "" && strings.ContainsAny(outside, "/.") && !c.isRemote() {
			c.touch(c.at(outside), Use)
			mounts = append(mounts, mount{outside: c.places.Resolve(c.Dir, outside), inside: path.Clean(inside)})
		}
	}
	return mounts
}
