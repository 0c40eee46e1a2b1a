package facts

import (
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/place"
	"github.com/gatepost/gatepost/internal/gate/facts/shell"
	"github.com/gatepost/gatepost/internal/gate/facts/usage"
)

// print sends text to the command's output.
func (c *call) print(text string) {
	switch c.Out.Kind {
	case shell.Terminal:
		c.expose(text, Printed, c.index)
	case shell.File:
		c.expose(text, Written, c.index)
	}
	if c.session.Spend(0, len(text)/2) {
		c.Out.Write(text)
	}
}

// result returns an unknown part for what the command computes from the texts.
func (c *call) result(from ...string) string { return c.produce(c.session.Sources(from...)) }

// produce returns an unknown part as this command's output.
func (c *call) produce(part shell.Unknown) string {
	part.Spelling = "$(" + c.session.Spell(c.name) + ")"
	if c.index != NoCommand {
		part.Producers = append(slices.Clip(part.Producers), c.index)
	}
	return c.session.NewUnknown(part)
}

// opaqueResult is a result that tells nothing of the variables in the input.
func (c *call) opaqueResult() string {
	relative := c.args.Is("plain") || c.args.Is("digest") ||
		c.name == "git" && c.args.Has("--short", "--show-current", "--abbrev-ref")
	return c.produce(shell.Unknown{Producers: c.session.Sources(c.In.Text()).Producers, Relative: relative})
}

// filtered is the result of a filter. Names in the working folder stay there,
// unless the filter's own words could lead out of it.
func (c *call) filtered(inputs, words []string) string {
	part, input := c.session.Sources(slices.Concat(inputs, words)...), strings.Join(inputs, " ")
	leadsOut := func(word string) bool {
		return !shell.Known(word) || strings.Contains(word, "..") || strings.Contains(word, `"/`) ||
			strings.Contains(word, "^") && strings.Count(word, "/") != 3
	}
	part.Many = part.Many || place.HasWildcard(input) && len(input) < maxDetail
	part.Relative = !c.args.Is("decodes") && c.session.Relative(input) && !slices.ContainsFunc(c.Words[1:], leadsOut) &&
		c.args.Name != "jq"
	return c.produce(part)
}

// output returns what the command prints, as far as that can be known.
func (c *call) output() string {
	if text, ok := c.knownOutput(); ok {
		return text
	}
	if names := c.listedFiles(); names != nil {
		return strings.Join(names, "\n") + "\n"
	}
	if c.args.Is("decodes") {
		c.fetchers[c.index] = true
	}
	switch {
	case c.args.Is("quiet"):
		return ""
	case c.args.Is("digest") || c.keepsOnlyNames():
		return c.opaqueResult()
	case c.args.Is("filter"):
		return c.filtered(c.inputs(), c.filterWords())
	case c.args.Is("lines"):
		return c.someLines()
	}
	c.expose(c.In.Text(), Piped, c.index)
	return c.opaqueResult()
}

// inputs returns the texts that a filter reads.
func (c *call) inputs() []string {
	var texts []string
	for _, name := range c.args.Values(usage.Read) {
		text := c.In.Text()
		if !namesInput(name) {
			text = c.content(c.at(name))
		}
		if c.session.Spend(0, len(text)/2) {
			texts = append(texts, text)
		}
	}
	if texts == nil && c.args.Is("recursive") && c.In.Kind == shell.Terminal {
		return []string{c.result()}
	}
	if texts == nil {
		return []string{c.In.Text()}
	}
	return texts
}

// filterWords returns what a filter's own arguments put in its output.
func (c *call) filterWords() []string {
	if c.name == "envsubst" {
		return []string{os.Expand(c.In.Text(), c.variable)}
	}
	words := append(c.args.Values(usage.Pattern), c.args.Values(usage.Body)...)
	if c.args.Name == "jq" && len(words) > 0 {
		filter := strings.TrimPrefix(strings.Replace(words[0], "$ENV", "env", 1), "env")
		if name, ok := strings.CutPrefix(filter, "."); ok && filter != words[0] {
			return []string{c.variable(name)}
		} else if filter == "" {
			return []string{c.variable(shell.Everything)}
		}
	}
	if c.args.Name == "grep" || c.args.Name == "rg" {
		return nil
	}
	if c.args.Is("inplace") {
		c.expose(strings.Join(words, ""), Written, c.index)
		return nil
	}
	return words
}

