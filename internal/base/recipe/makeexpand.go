package recipe

import (
	"path"
	"strconv"
	"strings"
)

func (m *makefile) expand(text string) string {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		if expanded.WriteString(before); !found || after == "" {
			return expanded.String()
		}
		if !m.spend(len(text)/16 + len(before)) {
			return m.Unknown
		}
		reference, length := after[:1], 1
		if reference == "(" || reference == "{" {
			if length = indexOutside(after[1:], ")}") + 2; length == 1 {
				return expanded.String() + m.Unknown
			}
			reference = after[1 : length-1]
		}
		value := m.reference(reference)
		m.spend(len(value))
		expanded.WriteString(value)
		text = after[length:]
	}
}

// reference expands what is inside $(…).
func (m *makefile) reference(text string) string {
	function, rest, isCall := strings.Cut(text, " ")
	name, _, isSubstitution := strings.Cut(text, ":")
	switch {
	case text == "$":
		return "$"
	case !isCall && isSubstitution:
		from, to, _ := strings.Cut(m.expand(text[len(name)+1:]), "=")
		if !strings.Contains(from, "%") {
			from, to = "%"+from, "%"+to
		}
		return m.renamed("$("+name+")", from, to)
	case !isCall:
		return m.variable(m.expand(text))
	}
	return m.function(function, rest)
}

// function expands a call of one of make's functions.
func (m *makefile) function(name, rest string) string {
	args := arguments(rest)
	switch {
	case name == "shell":
		return strings.Join(strings.Fields(m.Output(m.expand(rest))), " ")
	case name == "call":
		for i, arg := range args[1:] {
			m.set(strconv.Itoa(i+1), m.expand(arg))
		}
		return m.variable(strings.TrimSpace(args[0]))
	case name == "foreach" && len(args) == 3:
		return m.eachWord(args[1], func(word string) string {
			m.set(strings.TrimSpace(args[0]), word)
			return m.expand(args[2])
		})
	case name == "if" && len(args) > 1:
		m.expand(args[0])
		return m.expand(m.choose(append(args[1:], "")[:2]))
	case name == "eval" && strings.Contains(rest, "="):
		m.declare(rest, false)
		return ""
	case name == "or":
		return m.expand(args[len(args)-1])
	case name == "subst" && len(args) == 3:
		from, to := m.expand(args[0]), m.expand(args[1])
		return m.eachWord(args[2], func(word string) string {
			if !m.spend(len(word) * len(to)) {
				return m.Unknown
			}
			return strings.ReplaceAll(word, from, to)
		})
	case name == "patsubst" && len(args) == 3:
		return m.renamed(args[2], m.expand(args[0]), m.expand(args[1]))
	}
	return m.wordFunction(name, args)
}

// wordFunction expands the functions that work on the words of their last
// argument. Those that only select words return them all.
func (m *makefile) wordFunction(name string, args []string) string {
	first, list := "", args[len(args)-1]
	if len(args) > 1 {
		first = m.expand(args[0])
	}
	switch name {
	case "wildcard", "strip", "sort", "firstword", "lastword", "word", "filter", "filter-out":
		return m.expand(list)
	case "abspath", "realpath":
		return m.eachWord(list, path.Clean)
	case "dir":
		return m.eachWord(list, func(word string) string { return path.Dir(word) + "/" })
	case "notdir":
		return m.eachWord(list, path.Base)
	case "basename":
		return m.eachWord(list, func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "addprefix":
		return m.eachWord(list, func(word string) string { return first + word })
	case "addsuffix":
		return m.eachWord(list, func(word string) string { return word + first })
	case "info", "warning", "error", "eval":
		m.expand(list)
		return ""
	}
	m.expand(list)
	return m.Unknown
}

// arguments splits the text of a function call at its own commas.
func arguments(text string) (args []string) {
	for {
		comma := indexOutside(text, ",")
		if comma < 0 {
			return append(args, text)
		}
		args, text = append(args, text[:comma]), text[comma+1:]
	}
}

func (m *makefile) eachWord(list string, convert func(string) string) string {
	words := strings.Fields(m.expand(list))
	for i, word := range words {
		if words[i] = convert(word); !m.spend(len(words[i])) {
			return m.Unknown
		}
	}
	return strings.Join(words, " ")
}

// renamed replaces a pattern such as %.c in each word of a list.
func (m *makefile) renamed(list, from, to string) string {
	return m.eachWord(list, func(word string) string {
		if stem, ok := stemOf(from, word); ok {
			return strings.Replace(to, "%", stem, 1)
		}
		return word
	})
}

// stemOf returns the part of a word that the % of a pattern matches.
func stemOf(pattern, word string) (string, bool) {
	prefix, suffix, _ := strings.Cut(pattern, "%")
	rest, hasPrefix := strings.CutPrefix(word, prefix)
	stem, hasSuffix := strings.CutSuffix(rest, suffix)
	return stem, hasPrefix && hasSuffix
}

// set gives a variable a value that is already expanded.
func (m *makefile) set(name, value string) {
	m.variables[name] = []string{strings.ReplaceAll(value, "$", "$$")}
}

// choose picks one of several alternatives. A recipe line is expanded again
// until each has had its turn.
func (m *makefile) choose(alternatives []string) string {
	m.choices = max(m.choices, len(alternatives))
	return alternatives[min(m.choice, len(alternatives)-1)]
}

func (m *makefile) variable(name string) string {
	if value, ok := m.Variables[name]; ok {
		return value
	}
	if definitions := m.variables[name]; len(definitions) > 0 && !m.expanding[name] {
		m.expanding[name] = true
		defer delete(m.expanding, name)
		return m.expand(m.choose(definitions))
	}
	switch name {
	case "MAKE", "CC", "AR":
		return strings.ToLower(name)
	case "CXX":
		return "c++"
	case "RM":
		return "rm -f"
	case "CURDIR":
		return m.Dir
	case "MAKEFILE_LIST":
		return "Makefile"
	case "Q", "AT":
		return "" // By custom these hold only the @ that silences a line.
	}
	return m.Environment(name)
}
