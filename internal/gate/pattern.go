package gate

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// wildcard stands for an unquoted * while a pattern is parsed as a command. It
// is a private-use character, which means nothing to a shell.
const wildcard = "\ue000"

// commandPattern is the command of an exception, parsed like any other.
type commandPattern facts.Command

// parsePattern returns nil for a pattern that holds no command.
func parsePattern(written string, env facts.Env) *commandPattern {
	e := event.Event{Kind: event.BeforeTool, Cwd: env.Root, Tool: event.Shell, Args: map[string]any{"command": markWildcards(written)}}
	for _, command := range facts.Of(e, env).Commands {
		if command.Stdout != facts.Capture {
			return (*commandPattern)(&command)
		}
	}
	return nil
}

// markWildcards replaces each * that a shell would expand.
func markWildcards(written string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(written), "")
	if err != nil {
		return ""
	}
	unquoted := strings.NewReplacer(`\\`, `\\`, `\*`, `\*`, "*", wildcard)
	syntax.Walk(file, func(node syntax.Node) bool {
		if lit, ok := node.(*syntax.Lit); ok {
			lit.Value = unquoted.Replace(lit.Value)
		}
		_, quoted := node.(*syntax.DblQuoted)
		return !quoted
	})
	var marked strings.Builder
	if err := syntax.NewPrinter().Print(&marked, file); err != nil {
		return ""
	}
	return marked.String()
}

func (p *commandPattern) hasWildcard() bool {
	return slices.ContainsFunc(p.Argv, func(word string) bool { return strings.Contains(word, wildcard) })
}

// matches compares word for word. A * at the end stands for any number of words.
func (p *commandPattern) matches(command *facts.Command) bool {
	if p.Argv[0] != command.Argv[0] || !sameProgram(p.Program, command.Program) ||
		elevation(p.Wrappers) != elevation(command.Wrappers) || p.Host != command.Host {
		return false
	}
	words := p.Argv
	if last := len(words) - 1; words[last] == wildcard && len(command.Argv) >= last {
		words = slices.Concat(words[:last], slices.Repeat([]string{wildcard}, len(command.Argv)-last))
	}
	if len(words) != len(command.Argv) {
		return false
	}
	for i, word := range command.Argv {
		if words[i] != word && (slices.Contains(command.Unknown, i) || !matchWord(words[i], word, command.Argv[0])) {
			return false
		}
	}
	return true
}

// matchWord lets a wildcard stand for part of a value, but not for what turns a
// word into something else: a flag, a way out of a folder, or git's + and :
// which force a push and redirect it.
func matchWord(pattern, word, program string) bool {
	if strings.HasPrefix(pattern, wildcard) && strings.IndexAny(word, "-+") == 0 ||
		slices.Contains(strings.Split(word, "/"), "..") && !strings.Contains(pattern, "..") ||
		program == "git" && strings.Count(word, ":") != strings.Count(pattern, ":") {
		return false
	}
	if strings.Contains(pattern, "://") {
		return matchURL(pattern, wildcard, word)
	}
	return matchStars(pattern, wildcard, word)
}

// sameProgram lets a bare name match the program where it is installed, but not
// a file of that name elsewhere.
func sameProgram(wanted, written string) bool {
	if strings.Contains(wanted, "/") || !strings.Contains(written, "/") || strings.HasPrefix(written, "@") {
		return !strings.Contains(wanted, "/") || path.Clean(wanted) == path.Clean(written)
	}
	return slices.Contains([]string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"}, path.Dir(written))
}

// elevation returns the wrapper that runs the command as another user, if any.
func elevation(wrappers []string) string {
	for _, wrapper := range wrappers {
		if slices.Contains([]string{"sudo", "doas", "su", "pkexec", "runuser", "run0"}, wrapper) {
			return wrapper
		}
	}
	return ""
}

// spell writes a command as a pattern that matches only that command.
func spell(command *facts.Command) (string, error) {
	words := slices.Clone(command.Argv)
	if !sameProgram(words[0], command.Program) {
		words[0] = command.Program
	}
	if wrapper := elevation(command.Wrappers); wrapper != "" {
		words = slices.Insert(words, 0, wrapper)
	}
	return Join(words)
}

// Join quotes words so that a shell reads them back unchanged.
func Join(words []string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		var err error
		if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return "", err
		}
	}
	return strings.Join(quoted, " "), nil
}
