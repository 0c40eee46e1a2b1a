package bash

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

// longSequence is the length past which {1..n} stands only for its two ends.
const longSequence = 16

// expander expands the words of one command under one choice of values.
type expander struct {
	*Shell
	choices []choice
	// round, once above zero, is the index of the value that every choice takes.
	round, rounds int
	// outputs keeps each substitution's text, so that it is followed only once.
	outputs map[syntax.Node][]string
}

// choice is which of several values a variable or expression takes.
type choice struct {
	subject      any
	index, count int
}

// each calls use once for every combination of the values that it looks at. If
// there are too many, it makes sure that each value is in at least one.
func (sh *Shell) each(use func(*expander)) {
	x := &expander{Shell: sh}
	for range shell.MaxValues {
		if !sh.session.Spend(1, 0) {
			return
		}
		if use(x); !x.advance() {
			return
		}
	}
	for x.round, x.rounds = 1, 2; x.round < x.rounds && sh.session.Spend(1, 0); x.round++ {
		use(x)
	}
}

// advance moves to the next combination, and reports whether there is one.
func (x *expander) advance() bool {
	for ; len(x.choices) > 0; x.choices = x.choices[:len(x.choices)-1] {
		last := &x.choices[len(x.choices)-1]
		if last.index++; last.index < last.count {
			return true
		}
	}
	return false
}

// choose picks one of count values, the same each time within a combination.
func (x *expander) choose(subject any, count int) int {
	if count == 1 {
		return 0
	}
	if x.round > 0 {
		x.rounds = max(x.rounds, count)
		return x.round % count
	}
	for _, made := range x.choices {
		if made.subject == subject {
			return min(made.index, count-1)
		}
	}
	x.choices = append(x.choices, choice{subject: subject, count: count})
	return 0
}

func (x *expander) value(name string) []string {
	if _, assigned := x.variables[name]; name == "PWD" && !assigned {
		name = dirKey
	}
	values := x.values(name)
	return values[x.choose(name, len(values))]
}

// likeliest returns a variable's value without multiplying the command's forms
// much: past a few choices, its possible values become one unknown part.
func (x *expander) likeliest(name string) string {
	const few = 3
	values := x.values(name)
	chosen := slices.ContainsFunc(x.choices, func(c choice) bool { return c.subject == name })
	if len(values) > 1 && !chosen && len(x.choices) >= few {
		return x.session.Derive("$"+name, slices.Concat(values...)...)
	}
	return strings.Join(x.value(name), " ")
}

func (x *expander) dir() string { return x.value(dirKey)[0] }

// quoting is the context of a part of a word.
type quoting int

const (
	bare       quoting = iota // split into fields
	unsplit                   // unquoted, as on the right of an assignment
	inQuotes                  // between double quotes
	inDocument                // in a here-document
	verbatim                  // in a here-document whose delimiter is quoted
)

// fields gathers the fields that words expand to.
type fields struct {
	done    []string
	current strings.Builder
	started bool
}

func (f *fields) add(text string) {
	f.current.WriteString(text)
	f.started = true
}

func (f *fields) finish() []string {
	if f.started {
		f.done = append(f.done, f.current.String())
		f.current.Reset()
		f.started = false
	}
	return f.done
}

// fields expands the words of a command. Wildcards stay as they are.
func (x *expander) fields(words []*syntax.Word) []string {
	built := fields{done: make([]string, 0, len(words))}
	for _, word := range words {
		braced := *word
		if !syntax.SplitBraces(&braced) {
			x.word(&built, word, bare)
			built.finish()
			continue
		}
		shorten(braced.Parts)
		for form, err := range expand.BracesSeq(nil, &braced) {
			if err != nil || !x.session.Spend(1, 0) {
				x.session.Exceed(shell.MaxSteps, "statements and words")
				break
			}
			x.word(&built, form, bare)
			built.finish()
		}
	}
	x.session.Spend(len(built.done), 0)
	return built.done
}

