package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// selection is one way in which files pass the tests of find so far.
type selection struct {
	// within and name are patterns for the folders and the file's own name.
	within, name string
	// empty is set if only empty files pass, whose removal loses nothing.
	empty bool
}

// findExpression walks the expression of find and carries out its actions.
type findExpression struct {
	*call
	roots, words []string
	shallow      bool
	acted        bool
}

func (c *call) find() {
	e := &findExpression{call: c, words: c.Words[1:]}
	for len(e.words) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x", "-s", "--"}, e.words[0]) {
		e.next()
	}
	for len(e.words) > 0 && !strings.HasPrefix(e.words[0], "-") && e.words[0] != "(" && e.words[0] != "!" {
		e.roots = append(e.roots, e.next())
	}
	if len(e.roots) == 0 {
		e.roots = []string{"."}
	}
	for _, root := range e.roots {
		c.touch(c.at(root), List)
	}
	if i := slices.Index(e.words, "-maxdepth"); i >= 0 && i+1 < len(e.words) {
		e.shallow = e.words[i+1] == "1"
	}
	if selected := e.alternatives([]selection{{}}); !e.acted {
		c.print(strings.Join(e.patterns(selected), "\n") + "\n")
	}
}

func (e *findExpression) next() string {
	if len(e.words) == 0 {
		return ""
	}
	word := e.words[0]
	e.words = e.words[1:]
	return word
}

// alternatives reads up to a closing parenthesis, and returns what passes.
func (e *findExpression) alternatives(outer []selection) (passed []selection) {
	current := outer
	for len(e.words) > 0 && e.session.Spend(len(current), 0) {
		switch word := e.next(); word {
		case ")":
			return append(passed, current...)
		case "-o", "-or", ",":
			passed, current = append(passed, current...), outer
		default:
			current = e.primary(word, current)
		}
	}
	return append(passed, current...)
}

// primary applies one test or action to what has passed so far.
func (e *findExpression) primary(word string, current []selection) []selection {
	narrow := func(change func(*selection)) []selection {
		narrowed := slices.Clone(current)
		for i := range narrowed {
			change(&narrowed[i])
		}
		return narrowed
	}
	switch word {
	case "(":
		e.session.Nest(func() { current = e.alternatives(current) })
	case "!", "-not":
		e.session.Nest(func() { e.primary(e.next(), current) })
	case "-name", "-iname":
		name := e.next()
		return narrow(func(s *selection) { s.name = cmp.Or(s.name, name) })
	case "-path", "-ipath", "-wholename":
		within := strings.TrimPrefix(strings.TrimPrefix(e.next(), "./"), "*/")
		return narrow(func(s *selection) { s.within = within })
	case "-regex", "-iregex":
		name := e.session.Derive(e.session.Spell(strings.ReplaceAll(e.next(), "/", "")))
		return narrow(func(s *selection) { s.name = cmp.Or(s.name, name) })
	case "-empty":
		return narrow(func(s *selection) { s.empty = true })
	default:
		e.action(word, current)
	}
	return current
}

func (e *findExpression) action(word string, current []selection) {
	switch word {
	case "-delete":
		for _, pattern := range e.patterns(slices.DeleteFunc(slices.Clone(current), func(s selection) bool {
			return s.empty
		})) {
			e.touch(e.at(pattern), Delete)
		}
	case "-exec", "-execdir", "-ok", "-okdir":
		var words []string
		for len(e.words) > 0 && e.words[0] != ";" && (e.words[0] != "+" || !slices.Contains(words, "{}")) {
			words = append(words, e.next())
		}
		e.startEach(words, "{}", e.patterns(current))
	case "-print", "-print0":
		e.print(strings.Join(e.patterns(current), "\n") + "\n")
	case "-printf":
		e.next()
		e.print(e.result())
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		e.touch(e.at(e.next()), Write)
	default:
		return
	}
	e.acted = true
}

// patterns turns selections into wildcard paths below each root.
func (e *findExpression) patterns(selections []selection) (patterns []string) {
	for _, root := range e.roots {
		for _, s := range selections {
			if !e.session.Spend(1, len(root)) {
				return nil
			}
			parts := []string{strings.TrimSuffix(root, "/"), "**"}
			if e.shallow {
				parts, s.name = parts[:1], cmp.Or(s.name, "*")
			}
			if s.within != "" {
				parts = append(parts, strings.TrimPrefix(s.within, path.Clean(root)+"/"))
			}
			if s.name != "" {
				parts = append(parts, s.name)
			}
			patterns = append(patterns, strings.Join(parts, "/"))
		}
	}
	return patterns
}

// startEach follows a command once for each item, put in place of a marker.
func (c *call) startEach(words []string, marker string, items []string) {
	for _, item := range items {
		filled := make([]string, len(words))
		for i, word := range words {
			if c.session.Spend(1, strings.Count(word, marker)*len(item)) {
				filled[i] = strings.ReplaceAll(word, marker, item)
			}
		}
		c.start(filled, noInput())
	}
}

func (c *call) fd() {
	c.touchFiles()
	name := c.session.Derive(c.session.Spell(c.args.Value(usage.Pattern)) + "…")
	if pattern := c.args.Value(usage.Pattern); c.args.Has("-g", "--glob") ||
		pattern != "" && !strings.ContainsAny(pattern, `\^$*+?[(|`) && pattern != "." {
		name = pattern
	}
	names := []string{name}
	if extensions := slices.Concat(c.args.Options["-e"], c.args.Options["--extension"]); len(extensions) > 0 {
		names = names[:0]
		for _, extension := range extensions {
			names = append(names, "*."+extension)
		}
	}
	e := findExpression{call: c, roots: c.args.Values(usage.List)}
	if len(e.roots) == 0 {
		e.roots = []string{"."}
	}
	var items []string
	for _, name := range names {
		items = append(items, e.patterns([]selection{{name: name}})...)
	}
	if c.args.Rest == nil {
		c.print(strings.Join(items, "\n") + "\n")
		return
	}
	c.startEach(withMarker(c.args.Rest, "{}"), "{}", items)
}

// withMarker returns a command with the place for its argument marked.
func withMarker(words []string, marker string) []string {
	if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, marker) }) {
		return words
	}
	return append(slices.Clip(words), marker)
}

// xargs follows xargs and parallel.
func (c *call) xargs() {
	c.touchFiles()
	c.travel()
	words, input, marker := c.args.Rest, c.inputText(), c.args.Value(usage.Replace)
	if i := slices.Index(words, ":::"); i >= 0 {
		words, input = words[:i], strings.Join(words[i+1:], "\n")
	}
	if strings.TrimSpace(input) == "" {
		input = c.session.Derive("$(<input)")
	}
	if c.args.Is("braces") || c.args.Name == "parallel" {
		marker = cmp.Or(marker, "{}")
	}
	if c.args.Name == "parallel" {
		words = withMarker(words, marker)
	}
	switch {
	case c.args.Is("dry") || c.asksOnly():
	case c.args.Name == "parallel" && !c.args.Has("-q", "--quote"):
		for _, item := range shell.Split(input, "\n\x00") {
			c.runCode(strings.ReplaceAll(strings.Join(words, " "), marker, item), "sh", []string{})
		}
	case len(words) == 0:
		c.print(input)
	case marker != "":
		c.startEach(words, marker, shell.Split(input, "\n\x00"))
	default:
		items := shell.Split(strings.NewReplacer(`"`, "", "'", "").Replace(input), " \t\n\x00")
		if c.session.Spend(len(items), 0) {
			c.start(slices.Concat(words, items), noInput())
		}
	}
}
