// Package testrun is the part of gatepost-hugo that runs policy tests.
package testrun

import (
	"context"
	"maps"
	"os"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"

	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/gate/policytest"
	"github.com/gatepost/gatepost/internal/policy"
)

// Run does the job [policytest.Job]. parsing serves the suites that may call parse_config.
func Run(ctx context.Context, options policytest.Options, parsing policy.Parsing) (*policytest.Report, error) {
	report, facts := &policytest.Report{}, newGeneratedFacts()
	parsing.Files = os.DirFS(options.Root)
	var tracer *cover.Cover
	if options.Coverage {
		tracer = cover.New()
	}
	own := map[string]*ast.Module{}
	for _, suite := range options.Suites {
		set, err := load(options.Root, suite)
		if err != nil {
			return nil, err
		}
		if suite.ParsesConfig && !suite.Gates {
			set.Parsing = parsing
		}
		maps.Copy(own, set.Modules)
		tests, err := runTests(ctx, set, facts.over(set.Data), options.Filter, tracer)
		if err != nil {
			return nil, err
		}
		report.Tests = append(report.Tests, tests...)
	}
	if options.Coverage {
		maps.DeleteFunc(own, func(name string, _ *ast.Module) bool {
			return strings.HasSuffix(name, "_test.rego") || strings.HasPrefix(name, "gatepost:")
		})
		report.Coverage = coverageOf(tracer, own)
	}
	report.Facts = facts.file()
	return report, nil
}

func load(root string, s policytest.Suite) (*policy.Set, error) {
	set, err := policy.Load(root, nil, s.Locations, true)
	for _, location := range s.Data {
		if err == nil {
			err = set.AddDataFiles(os.DirFS(root), location)
		}
	}
	if err != nil || !s.Gates {
		return set, err
	}
	withoutTests, err := policy.Find(root, nil, s.Locations, false)
	if err != nil {
		return nil, err
	}
	if _, err := pack.Open(withoutTests, ""); err != nil {
		return nil, err
	}
	if err := pack.Prepare(set); err != nil {
		return nil, err
	}
	return set, pack.AddEmbedded(set, pack.TestingFile)
}

// coverageOf reports on the given modules alone.
func coverageOf(tracer *cover.Cover, modules map[string]*ast.Module) *policytest.Coverage {
	coverage, covered, lines := &policytest.Coverage{Missed: map[string][]int{}}, 0, 0
	for name, file := range tracer.Report(modules).Files {
		if modules[name] == nil {
			continue
		}
		covered, lines = covered+file.CoveredLines, lines+file.CoveredLines+file.NotCoveredLines
		for _, missed := range file.NotCovered {
			coverage.Missed[name] = append(coverage.Missed[name], missed.Start.Row)
		}
	}
	if lines > 0 {
		coverage.Percent = 100 * float64(covered) / float64(lines)
	}
	return coverage
}
