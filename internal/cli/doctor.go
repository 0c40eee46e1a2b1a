package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/setup/doctor"
	"github.com/gatepost/gatepost/internal/setup/install"
)

type doctorCmd struct {
	Agent []string `placeholder:"NAME" help:"The agents to examine. By default, all that are found."`
}

func (c *doctorCmd) Run(ctx context.Context, a *app) error {
	target, targetErr := install.NewTarget(a.dir, agent.Personal)
	chosen, namesErr := installable(c.Agent)
	if err := errors.Join(targetErr, namesErr); err != nil {
		return err
	}
	var status error
	for _, finding := range doctor.Examine(ctx, target, chosen, a.catalog) {
		fmt.Fprintf(a.stdout, "%-4s  %s: %s\n", finding.Level, finding.Subject, text.Line(secret.Redact(finding.Message)))
		if finding.Fix != "" {
			fmt.Fprintf(a.stdout, "      to fix: %s\n", text.Line(finding.Fix))
		}
		if finding.Level == doctor.Fail {
			status = objected
		}
	}
	return status
}
