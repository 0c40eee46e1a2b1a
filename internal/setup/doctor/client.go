package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/proc"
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
		Fix: "run gatepost init --agent " + client.Name + " in a subfolder, for hooks of your own that apply in all of them",
	}
	if target.InSubfolder {
		finding.Level = Fail
	}
	return finding
}

// examineVersion asks the client for its version, which is empty if it does not say.
func examineVersion(ctx context.Context, client *agent.Client) (string, Finding) {
	program, tested := client.Setup.Program, client.Setup.Tested
	if tested == nil {
		return "", Finding{
			Level: Warn, Message: "gatepost is not tested in this client, so only its own side of the hooks was tried",
			Fix: "have the agent run git push once, and see that it is stopped",
		}
	}
	if _, err := exec.LookPath(program); err != nil {
		return "", Finding{
			Level: Warn, Message: program + " is not on PATH, so it is not known to run the hooks",
			Fix: "put it on PATH and run doctor again",
		}
	}
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	result, _ := proc.Run(ctx, proc.Spec{Argv: []string{program, "--version"}, Dir: os.TempDir()})
	version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(result.Stdout))
	known := "gatepost is tested with " + strings.Join(tested, " and ")
	use := "use one of those versions or a later one of the same series, or a newer gatepost"
	switch {
	case version == "":
		return "", Finding{Level: Warn, Message: program + " --version gave no version; " + known, Fix: use}
	case !slices.ContainsFunc(tested, func(tested string) bool { return follows(version, tested) }):
		message := fmt.Sprintf("version %s is not supported; %s", version, known)
		return version, Finding{Level: Warn, Message: message, Fix: use}
	}
	return version, Finding{Level: OK, Message: fmt.Sprintf("version %s is supported; %s", version, known)}
}

// follows reports whether a version is the tested one or a later one with the same
// first number. A first number that is a year may rise too.
func follows(version, tested string) bool {
	have, want := numbers(version), numbers(tested)
	return slices.Compare(have, want) >= 0 && (have[0] == want[0] || want[0] > 2000)
}

func numbers(version string) (parts []int) {
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part)
		parts = append(parts, number)
	}
	return parts
}

func examineHooks(
	ctx context.Context, client *agent.Client, version string, installation install.Installation, catalog []*checks.Check,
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
	if canaries.Message = where + canaries.Message; canaries.Level == OK && Failed(findings) {
		return findings // That the command works is no comfort if the client does not run it.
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