// keepsOnlyNames recognises the usual ways to cut the values off NAME=value lines.
func (c *call) keepsOnlyNames() bool {
	options := c.args.Options
	switch c.args.Name {
	case "cut":
		return slices.Contains(options["-d"], "=") && slices.Equal(options["-f"], []string{"1"})
	case "sed":
		return masksValues(c.args.Value(usage.Pattern), c.args.Has("-E", "-r", "--regexp-extended"))
	case "grep", "rg":
		pattern := strings.TrimRight(c.args.Value(usage.Pattern), `=*+\`)
		return c.args.Has("-o", "--only-matching") && len(c.args.Values(usage.Pattern)) == 1 &&
			slices.Contains([]string{"^[^=]", "^[^=#]", "^[^#=]", "^[A-Z_]", "^[A-Z0-9_]", "^[A-Z_0-9]", "^[A-Za-z_]",
				`^\w`}, pattern)
	case "awk":
		return slices.Contains(options["-F"], "=") &&
			strings.HasSuffix(strings.ReplaceAll(c.args.Value(usage.Inline), " ", ""), "{print$1}")
	}
	return false
}

// masksValues reports whether a sed script replaces all that follows the first = of a line.
func masksValues(script string, extended bool) bool {
	if len(script) < 2 || script[0] != 's' {
		return false
	}
	pattern, replacement, _ := strings.Cut(script[2:], script[1:2])
	if !extended {
		pattern = fromBasicRegexp(pattern)
	}
	return slices.Contains([]string{
		"=.*", "=.+", "(=).*", "(=).+", "([^=]*)=.*", "([^=]+)=.*", "([^=]*=).*", "([^=]+=).*",
	}, strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$")) &&
		(pattern[0] != '^' || strings.Contains(pattern, "[^=]")) &&
		!strings.ContainsAny(strings.ReplaceAll(replacement, `\1`, ""), `&\`)
}

// someLines returns the output of a program that passes on lines of its input.
func (c *call) someLines() string {
	texts := c.inputs()
	for i, text := range texts {
		part, unknown := c.session.Sole(text)
		switch {
		case !unknown && c.args.Name != "cat" && c.args.Name != "tee" && c.args.Name != "sort":
			texts[i] = c.narrowed(text)
		case !unknown:
		case slices.Contains(part.Variables, shell.Everything) && c.selectedVariables() != nil:
			var values []string
			for _, name := range c.selectedVariables() {
				values = append(values, c.variable(name))
			}
			texts[i] = c.result(values...)
		case c.args.Name != "cat" && c.args.Name != "tee":
			if part.File = ""; c.startsLinesWithNames() {
				part.Relative, part.Many = true, true
			}
			texts[i] = c.produce(part)
		case part.File != "":
			part.Producers = append(slices.Clip(part.Producers), c.index)
			texts[i] = c.session.NewUnknown(part)
		}
	}
	return strings.Join(texts, "")
}

// narrowed turns a list of everything in a folder into a list of some of it.
func (c *call) narrowed(names string) string {
	if names != "*\n" && !strings.HasSuffix(names, "/**\n") {
		return names
	}
	some := c.produce(shell.Unknown{Relative: true, Many: true}) + "\n"
	if names == "*\n" {
		return some
	}
	return strings.ReplaceAll(names, "/**\n", "/**/"+some)
}

// startsLinesWithNames reports whether a search prints file names, all of which
// are below the working folder.
func (c *call) startsLinesWithNames() bool {
	return c.args.Is("recursive") && !c.args.Has("-h", "-I") &&
		c.session.Relative(strings.Join(c.args.Values(usage.Read), " "))
}

// variable returns the value that a program finds in its environment.
func (c *call) variable(name string) string {
	if !shell.Known(name) {
		name = shell.Everything
	}
	if value, ok := c.Env[name]; ok {
		return value
	}
	if name == "PWD" {
		return c.Dir
	}
	if value, ok := c.given[name]; ok && !c.isRemote() {
		return value
	}
	return c.session.Variable(name)
}
