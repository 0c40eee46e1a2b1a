package facts

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/facts/usage"
	"github.com/gatepost/gatepost/internal/shell"
)

// isRevisionPath recognises REV:path.
func isRevisionPath(word string) bool {
	revision, _, ok := strings.Cut(word, ":")
	return ok && len(revision) != 1 && !strings.HasPrefix(word, ":!") && !strings.HasPrefix(word, ":(") && !strings.HasPrefix(word, ":^")
}

// gitFiles records the files that git checkout, restore and apply overwrite.
func (c *call) gitFiles() {
	switch c.args.Name {
	case "git.checkout":
		if dashes := slices.Index(c.Words, "--"); dashes >= 0 {
			for _, name := range c.Words[dashes+1:] {
				c.touch(c.at(name), Write)
			}
		}
	case "git.restore":
		if !c.args.Has("--staged", "-S") || c.args.Has("--worktree", "-W") {
			for _, name := range c.args.Operands[1:] {
				c.touch(c.at(name), Write)
			}
		}
	case "git.apply", "patch":
		text := c.In.Text()
		for _, name := range c.args.Values(usage.Read) {
			text += c.content(c.at(name))
		}
		c.diffFiles(text)
	}
}

// diffFiles records the files that a unified diff changes.
func (c *call) diffFiles(diff string) {
	previous := ""
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") {
			if name := diffName(line, "b/"); name != "/dev/null" {
				c.change(c.at(name), Write)
			} else {
				c.change(c.at(diffName(previous, "a/")), Delete)
			}
		}
		previous = line
	}
}

func diffName(header, prefix string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(header[len("+++ "):]), "\t")
	return strings.TrimPrefix(name, prefix)
}

// gitAlias returns the command behind an alias that is defined with -c and used
// at once.
func (c *call) gitAlias() []string {
	if c.name != "git" || len(c.args.Operands) == 0 {
		return nil
	}
	alias := c.args.Operands[0]
	for _, setting := range c.args.Options["-c"] {
		if code, ok := strings.CutPrefix(setting, "alias."+alias+"="); ok {
			code, isShell := strings.CutPrefix(code, "!")
			if !isShell {
				code = "git " + code
			}
			return []string{code + " " + shell.Quote(c.Words[slices.Index(c.Words, alias)+1:]...)}
		}
	}
	return nil
}
