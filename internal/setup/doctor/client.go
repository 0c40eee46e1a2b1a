package doctor

import (
	"context"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/setup/install"
)

// clientTimeout bounds each start of a real client.
const clientTimeout = 2 * time.Minute

func examineClient(
	ctx context.Context, client *agent.Client, installations []install.Installation, catalog []*checks.Check,
) (findings []Finding) {
	// No setting of the person's can switch managed hooks off, so the others add nothing.
	if last := installations[len(installations)-1]; last.Target.Scope == agent.Managed && last.Intact {
		installations = []install.Installation{last}
	}
	version, aboutVersion := examineVersion(ctx, client)
	for _, installation := range installations {
		target := installation.Target
		if client.Setup.SharedNeedsTop && target.Scope == agent.Shared && len(installations) == 1 {
			if findings = append(findings, skippedInSubfolders(client, target)); Failed(findings) {
				break
			}
		}
		findings = append(findings, examineHooks(ctx, client, version, installation, catalog)...)
	}
	findings = append(findings, aboutVersion)
	for i := range findings {
		findings[i].Subject = client.Title
	}
	return findings
}

func skippedInSubfolders(client *agent.Client, target agent.Target) Finding {
	finding := Finding{
		Level: Warn, Message: "skips the project's shared hooks when it is started in a subfolder",
		Fix: "run gatepost init --agent " + client.Name + " in a subfolder, " +
			"for hooks of your own that apply in all of them",
	}
	if target.InSubfolder {
		finding.Level = Fail
	}
	return finding
}

func examineHooks(
	ctx context.Context, client *agent.Client, version string, installation install.Installation,
	catalog []*checks.Check,
) []Finding {
	target := installation.Target
	where := install.Display(target, installation.File.Path) + ": "
	reinstall := "run gatepost init --agent " + client.Name
	if target.Scope != agent.Personal {
		reinstall += " --" + string(target.Scope)
	}
	findings := examineSettings(ctx, client, installation)
	switch {
	case installation.Outdated:
		message := where + "an earlier gatepost wrote the hooks, so they may not work in this version of the client"
		level := Warn
		// A client's interface for plugins changes with its first number.
		if client.Setup.Loads != nil && version != "" && !follows(version, client.Setup.Tested[0]) {
			level = Fail
		}
		return append(findings, Finding{Level: level, Message: message, Fix: reinstall})
	case !installation.Intact:
		message := where + "the hooks are not as init writes them here, so doctor did not try them"
		return []Finding{{Level: Fail, Message: message, Fix: reinstall}}
	case client.Setup.Loads != nil && version != "":
		finding := Finding{Level: OK, Message: where + "the client loads the plugin"}
		ctx, cancel := context.WithTimeout(ctx, clientTimeout)
		defer cancel()
		if err := client.Setup.Loads(ctx, installation.File, version); err != nil {
			finding = Finding{
				Level: Fail, Message: where + "the plugin does not load, so nothing is gated: " + err.Error(),
				Fix: "use a supported version of the client, and " + reinstall,
			}
		}
		findings = append(findings, finding)
	}
	canaries := sendCanaries(ctx, client, installation, reinstall, catalog)
	canaries.Message = where + canaries.Message
	if canaries.Level == OK && Failed(findings) {
		return findings // A command that works does not matter if the client does not run it.
	}
	return append([]Finding{canaries}, findings...)
}

// examineSettings reports what in the client's settings keeps the hooks from running.
func examineSettings(ctx context.Context, client *agent.Client, installation install.Installation) []Finding {
	var findings []Finding
	problems := installation.File.Rejected()
	if problems == nil && client.Setup.Problems != nil {
		problems = client.Setup.Problems(ctx, installation.Target, installation.File)
	}
	for _, problem := range problems {
		finding := Finding{Level: Fail, Message: problem.Text, Fix: problem.Fix}
		if problem.Doubt {
			finding.Level = Warn
		}
		findings = append(findings, finding)
	}
	return findings
}
