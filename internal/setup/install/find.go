package install

import (
	"bytes"

	"github.com/gatepost/gatepost/internal/agent"
)

// Installation is one client's hooks in one scope.
type Installation struct {
	Target agent.Target
	// File holds the hooks. Its Gate is made afresh and never read from disk.
	File agent.File
	// Intact says that the files are just what init writes, for a gatepost that
	// this person installed. Only then is Gate what the client runs.
	Intact bool
}

// Find returns the client's installations that apply to the target's project.
func Find(client *agent.Client, target agent.Target) (found []Installation) {
	journal, _ := readJournal() // It only adds the program that an earlier init named.
	for _, scope := range agent.Scopes() {
		scoped := within(target, scope)
		if client.Setup.UserOnly && scope != agent.User || !present(client, scoped) {
			continue
		}
		earlier := scoped
		earlier.Program = journal[client.Setup.Files(client, scoped)[0].Path].Program
		if earlier.Program != "" && intact(client, earlier) {
			scoped = earlier
		}
		found = append(found, Installation{scoped, client.Setup.Files(client, scoped)[0], intact(client, scoped)})
	}
	return found
}

// present reports whether init's hooks are there in any form.
func present(client *agent.Client, target agent.Target) bool {
	file := client.Setup.Files(client, target)[0]
	content, _ := readFile(file.Path)
	return part{Client: client.Name, Scope: target.Scope, file: file}.isIn(content)
}

// intact reports whether installing would change nothing.
func intact(client *agent.Client, target agent.Target) bool {
	for _, file := range client.Setup.Files(client, target) {
		current, _ := readFile(file.Path)
		after, err := part{Client: client.Name, Scope: target.Scope, file: file}.addTo(current)
		if err != nil || !bytes.Equal(current, after) {
			return false
		}
	}
	return true
}
