// Package doctor finds out whether gatepost is really in an agent's way. It runs
// only hook commands that it has made itself and found unchanged in the client's
// settings, so it is safe in a repository that nobody has reviewed.
package doctor

import (
	"context"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/setup/install"
)

// Level says how much a finding matters.
type Level string

// The levels. OK is only for what was shown to work, and Fail for something that
// the person relies on and that does not. Warn is for all between.
const (
	OK   Level = "ok"
	Warn Level = "warn"
	Fail Level = "fail"
)

// Finding is one thing that was examined.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Message string `json:"message"`
	// Fix says what to do, unless all is well.
	Fix string `json:"fix,omitempty"`
}

// Failed reports whether any of the findings is a failure.
func Failed(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(finding Finding) bool { return finding.Level == Fail })
}

// Examine reports on the target's project and on the chosen clients, or on all
// that are in use or have hooks if chosen is nil.
func Examine(ctx context.Context, target agent.Target, chosen []*agent.Client, catalog []*checks.Check) []Finding {
	findings := examineProject(ctx, target.Root, catalog)
	absent, candidates := Fail, chosen
	if chosen == nil {
		absent, chosen = Warn, install.Detect(target)
		// Where two clients run the same hooks, those hooks do not show which is in use.
		candidates = slices.DeleteFunc(clients.Installable(), func(client *agent.Client) bool {
			sharesHooks := func(used *agent.Client) bool { return used.Owner() == client }
			return !slices.Contains(chosen, client) &&
				(client != client.Owner() || slices.ContainsFunc(chosen, sharesHooks))
		})
	}
	installed := false
	for _, client := range candidates {
		installations := install.Find(client, target)
		switch {
		case installations != nil:
			installed = true
			findings = append(findings, examineClient(ctx, client, installations, catalog)...)
		case slices.Contains(chosen, client):
			fix := "run gatepost init --agent " + client.Name
			findings = append(findings, Finding{absent, client.Title, "has no hooks from gatepost init", fix})
		}
	}
	if !installed && absent != Fail {
		const message = "none are installed by gatepost init, so no call is known to be gated"
		findings = append(findings, Finding{Fail, "hooks", message, "run gatepost init"})
	}
	return findings
}
