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
	if strings.TrimSpace(written) == "" {
		return nil
	}
	e := event.Event{
		Kind: event.BeforeTool,
		Cwd:  env.Root,
		Tool: event.Shell,
		Args: map[string]any{"command": markWildcards(written)},
	}
	verb, _, hasDash := strings.Cut(strings.Fields(written)[0], "-")
	if isCmdlet := hasDash && verb != strings.ToLower(verb) && !strings.Contains(verb, "="); isCmdlet {
		e.Args["shell"] = "powershell" // So that Remove-Item becomes the command that such a call does.
	}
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

// matches reports whether the command is sure to be one that the pattern means. It
// compares word for word, but lets a flag with its value stand anywhere, and passes
// over the flags that change neither target nor risk.
func (p *commandPattern) matches(command *facts.Command) bool {
	if p == nil || p.Argv[0] != command.Argv[0] || !sameProgram(p.Program, command.Program) ||
		elevation(p.Wrappers) != elevation(command.Wrappers) || p.Host != command.Host {
		return false
	}
	for name, value := range p.Env {
		if given, set := command.Env[name]; !set || !matchStars(value, wildcard, given) {
			return false
		}
	}
	program, wanted, given := p.Argv[0], wordsOf((*facts.Command)(p)), wordsOf(command)
	if matchWords(wanted, given, program) {
		return true
	}
	ignorable := ignorableFlags(command, p.Argv[len(p.Argv)-1] == wildcard)
	listed := slices.Clone(ignorable)
	for flag, values := range p.Options {
		if !slices.Contains(p.Operands, values[0]) {
			listed = append(listed, flag+"=")
		}
	}
	wanted, wantedValues := takeFlags(wanted, listed)
	given, givenValues := takeFlags(given, listed)
	for flag, values := range wantedValues {
		if !slices.EqualFunc(values, givenValues[flag], func(a, b word) bool { return a.matches(b, program) }) {
			return false
		}
	}
	return matchWords(wanted, given, program)
}

// matchWords lets a * at the end stand for any number of words.
func matchWords(wanted, given []word, program string) bool {
	if last := len(wanted) - 1; wanted[last].text == wildcard && len(given) >= last {
		wanted = slices.Concat(wanted[:last], slices.Repeat(wanted[last:], len(given)-last))
	}
	return slices.EqualFunc(wanted, given, func(a, b word) bool { return a.matches(b, program) })
}

func (w word) matches(given word, program string) bool {
	return w.text == given.text || !given.unknown && matchWord(w.text, given.text, program)
}

// covers says whether an entry of ask or deny means the command. It must start
// with the pattern's operands and have its flags. Further words, wrappers and the
// program's folder make no difference.
func (p *commandPattern) covers(command *facts.Command) fit {
	if p == nil || !matchStars(p.Argv[0], wildcard, command.Argv[0]) ||
		elevation(p.Wrappers) != "" && elevation(command.Wrappers) == "" {
		return misses
	}
	how, operands := fits, slices.Clone(p.Operands)
	if last := len(operands) - 1; last >= 0 && operands[last] == wildcard {
		operands = operands[:last]
	}
	for _, flag := range p.Flags {
		values := p.Options[flag]
		hasValue := len(values) > 0 && slices.ContainsFunc(command.Options[flag], func(given string) bool {
			return matchStars(values[0], wildcard, given)
		})
		switch isCluster := len(flag) > 2 && slices.Contains(p.Flags, flag[:2]) && flag[1] != '-'; {
		case isCluster:
		case hasValue:
			operands = slices.DeleteFunc(operands, func(operand string) bool { return operand == values[0] })
		case !slices.ContainsFunc(command.Flags, func(given string) bool { return matchStars(flag, wildcard, given) }),
			len(values) > 0 && slices.Contains(p.Argv, flag) && !slices.Contains(p.Operands, values[0]),
			len(values) > 0 && slices.Contains(p.Argv, flag+"="+values[0]):
			how = min(how, mayFit, fitIf(len(command.Unknown) > 0))
		}
	}
	starts := startsWith(command, command.Operands, operands)
	for _, alias := range aliasesOf(command.Argv[0], operands) {
		starts = max(starts, startsWith(command, command.Operands, slices.Concat([]string{alias}, operands[1:])))
	}
	return min(how, starts)
}

// aliasesOf returns the other names of the subcommand that the operands start with.
func aliasesOf(program string, operands []string) []string {
	if len(operands) == 0 {
		return nil
	}
	return builtinTexts("exceptions", "aliases", program+" "+operands[0])
}

// startsWith says whether a command's operands start with the wanted ones. It may
// pass over those that can be the values of flags.
func startsWith(command *facts.Command, given, wanted []string) (how fit) {
	if len(wanted) == 0 || len(given) == 0 {
		return fitIf(len(wanted) == 0)
	}
	if matchStars(wanted[0], wildcard, given[0]) || path.Clean(wanted[0]) == path.Clean(given[0]) {
		how = startsWith(command, given[1:], wanted[1:])
	} else if slices.ContainsFunc(command.Unknown, func(i int) bool { return command.Argv[i] == given[0] }) {
		how = mayFit
	}
	for _, values := range command.Options {
		if how != fits && slices.Contains(values, given[0]) {
			return max(how, startsWith(command, given[1:], wanted))
		}
	}
	return how
}

// matchWord lets a wildcard stand for part of a value, but not for what turns a
// word into something else: a flag, a way out of a folder, or git's + and :
// which force a push and redirect it.
func matchWord(pattern, given, program string) bool {
	if strings.HasPrefix(pattern, wildcard) && strings.IndexAny(given, "-+") == 0 ||
		slices.Contains(strings.Split(given, "/"), "..") && !strings.Contains(pattern, "..") ||
		program == "git" && strings.Count(given, ":") != strings.Count(pattern, ":") {
		return false
	}
	if strings.Contains(pattern, "://") {
		return matchURL(pattern, wildcard, given)
	}
	return matchStars(pattern, wildcard, given)
}

// sameProgram lets a bare name match the program where it is installed, but not
// a file of that name elsewhere.
func sameProgram(wanted, written string) bool {
	if strings.Contains(wanted, "/") || !strings.Contains(written, "/") || strings.HasPrefix(written, "@") {
		return !strings.Contains(wanted, "/") || path.Clean(wanted) == path.Clean(written)
	}
	installed := []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"}
	return slices.Contains(installed, path.Dir(written))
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
