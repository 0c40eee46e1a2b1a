package install

import (
	"bytes"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/checksum"
)

// Installation is one client's hooks in one scope.
type Installation struct {
	Target agent.Target
	// File holds the hooks. Its Gate is made afresh and never read from disk.
	File agent.File
	// Intact says that the files are just what init writes, for a gatepost that
	// this person installed. Only then is Gate what the client runs.
	Intact bool
	// Outdated says that the hooks are not intact, but as an earlier init left them.
	Outdated bool
}

// Find returns the client's installations that apply to the target's project.
func Find(client *agent.Client, target agent.Target) (found []Installation) {
	journal, _ := readJournal() // It only adds what an earlier init did.
	for _, scope := range append(agent.Scopes(), agent.Managed) {
		scoped := inScope(target, scope)
		inheritsHooks := scope == agent.Personal && client.Setup.FollowsWorktrees && target.MainRoot != ""
		if inheritsHooks && !present(client, scoped) {
			scoped.Root = target.MainRoot
		}
		if client.Setup.UserOnly && scope != agent.User || client.Files(scoped) == nil || !present(client, scoped) {
			continue
		}
		path := client.Files(scoped)[0].Path
		earlier := scoped
		if earlier.Program = journal[path].Program; earlier.Program != "" && intact(client, earlier) {
			scoped = earlier
		}
		installation := Installation{Target: scoped, File: client.Files(scoped)[0], Intact: intact(client, scoped)}
		content, _ := readFile(path)
		installation.Outdated = !installation.Intact && journal[path].Written == checksum.Of(content) &&
			!upToDate(installation.File, client, scoped)
		found = append(found, installation)
	}
	return found
}

// present reports whether init's hooks are there in any form.
func present(client *agent.Client, target agent.Target) bool {
	file := client.Files(target)[0]
	content, _ := readFile(file.Path)
	return hooksIn(file, client, target).isIn(content)
}

// intact reports whether installing would change nothing.
func intact(client *agent.Client, target agent.Target) bool {
	differs := func(file agent.File) bool { return !upToDate(file, client, target) }
	return !slices.ContainsFunc(client.Files(target), differs)
}

func upToDate(file agent.File, client *agent.Client, target agent.Target) bool {
	current, _ := readFile(file.Path)
	after, err := hooksIn(file, client, target).addTo(current)
	return err == nil && bytes.Equal(current, after)
}
