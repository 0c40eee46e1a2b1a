package facts

import (
	"strings"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/event/patch"
)

// diffFiles records the files that a unified diff changes.
func (c *call) diffFiles(diff string) {
	previous := ""
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") {
			if name := diffName(line, "b/"); name != "/dev/null" {
				at := c.at(name)
				at.edits = true
				c.change(at, Write)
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

// applyPatch records the changes of Codex's apply_patch command.
func (c *call) applyPatch() {
	text := c.In.Text()
	if len(c.Words) > 1 {
		text = c.Words[1]
	}
	text, ok := c.visible(text)
	if !ok {
		return
	}
	// A patch that cannot be read is not applied either.
	changes, _ := patch.Parse(text)
	for _, change := range changes {
		at := reach{dir: c.Dir, name: change.Arg("path"), command: c.index, literal: true}
		if change.Tool == event.Delete {
			c.touch(at, Delete)
		} else {
			at.edits = change.Tool == event.Edit
			c.write(at, change.Arg("content"), at.edits)
		}
	}
}
