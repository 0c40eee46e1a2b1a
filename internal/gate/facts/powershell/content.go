package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/facts/shell"
)

func (c *cmdlet) setContent() {
	names, content := c.subject(), c.orInput("value")
	if c.has("literalpath") && c.has("path") {
		names, content = c.values["literalpath"], c.values["path"]
	}
	if variable, ok := c.values["variable"].known(); ok {
		c.set(variable, content)
	} else {
		c.values["value"] = content
		c.write(names, content, c.name == "add-content" || c.is("append"))
	}
	if c.name == "tee-object" || c.may("passthru") {
		c.emit(content)
	}
}

func (c *cmdlet) write(names, content value, appended bool) {
	c.writeFiles(c.onDisk(c.paths(names), adding), content, appended)
}

func (sh *Shell) writeFiles(names []string, content value, appended bool) {
	words := []string{"tee"}
	if appended {
		words = append(words, "-a")
	}
	if len(names) > 0 {
		sh.quietly(text(sh.flatten(content)), operandsAfter(words, names)...)
	}
}

func (c *cmdlet) getContent() {
	names := c.selected(c.paths(c.subject()), querying)
	switch {
	case len(names) == 0:
	case c.loading && len(names) == 1 && strings.Contains(path.Base(names[0]), ".env"):
		c.quietly(nil, "source", names[0])
		c.emit(text(c.session.NewUnknown(shell.Unknown{Spelling: "$(…)", Variables: []string{shell.Everything}})))
	case c.may("raw") && c.out == nil:
		c.emit(c.operate("-join", c.capture(nil, operandsAfter([]string{"cat"}, names)...), text("\n")))
	default:
		c.run(nil, operandsAfter([]string{"cat"}, names)...)
	}
}

func (c *cmdlet) selectString() {
	words := []string{"grep", "-iE"}
	if c.is("quiet") {
		words = append(words, "-q")
	}
	if c.may("notmatch") {
		words = append(words, "-v")
	}
	if c.has("context") {
		words = append(words, "-C", "3")
	}
	for _, pattern := range c.texts(c.values["pattern"]) {
		words = append(words, "-e", pattern)
	}
	input := c.orInput("inputobject")
	names := c.paths(c.concat(c.values["path"], c.values["literalpath"]))
	if len(names) == 0 && slices.ContainsFunc(input.items(), func(it item) bool { return it.kind == file }) {
		names = c.paths(input)
	}
	if len(names) == 0 {
		c.run(text(c.flatten(input)), append(words, "-")...)
		return
	}
	for _, name := range names {
		search := slices.Clip(words)
		if dir, leaf, below := strings.Cut(name+"/", "/**/"); below {
			if search, name = append(search, "-r"), dir; leaf != "" && shell.Known(leaf) {
				search = append(search, "--include="+path.Base(leaf))
			}
		}
		c.run(nil, operandsAfter(search, []string{name})...)
	}
}
