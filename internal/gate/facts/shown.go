package facts

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// visibility is how much of a command's output can be seen where it ends up.
type visibility int

const (
	notFollowed visibility = iota
	// handedOver output is used by a program and shown to nobody.
	handedOver
	// namesOnly output has lost the values of its NAME=value lines.
	namesOnly
	fullyShown
)

// passes returns how much of its input a command lets through.
func (c *call) passes() visibility {
	switch {
	case c.args.Name == "openssl" || !c.args.Is("lines") && !c.args.Is("filter") && !c.args.Is("digest"):
		return fullyShown
	case c.args.Is("quiet") || c.args.Is("digest"):
		return handedOver
	case c.keepsOnlyNames():
		return namesOnly
	}
	return fullyShown
}

// deliver records that the output of the commands behind some text ends up
// somewhere, as far as the commands in between let it through.
func (f *finder) deliver(text string, there visibility) {
	for part := range f.session.Unknowns(text) {
		narrowing := slices.DeleteFunc(slices.Clone(part.Producers), func(i int) bool {
			return f.calls[i].lets == fullyShown
		})
		if !f.session.Spend(0, len(part.Producers)*(1+8*len(narrowing))) {
			return
		}
		for _, producer := range part.Producers {
			seen := there
			for _, between := range narrowing {
				if slices.Contains(f.found.Commands[between].Upstream, producer) {
					seen = min(seen, f.calls[between].lets)
				}
			}
			f.calls[producer].reach = max(f.calls[producer].reach, seen)
		}
	}
}

// isMadeUp reports whether a value is one that the line draws at random, which
// gives nothing away whatever its variable is called.
func (f *finder) isMadeUp(part shell.Unknown) bool {
	return len(part.Variables) == 1 && len(part.Producers) > 0 &&
		!slices.ContainsFunc(part.Producers, func(i int) bool {
			c := f.calls[i]
			return !c.args.IsA(usage.Random, c.name) && (len(f.found.Commands[i].Upstream) == 0 || !c.printsFiles())
		})
}

// isEnvFileText reports whether a word is only what readers make of an environment file.
func (f *finder) isEnvFileText(word string) bool {
	part, ok := f.session.Sole(word)
	return ok && !slices.ContainsFunc(part.Producers, func(i int) bool {
		return !f.found.Commands[i].Described || f.fetchers[i]
	}) &&
		slices.ContainsFunc(f.found.Paths, func(p Path) bool {
			return p.Access == Read && isEnvFile(p.Path) && slices.Contains(part.Producers, p.Command)
		})
}

// takeWords records where the outputs in a command's words and variables go.
func (c *call) takeWords() {
	for _, value := range c.Env {
		c.deliver(value, handedOver)
	}
	if c.lets == handedOver {
		c.deliver(c.In.Text(), handedOver)
	}
	// What these do with their words is followed further.
	if c.args.Name == "echo" || c.args.Name == "curl" || c.args.Name == "wget" || c.args.Name == "xargs" {
		return
	}
	keeps := c.args.Name == "export" || c.args.Name == "test"
	for i, word := range c.Words[1:] {
		flag, _, attached := strings.Cut(word, "=")
		if !attached {
			flag = c.Words[i]
		}
		switch {
		case shell.Known(word):
		case keeps || isCredentialFlag(flag) || c.connectsWith(word) ||
			slices.Contains(c.args.Values(usage.Header), word):
			c.deliver(word, handedOver)
		default:
			c.deliver(word, fullyShown)
		}
	}
}

func isCredentialFlag(flag string) bool {
	return strings.HasPrefix(flag, "--") && slices.ContainsFunc([]string{"token", "password", "api-key", "secret"},
		func(ending string) bool { return strings.HasSuffix(flag, ending) })
}

// takesLogin reports whether the command reads a credential from its input.
func (c *call) takesLogin() bool { return c.args.Has("--password-stdin", "--with-token") }

// settleOutputs says of each command whether its output is shown. A file whose
// reader shows nothing of it counts as used, not as read.
func (f *finder) settleOutputs() {
	writes := map[int]bool{}
	for _, p := range f.found.Paths {
		writes[p.Command] = writes[p.Command] || p.Access == Write
	}
	for i, c := range f.calls {
		command := &f.found.Commands[i]
		if c.reach == notFollowed || command.Stdout != Pipe && command.Stdout != Capture {
			c.reach = fullyShown
		}
		if c.reach = min(c.reach, c.lets); writes[i] {
			c.reach = fullyShown
		}
		command.Shown = c.reach != handedOver
	}
	for i, p := range f.found.Paths {
		if p.Access != Read || p.Command == NoCommand {
			continue
		}
		c := f.calls[p.Command]
		if c.printsFiles() && (c.reach == handedOver ||
			c.reach == namesOnly && (isEnvFile(p.Path) || p.Base == ".npmrc")) {
			f.found.Paths[i].Access = Use
		}
	}
}

// printsFiles reports whether what the command reads goes only to its output.
func (c *call) printsFiles() bool {
	return (c.args.Is("lines") || c.args.Is("filter")) && c.args.IsA(usage.Described, c.name)
}

// selectedVariables returns the variables that a grep picks from a listing of the
// environment, or nil if it may pick any. A name that ends in * stands for the
// variables that have it in their names.
func (c *call) selectedVariables() (names []string) {
	const minStem = 3
	patterns := c.args.Values(usage.Pattern)
	if c.args.Name != "grep" && c.args.Name != "rg" || c.args.Has("-v", "--invert-match", "-A", "-B", "-C") {
		return nil
	}
	alternatives := strings.NewReplacer(`\|`, "|", "^(", "", ")", "").Replace(strings.Join(patterns, "|"))
	for pattern := range strings.SplitSeq(alternatives, "|") {
		name, whole := strings.CutSuffix(strings.TrimPrefix(pattern, "^"), "=")
		if len(name) < minStem && !whole || strings.ContainsAny(name, `.*+?[](){}\$`) || !shell.Known(name) {
			return nil
		}
		if whole {
			names = append(names, name)
			continue
		}
		names = append(names, strings.ToUpper(name)+"*")
		for _, entry := range c.world.Environ() {
			at := strings.Index(strings.ToUpper(entry), strings.ToUpper(name))
			if variable, _, _ := strings.Cut(entry, "="); c.asksState && !c.isRemote() &&
				(at == 0 || at > 0 && !strings.Contains(patterns[0], "^")) {
				names = append(names, variable)
			}
		}
	}
	return names
}
