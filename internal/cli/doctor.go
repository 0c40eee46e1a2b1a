package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/setup/doctor"
	"github.com/gatepost/gatepost/internal/setup/install"
)

type doctorCmd struct {
	Agent  []string `placeholder:"NAME" help:"The agents to examine. By default, all that are found."`
	Format string   `enum:"text,json" default:"text" help:"The form of the report: text or json."`
}

func (c *doctorCmd) Run(ctx context.Context, a *app) error {
	target, targetErr := install.NewTarget(ctx, a.dir, agent.Personal)
	chosen, namesErr := installable(c.Agent)
	if err := errors.Join(targetErr, namesErr); err != nil {
		return err
	}
	findings := doctor.Examine(ctx, target, chosen, a.catalog)
	for i := range findings {
		findings[i].Message = secret.Redact(findings[i].Message)
	}
	if c.Format == "json" {
		fmt.Fprint(a.stdout, agent.Object{"ok": !doctor.Failed(findings), "findings": findings}.Line())
	} else {
		printFindings(a.stdout, findings)
	}
	if doctor.Failed(findings) {
		return objected
	}
	return nil
}

func printFindings(out io.Writer, findings []doctor.Finding) {
	for _, finding := range findings {
		level := string(finding.Level)
		if finding.Level == doctor.Fail {
			level = "FAIL"
		}
		fmt.Fprintf(out, "%-4s  %s: %s\n", level, finding.Subject, text.Line(finding.Message))
		if finding.Fix != "" {
			fmt.Fprintf(out, "      to fix: %s\n", text.Line(finding.Fix))
		}
	}
}
