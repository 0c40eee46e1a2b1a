package cli

import (
	"context"
	"fmt"

	"github.com/gatepost/gatepost/internal/gate/policytest"
)

type testCmd struct {
	Filter    string  `name:"run" placeholder:"REGEXP" help:"Run only the tests whose names match."`
	Verbose   bool    `short:"v" help:"List every test, with what it printed."`
	Coverage  bool    `help:"Report the lines of policy that no test reaches."`
	Threshold float64 `placeholder:"PERCENT" help:"Fail if coverage is below this."`
	Export    string  `placeholder:"DIR" help:"Write the library, the tests' facts and the input schema to DIR, for the opa program."`
}

func (c *testCmd) Run(ctx context.Context, a *app) error {
	root, cfg, err := a.load()
	if err != nil {
		return err
	}
	report, err := policytest.Run(ctx, policytest.Options{Root: root, Suites: policytest.Suites(root, cfg),
		Filter: c.Filter, Coverage: c.Coverage || c.Threshold > 0})
	if err != nil {
		return err
	}
	if c.Export != "" {
		if err := report.Export(c.Export); err != nil {
			return err
		}
	}
	report.Print(a.stdout, c.Verbose)
	switch {
	case c.Filter != "" && len(report.Tests) == 0:
		return fmt.Errorf("no test matches --run %q", c.Filter)
	case report.Count(policytest.Failed) > 0:
		return objected
	case c.Threshold > 0 && report.Coverage.Percent < c.Threshold:
		fmt.Fprintf(a.stdout, "coverage is below the threshold of %g%%\n", c.Threshold)
		return objected
	}
	return nil
}
