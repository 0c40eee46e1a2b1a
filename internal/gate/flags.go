package gate

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/gate/pack"
)

// builtinTexts returns a list from the built-in policy's data.
func builtinTexts(path ...string) []string { return pack.Builtin().Texts(path...) }

// ignorableFlags returns the flags of a command that change neither its target nor
// its risk, as rego/exceptions lists them. With forWildcard it adds those that a
// lone * stands for. A flag that takes a value ends in =.
func ignorableFlags(command *facts.Command, forWildcard bool) (flags []string) {
	keys := []string{"*"}
	for length := range min(len(command.Operands), 2) + 1 {
		keys = append(keys, strings.Join(append([]string{command.Argv[0]}, command.Operands[:length]...), " "))
	}
	for _, key := range keys {
		flags = append(flags, builtinTexts("exceptions", "neutral", key)...)
		if forWildcard {
			flags = append(flags, builtinTexts("exceptions", "arguments", key)...)
		}
	}
	return flags
}

// word is one word of a command.
type word struct {
	text    string
	unknown bool
}

func wordsOf(command *facts.Command) []word {
	words := make([]word, len(command.Argv))
	for i, text := range command.Argv {
		words[i] = word{text, slices.Contains(command.Unknown, i)}
	}
	return words
}

// takeFlags removes the listed flags, and returns the values that each was given.
// A flag that takes a value is listed with a final =.
func takeFlags(words []word, listed []string) (rest []word, values map[string][]word) {
	values = map[string][]word{}
	for i := 0; i < len(words); i++ {
		w := words[i]
		name, value, joined := strings.Cut(w.text, "=")
		switch {
		case w.text == "--":
			return append(rest, words[i:]...), values
		case !w.unknown && !joined && slices.Contains(listed, name):
			values[name] = append(values[name], word{})
		case joined && slices.Contains(listed, name+"="):
			values[name] = append(values[name], word{value, w.unknown})
		case !w.unknown && i+1 < len(words) && slices.Contains(listed, name+"="):
			i++
			values[name] = append(values[name], words[i])
		default:
			rest = append(rest, w)
		}
	}
	return rest, values
}
