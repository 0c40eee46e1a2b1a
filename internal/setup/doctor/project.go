package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/hugobuild"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/session/trust"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const correctIt = "correct the file; until then tool calls are stopped"

func examineProject(ctx context.Context, root string, catalog []*checks.Check) (findings []Finding) {
	const subject = "configuration"
	settings, err := trust.Load(root, catalog)
	switch {
	case err != nil:
		return []Finding{{Fail, subject, err.Error(), correctIt}}
	case len(settings.HeldBack) > 0:
		message := "is not trusted as it stands, so hooks hold back " + strings.Join(settings.HeldBack, ", ")
		findings = append(findings, Finding{Warn, subject, message, "read and accept it with gatepost trust"})
	default:
		findings = append(findings, Finding{OK, subject, "is valid, and hooks hold none of it back", ""})
	}
	if file, fix := observedBy(settings.Config); file != "" {
		findings = append(findings, Finding{Warn, subject, file + " has mode: observe, so nothing is stopped", fix})
	}
	findings = append(findings, examinePolicy(root, settings.Config)...)
	if dirs := site.DetectAll(root, settings.Config.Hugo); dirs != nil {
		findings = append(findings, examineSites(ctx, root, dirs, settings))
	}
	return findings
}

// observedBy returns the file whose mode: observe is in force, if any, and how to end that.
func observedBy(cfg *config.Config) (file, fix string) {
	for _, source := range cfg.Sources {
		if source.Mode != config.Observe || !cfg.Observing() {
			continue
		}
		file, fix = source.File, "remove mode: observe from "+source.File
		if source.Kind == config.Managed {
			fix = "set mode: enforce in your own gatepost.yaml, or wait for the administrator to end the trial"
		}
	}
	return file, fix
}

// examinePolicy lists the sources of policy that hooks use.
func examinePolicy(root string, cfg *config.Config) (findings []Finding) {
	const subject = "policy"
	compiled, err := gate.New(gate.Options{Root: root, Config: cfg})
	if err != nil {
		return []Finding{{Fail, subject, err.Error(), correctIt}}
	}
	for _, source := range compiled.Sources() {
		name := source.Kind
		if source.File != "" {
			name += " (" + source.File + ")"
		}
		message := fmt.Sprintf("%s: revision %s, gates: %d", name, source.Revision, source.Gates)
		findings = append(findings, Finding{OK, subject, message, ""})
	}
	return findings
}

// examineSites builds the sites as a hook would, whatever rules the project has.
func examineSites(ctx context.Context, root string, dirs []string, settings *trust.Settings) Finding {
	const subject = "Hugo"
	sites := fmt.Sprintf("the site in %q", dirs[0])
	if len(dirs) > 1 {
		sites = fmt.Sprintf("each of the sites in %q", dirs)
	}
	if _, err := second.Path(); err != nil {
		message := fmt.Sprintf("%s cannot be checked: %v", sites, err)
		return Finding{Fail, subject, message, "put gatepost-hugo beside gatepost"}
	}
	cfg := *settings.Config
	env := checks.Env{Root: root, Trusted: settings.Programs(), Sections: cfg.Sections()}
	cfg.AfterTool = runner.DefaultRules(&checks.Tree{Env: env}, []*checks.Check{hugobuild.Check})
	result, err := runner.Run(ctx, runner.Request{
		Env: env, Config: &cfg, Stage: runner.Stop, Only: []string{hugobuild.Check.Name}, PrintOnly: true,
	})
	const seeMore = "see gatepost check --only hugo.build"
	if err != nil || len(result.Checks) == 0 {
		return Finding{Fail, subject, fmt.Sprintf("%s was not built: %v", sites, err), seeMore}
	}
	for _, finding := range result.Findings {
		if finding.Severity == checks.Error || runner.IsOlder(finding) {
			message := fmt.Sprintf("a site does not build: %s: %s", finding.File, finding.Message)
			return Finding{Fail, subject, message, seeMore}
		}
	}
	switch build := result.Checks[0]; {
	case build.Status == runner.CheckErrored:
		return Finding{Fail, subject, sites + " was not built: " + build.Reason, seeMore}
	case build.Status != runner.CheckPassed || build.Incomplete():
		return Finding{Warn, subject, sites + " is not shown to build: " + build.Reason, seeMore}
	}
	return Finding{OK, subject, sites + " builds", ""}
}