// shorten reduces long runs of numbers, which are all alike to a policy.
func shorten(parts []syntax.WordPart) {
	for _, part := range parts {
		if braces, ok := part.(*syntax.BraceExp); ok && braces.Sequence {
			from, _ := strconv.Atoi(braces.Elems[0].Lit())
			to, _ := strconv.Atoi(braces.Elems[1].Lit())
			if max(from, to)-min(from, to) > longSequence {
				braces.Sequence, braces.Elems = false, braces.Elems[:2]
			}
		}
	}
}

// text expands a word without splitting it.
func (x *expander) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var built fields
	x.word(&built, word, unsplit)
	return strings.Join(built.finish(), " ")
}

func (x *expander) word(built *fields, word *syntax.Word, mode quoting) {
	parts := word.Parts
	if len(parts) > 0 {
		if first, ok := parts[0].(*syntax.Lit); ok && strings.Contains(first.Value, "~") {
			x.tilde(built, first.Value)
			parts = parts[1:]
		}
	}
	x.parts(built, parts, mode)
}

// tilde expands a ~ at the start of a word or after its first =.
func (x *expander) tilde(built *fields, text string) {
	before, after, _ := strings.Cut(text, "~")
	user, _, _ := strings.Cut(after, "/")
	var home string
	switch {
	case before != "" && (user != "" || len(before) == 1 || strings.Index(before, "=") != len(before)-1):
	case user == "":
		home = strings.Join(x.value("HOME"), "")
	case user == "+":
		home = x.dir()
	case user == "-":
		home = strings.Join(x.value("OLDPWD"), "")
	case syntax.ValidName(strings.NewReplacer("-", "_", ".", "_").Replace(user)):
		own := strings.Join(x.value("HOME"), "")
		if home = path.Join(path.Dir(own), user); user == "root" && path.Base(own) != user {
			home = "/root"
		}
	}
	if home == "" {
		built.add(unescape(text, bare))
		return
	}
	built.add(before + home + unescape(after[len(user):], bare))
}

func (x *expander) parts(built *fields, parts []syntax.WordPart, mode quoting) {
	for _, part := range parts {
		switch node := part.(type) {
		case *syntax.Lit:
			if node.Value != "" {
				x.add(built, unescape(node.Value, mode))
			}
		case *syntax.SglQuoted:
			text := node.Value
			if node.Dollar {
				text, _ = expand.Literal(nil, &syntax.Word{Parts: []syntax.WordPart{node}})
			}
			x.add(built, text)
		case *syntax.DblQuoted:
			if len(node.Parts) == 0 {
				built.add("")
			}
			x.parts(built, node.Parts, inQuotes)
		case *syntax.ParamExp:
			x.insert(built, x.parameter(node), mode)
		case *syntax.ExtGlob:
			built.add("*")
		default:
			x.insert(built, []string{x.substitute(node)}, mode)
		}
	}
}

func (x *expander) add(built *fields, text string) {
	if x.session.Spend(0, len(text)) {
		built.add(text)
	}
}

// insert adds the elements that an expansion gave, splitting them if unquoted.
func (x *expander) insert(built *fields, elements []string, mode quoting) {
	for i, element := range elements {
		if i > 0 {
			built.finish()
		}
		if mode != bare {
			x.add(built, element)
			continue
		}
		separators := strings.Join(x.value("IFS"), "")
		for element != "" && x.session.Spend(1, 0) {
			end := strings.IndexAny(element, separators)
			if end < 0 {
				x.add(built, element)
				break
			}
			if end > 0 {
				x.add(built, element[:end])
			}
			built.finish()
			element = element[end+1:]
		}
	}
}

// unescape removes the backslashes that quote in a context.
func unescape(text string, mode quoting) string {
	if mode == verbatim || !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			next := text[i+1]
			if mode < inQuotes || next == '$' || next == '`' || next == '\\' || next == '"' && mode == inQuotes {
				i++
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
