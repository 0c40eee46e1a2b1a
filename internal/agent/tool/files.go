package tool

import (
	"cmp"
	"maps"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/event/patch"
)

// Read reads one file.
func (u *Use) Read(path string) []event.Event {
	return one(event.Read, agent.Object{"path": u.Required(path)})
}

// Write replaces a file's content.
func (u *Use) Write(path, content string) []event.Event {
	name := u.Required(path)
	return one(event.Write, agent.Object{"path": name, "content": u.content(u.Args(), content, name)})
}

// Edit puts new text into a file.
func (u *Use) Edit(path, content string) []event.Event {
	name := u.Required(path)
	return edit(name, u.content(u.Args(), content, name))
}

func edit(path, content string) []event.Event {
	return one(event.Edit, agent.Object{"path": path, "content": content})
}

// Edits makes a list of changes to one file. content names the new text in each,
// or in the arguments themselves if there is no list.
func (u *Use) Edits(path, list, content string) []event.Event {
	if !u.Args().Has(list) {
		return u.Edit(path, content)
	}
	var texts []string
	for _, item := range u.Args().List(list) {
		change, _ := item.(map[string]any)
		texts = append(texts, u.content(change, content, ""))
	}
	if texts == nil {
		u.Failf("the argument %q is not a list of edits", list)
	}
	return edit(u.Required(path), strings.Join(texts, "\n"))
}

// Delete removes a file.
func (u *Use) Delete(path string) []event.Event {
	return one(event.Delete, agent.Object{"path": u.Required(path)})
}

// Patch applies a patch, which is the named argument or the whole input.
func (u *Use) Patch(key string) []event.Event {
	text, bare := u.Input.(string)
	if !bare {
		text = u.Required(key)
	}
	actions, err := patch.Parse(text)
	if err != nil {
		u.Failf("%w", err)
	}
	return actions
}

// Search looks for text under one path or several, in all files or in those that
// match a glob.
func (u *Use) Search(paths, pattern, glob string) []event.Event {
	return u.search(paths, agent.Object{"pattern": u.Optional(pattern)}.Put("glob", u.Optional(glob)))
}

// List is a search that shows the names of files and nothing of their content.
func (u *Use) List(paths, pattern string) []event.Event {
	return u.search(paths, agent.Object{"pattern": cmp.Or(u.Optional(pattern), "*"), "names_only": true})
}

func (u *Use) search(key string, args agent.Object) []event.Event {
	paths := u.Several(key)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var actions []event.Event
	for _, path := range paths {
		actions = append(actions, one(event.Search, maps.Clone(args).Put("path", cmp.Or(path, ".")))...)
	}
	return actions
}

// ReadMany reads each file that is named, or that matches a glob.
func (u *Use) ReadMany(key string) []event.Event {
	var actions []event.Event
	for _, path := range u.Several(key) {
		if strings.ContainsAny(path, "*?[{") {
			actions = append(actions, one(event.Search, agent.Object{"path": ".", "pattern": "", "glob": path})...)
		} else {
			actions = append(actions, one(event.Read, agent.Object{"path": path})...)
		}
	}
	return actions
}
