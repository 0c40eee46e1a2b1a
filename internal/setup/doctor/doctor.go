// Package doctor finds out whether gatepost is really in an agent's way. It runs
// only hook commands that it has made itself and found unchanged in the client's
// settings, so it is safe in a repository that nobody has reviewed.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/setup/install"
)

// Level says how much a finding matters.
type Level string

// The levels. Only Fail means that something the person relies on is not live.
const (
	OK   Level = "ok"
	Warn Level = "warn"
	Fail Level = "FAIL"
)

// Finding is one thing that was examined.
type Finding struct {
	Level            Level
	Subject, Message string
	// Fix says what to do, unless all is well.
	Fix string
}

// Examine reports on the target's project and on the chosen clients, or on all
// that are in use if chosen is nil.
func Examine(ctx context.Context, target agent.Target, chosen []*agent.Client, catalog []*checks.Check) []Finding {
	findings := examineProject(target.Root, catalog)
	absent, candidates := Fail, chosen
	if chosen == nil {
		absent, candidates, chosen = Warn, clients.Installable(), install.Detect(target)
	}
	installed := false
	for _, client := range candidates {
		installations := install.Find(client, target)
		for _, installation := range installations {
			installed = true
			findings = append(findings, examineHooks(ctx, client, installation, catalog)...)
		}
		if installations == nil && slices.Contains(chosen, client) {
			findings = append(findings, Finding{absent, client.Title, "has no hooks from gatepost init", "run gatepost init --agent " + client.Name})
		}
	}
	if !installed && absent != Fail {
		findings = append(findings, Finding{Fail, "hooks", "none are installed by gatepost init, so no call is known to be gated", "run gatepost init"})
	}
	return findings
}

func examineProject(root string, catalog []*checks.Check) (findings []Finding) {
	const subject = "configuration"
	settings, err := trust.Load(root, catalog)
	switch {
	case err != nil:
		return []Finding{{Fail, subject, err.Error(), "correct the file; until then tool calls are stopped"}}
	case len(settings.HeldBack) > 0:
		message := "is not trusted as it stands, so hooks hold back " + strings.Join(settings.HeldBack, ", ")
		findings = append(findings, Finding{Warn, subject, message, "read and accept it with gatepost trust"})
	default:
		findings = append(findings, Finding{Level: OK, Subject: subject, Message: "is valid, and hooks hold none of it back"})
	}
	if settings.Config.Mode == config.Observe {
		findings = append(findings, Finding{Warn, subject, "has mode: observe, so nothing is stopped", "set mode: enforce"})
	}
	if dir, ok := site.Detect(root, settings.Config.Hugo); ok {
		findings = append(findings, examineHugo(dir, settings.Programs()))
	}
	return findings
}

func examineHugo(dir string, trusted bool) Finding {
	path, err := site.Program()
	if err != nil {
		return Finding{Fail, "Hugo", fmt.Sprintf("the site in %q cannot be checked: %v", dir, err), "put gatepost-hugo beside gatepost"}
	}
	message := fmt.Sprintf("the site in %q is built by %s", dir, path)
	if !trusted {
		message += "; if it needs other programs, such as PostCSS, run gatepost trust"
	}
	return Finding{Level: OK, Subject: "Hugo", Message: message}
}

func examineHooks(ctx context.Context, client *agent.Client, installation install.Installation, catalog []*checks.Check) (findings []Finding) {
	target := installation.Target
	where := install.Display(target, installation.File.Path)
	reinstall := "run gatepost init --agent " + client.Name
	if target.Scope != agent.Personal {
		reinstall += " --" + string(target.Scope)
	}
	if !installation.Intact {
		return []Finding{{Fail, client.Title, where + ": the hooks are not as init writes them here, so doctor did not try them", reinstall}}
	}
	obstacles := installation.File.Rejected()
	if obstacles == nil && client.Setup.Obstacles != nil {
		obstacles = client.Setup.Obstacles(ctx, target, installation.File)
	}
	for _, obstacle := range obstacles {
		finding := Finding{Fail, client.Title, obstacle.Problem, obstacle.Fix}
		if obstacle.Doubt {
			finding.Level = Warn
		}
		findings = append(findings, finding)
	}
	finding := sendCanaries(ctx, client, installation, reinstall, catalog)
	finding.Subject, finding.Message = client.Title, where+": "+finding.Message
	return append([]Finding{finding}, findings...)
}
