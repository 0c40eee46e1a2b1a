package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
)

// containerIDLength is the length of the id that docker run -d prints.
const containerIDLength = 64

// memoryFile holds the run's notes, one to a line. It is scratch data: without it
// the person is merely asked again.
func (s *session) memoryFile() string { return filepath.Join(s.run.Dir(), "memory.jsonl") }

// memory returns what the gate is told of the run so far.
func (s *session) memory() facts.Memory {
	memory := facts.Memory{Started: s.state.Started}
	if s.run == nil {
		return memory
	}
	content, _ := os.ReadFile(s.memoryFile())
	for line := range bytes.Lines(content) {
		var note facts.Note
		if json.Unmarshal(line, &note) == nil { // A line that a kill cut short is passed over.
			memory.Notes = append(memory.Notes, note)
		}
	}
	return memory
}

// expectNotes remembers at once what only makes the gate stricter, and returns the
// notes that wait for the end of the call. Permission to write in a repository or
// read on a host is among them only if the request told the person so.
func (s *session) expectNotes(d decision) (waiting []facts.Note) {
	var now []facts.Note
	for _, input := range d.inputs {
		for _, note := range input.Notes() {
			switch note.Kind {
			case facts.OlderFile:
				if !slices.Contains(s.memory().Notes, note) {
					now = append(now, note)
				}
				continue
			case facts.OpenPage:
				now = append(now, facts.Note{Kind: note.Kind, Browser: note.Browser})
			case facts.AllowedRepository, facts.AllowedHost:
				if !slices.ContainsFunc(d.verdict.WouldBe().Objections, func(o event.Objection) bool {
					return strings.Contains(o.Message, " "+note.Name+";")
				}) {
					continue
				}
			}
			waiting = append(waiting, note)
		}
	}
	s.remember(now)
	return waiting
}

// rememberCall keeps the notes of a call that has run, and what its output adds. A
// call that failed was still approved, but may have started or opened nothing.
func (s *session) rememberCall(events []event.Event, inputs []*facts.Input, waiting []facts.Note) {
	notes := slices.Clone(waiting)
	if s.call.Outcome == event.CallFailed {
		notes = slices.DeleteFunc(notes, func(note facts.Note) bool {
			return note.Kind != facts.AllowedRepository && note.Kind != facts.AllowedHost
		})
	} else if len(events) == 1 && s.call.Output != nil {
		notes = append(notes, notesInOutput(events[0], inputs, s.call.Output)...)
	}
	for i := range notes {
		notes[i].Time = time.Now()
	}
	s.remember(notes)
}

// notesInOutput finds the page that a browser says it is on, and the id of a
// container that a line started, if nothing else on the line could have printed one.
func notesInOutput(e event.Event, inputs []*facts.Input, output any) (notes []facts.Note) {
	if e.Tool == event.MCP && strings.HasPrefix(e.Arg("name"), "browser_") {
		// A page's own text comes later, and can only make the answer stricter.
		for _, rest := range strings.Split(agent.AsText(output), "- Page URL: ")[1:] {
			url, _, _ := strings.Cut(strings.ReplaceAll(rest, `\n`, "\n"), "\n")
			if note := facts.PageNote(e, url); !note.IsLocalPage() {
				return []facts.Note{note}
			}
		}
		return nil
	}
	if len(inputs) != 1 || !onlyStartsContainers(inputs[0].Commands) {
		return nil
	}
	isSeparator := func(c rune) bool { return strings.ContainsRune(" \r\n\"\\", c) }
	for word := range strings.FieldsFuncSeq(agent.AsText(output), isSeparator) {
		if len(word) == containerIDLength && strings.Trim(word, "0123456789abcdef") == "" {
			notes = append(notes, facts.Note{Kind: facts.OwnContainer, Name: word})
		}
	}
	return notes
}

// onlyStartsContainers reports whether the commands start a container, and do nothing else with Docker.
func onlyStartsContainers(commands []facts.Command) (starts bool) {
	for _, command := range commands {
		if command.StartsContainer() {
			starts = true
		} else if command.TargetKind == facts.DockerTarget {
			return false
		}
	}
	return starts
}

func (s *session) remember(notes []facts.Note) {
	if s.run == nil || len(notes) == 0 {
		return
	}
	lines := []byte("\n")
	for _, note := range notes {
		line, _ := json.Marshal(note) // It holds only text and a time.
		lines = append(append(lines, line...), '\n')
	}
	s.note("keep the run's memory", userdir.Append(s.memoryFile(), lines, userdir.FileMode))
}
