package facts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
)

// Memory is what a run has done and been allowed so far. Its zero value is a run
// that has done nothing, before which every file is older.
type Memory struct {
	// Started is when the run began.
	Started time.Time
	// Notes holds what earlier calls asked to have remembered, oldest first.
	Notes []Note
}

// Note is one thing to remember for the rest of a run.
type Note struct {
	Kind NoteKind `json:"kind"`
	Name string   `json:"name"`
	// Browser names the MCP server, and perhaps the tab, that has a page open.
	Browser string `json:"browser,omitempty"`
	// Time is when the call that it comes from ended.
	Time time.Time `json:"time,omitzero"`
}

// NoteKind says what a [Note] names.
type NoteKind string

// The kinds of note.
const (
	// OlderFile was there before the run. Saving it anew gives it a new birth time.
	OlderFile NoteKind = "older_file"
	// OwnFile is a file or folder that the run made.
	OwnFile NoteKind = "own_file"
	// OwnContainer was started by the run.
	OwnContainer NoteKind = "container"
	// OpenPage is the host of a browser's page, or "" once that is not known.
	OpenPage NoteKind = "page"
	// AllowedRepository and AllowedHost count only if the person approved the call.
	AllowedRepository NoteKind = "repository"
	AllowedHost       NoteKind = "ssh_host"
)

// recall fills in what policies see of the memory.
func (m Memory) recall(run *Run, browser string) {
	run.Containers, run.Repositories, run.SSHHosts = []string{}, []string{}, []string{}
	for _, note := range m.Notes {
		switch {
		case note.Kind == OwnContainer:
			run.Containers = append(run.Containers, note.Name)
		case note.Kind == AllowedRepository:
			run.Repositories = append(run.Repositories, note.Name)
		case note.Kind == AllowedHost:
			run.SSHHosts = append(run.SSHHosts, note.Name)
		case note.Kind == OpenPage && note.Browser == browser:
			run.Page, run.PageIsLocal = note.Name, note.IsLocalPage()
		}
	}
}

// isOwn reports whether a file came into being during the run. The person may fill
// in a secret file, so that is the run's only as the run left it.
func (f *finder) isOwn(file string) bool {
	// The clock of a file system lags by up to this much.
	const lag = 20 * time.Millisecond
	if f.memory.Started.IsZero() {
		return false
	}
	born, isSecret := f.world.Born(file), secret.IsFile(file)
	mayBeNew := !born.Before(f.memory.Started.Add(-lag))
	isOwn := !born.Before(f.memory.Started) && !isSecret
	for _, note := range f.memory.Notes {
		switch {
		case note.Kind == OlderFile && note.Name == file:
			return false
		case note.Kind != OwnFile || !isWithin(file, note.Name):
		case note.Name == file && (isSecret || born.IsZero()):
			isOwn = (mayBeNew || born.IsZero()) && !f.world.Look(file).Modified.After(note.Time)
		case !isSecret:
			isOwn = isOwn || mayBeNew
		}
	}
	return isOwn
}

// Notes returns what is worth remembering if the action succeeds.
func (in *Input) Notes() (notes []Note) {
	add := func(kind NoteKind, name string) {
		if note := (Note{Kind: kind, Name: name}); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	moves := slices.ContainsFunc(in.Paths, func(p Path) bool { return p.Access == Move })
	for _, p := range in.Paths {
		switch {
		case p.Access != Write || p.Wildcard || p.Unknown:
			continue
		case len(p.State.Unsaved) > 0 && !p.Recursive && !p.KeepsContent:
			add(OlderFile, p.Path)
		case p.Zone.InWorkspace() && !moves && (!p.State.Exists || p.State.MadeByRun && secret.IsFile(p.Path)):
			add(OwnFile, p.Path)
		}
		if p.Repository != "" && !slices.Contains(in.Run.Repositories, p.Repository) {
			add(AllowedRepository, p.Repository)
		}
	}
	for _, c := range in.Commands {
		if c.StartsContainer() && len(c.Options["--name"]) > 0 {
			add(OwnContainer, c.Options["--name"][0])
		}
		if c.Argv[0] == "ssh" && c.ReadOnly && !slices.Contains(in.Run.SSHHosts, c.Target) {
			add(AllowedHost, c.Target)
		}
	}
	if host, leaves := in.openedPage(); leaves {
		notes = append(notes, Note{Kind: OpenPage, Name: host, Browser: browserOf(in.Args)})
	}
	return notes
}

// StartsContainer reports whether the command makes a container on this machine.
func (c *Command) StartsContainer() bool {
	words := c.Operands
	if len(words) > 0 && words[0] == "container" {
		words = words[1:]
	}
	return slices.Contains([]string{"docker", "podman", "nerdctl", "finch"}, c.Argv[0]) && c.Host == "" &&
		len(words) > 0 && (words[0] == "run" || words[0] == "create")
}

// openedPage reports whether a browser tool leaves its page, and for which host.
func (in *Input) openedPage() (host string, moves bool) {
	name, _ := in.Args["name"].(string)
	if in.Tool != event.MCP {
		return "", false
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(strings.ToLower(name), word)
		})
	}
	input, _ := in.Args["input"].(map[string]any)
	switch opens := has("navigate", "new_page", "open", "goto", "tabs"); {
	case opens && len(in.Requests) > 0:
		return in.Requests[0].Host, true
	case input["type"] == "reload" || input["action"] == "list" || has("context", "list"):
		return "", false
	case has("preview_start"):
		return "localhost", true // It starts the project's own server and shows that.
	}
	return "", has("navigate", "select_page", "new_page", "close", "tabs", "tab_")
}

// PageNote returns the note for a browser tool that says which page it is on.
func PageNote(e event.Event, url string) Note {
	_, host, _ := splitURL(url)
	return Note{Kind: OpenPage, Name: host, Browser: browserOf(e.Args)}
}

// IsLocalPage reports whether the note is of a page on this machine.
func (n Note) IsLocalPage() bool { return n.Kind == OpenPage && isLoopback(n.Name) }

// browserOf names the browser that an MCP tool drives, with its tab if it names one.
func browserOf(args map[string]any) string {
	server, _ := args["server"].(string)
	input, _ := args["input"].(map[string]any)
	if tab, ok := input["tabId"]; ok {
		return fmt.Sprint(server, "#", tab)
	}
	return server
}
