// Package testsintact provides the tests.intact check. Its judgement is the
// Rego in the policy folder, which has the input of policy.change.
package testsintact

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/policychange"
	"github.com/gatepost/gatepost/internal/policy"
)

//go:embed doc.md
var doc string

//go:embed policy/tests
var builtin embed.FS

// Check is the tests.intact check.
var Check = &checks.Check{
	Name:           "tests.intact",
	Doc:            doc,
	Options:        func() any { return &Options{Removed: checks.Warning} },
	Validate:       checks.Method((*Options).validate),
	RunsOnDeletion: func(any) bool { return true },
	NoBaseline:     true,
	Run:            run,
}

// Options are the settings of [Check].
type Options struct {
	// Removed is the severity of a test that is removed or loses its assertions.
	Removed checks.Severity `yaml:"removed"`
}

func (o *Options) validate() error {
	if o.Removed != checks.Warning && o.Removed != checks.Error {
		return fmt.Errorf("removed is %q; write warning or error", o.Removed)
	}
	return nil
}

func run(ctx context.Context, pass *checks.Pass) error {
	if pass.Examined(); pass.Change == nil {
		return nil
	}
	set, err := policy.Load("", builtin, []string{"policy"}, false)
	if err != nil {
		return err
	}
	rules, err := policy.CompileRules(set)
	if err != nil {
		return err
	}
	findings, err := policychange.Judge(ctx, pass, rules)
	matched := slices.Sorted(slices.Values(slices.Concat(pass.Files, pass.Deleted)))
	for _, finding := range findings {
		_, finding.Rule, _ = strings.Cut(finding.Rule, "_") // From tests.deny_skipped.
		if finding.Rule == "removed" {
			finding.Severity = checks.OptionsOf[Options](pass).Removed
		}
		if _, ours := slices.BinarySearch(matched, finding.File); ours {
			pass.Report(finding)
		}
	}
	return err
}
