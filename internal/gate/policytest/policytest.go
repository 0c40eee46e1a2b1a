// Package policytest runs a project's Rego tests on the terms on which its
// policies run. Tests of gates get the real facts of an action from the Rego
// package gatepost.testing. Running tests writes no file.
package policytest

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/internal/policy"
)

// Suite is policies that are compiled together.
type Suite struct {
	// Locations are folders of Rego or bundles, as in before_tool.policies.
	Locations []string
	// Gates says that the policies are gates. They are then checked as the gate loads them.
	Gates bool
	// Data and Parsing are what a check gives its policies besides.
	Data    []string
	Parsing policy.Parsing
}

// Suites returns the gates of the person and of the project, and the policies of each check.
func Suites(root string, cfg *config.Config) (suites []Suite) {
	for _, source := range cfg.Sources {
		if source.Kind != config.Managed && len(source.Policies) > 0 {
			suites = append(suites, Suite{Locations: source.Policies, Gates: true})
		}
	}
	for _, rule := range cfg.AfterTool {
		for _, use := range rule.Checks {
			if use.Check.Policies == nil {
				continue
			}
			locations := slices.DeleteFunc(slices.Clone(use.Check.Policies(use.Options)), func(name string) bool {
				_, err := os.Stat(config.Path(root, name))
				return errors.Is(err, fs.ErrNotExist) // A check's default folder is optional.
			})
			at := slices.IndexFunc(suites, func(s Suite) bool { return slices.Equal(s.Locations, locations) })
			if at < 0 {
				at, suites = len(suites), append(suites, Suite{Locations: locations})
			}
			if use.Check.PolicyData != nil && suites[at].Data == nil {
				suites[at].Data = use.Check.PolicyData(use.Options)
			}
			if use.Check.ParseConfig != nil {
				suites[at].Parsing = policy.Parsing{Parse: use.Check.ParseConfig, Files: os.DirFS(root)}
			}
		}
	}
	return suites
}

// Options say which policies to test.
type Options struct {
	// Root is the project's folder.
	Root   string
	Suites []Suite
	// Filter, if set, is a regular expression that selects tests by name.
	Filter string
	// Coverage asks for [Report.Coverage].
	Coverage bool
}

// Report is the result of a run.
type Report struct {
	// Tests is in order of suite, file and line. It is empty if there are none.
	Tests []policy.Test
	// Coverage is that of the policies, without their tests.
	Coverage *cover.Report

	facts *generatedFacts
}

// Count returns the number of tests that had an outcome.
func (r *Report) Count(outcome policy.Outcome) (count int) {
	for _, test := range r.Tests {
		if test.Outcome == outcome {
			count++
		}
	}
	return count
}

// Run compiles the policies and runs their tests. A policy that does not load or
// compile is an error, which names its file and line.
func Run(ctx context.Context, options Options) (*Report, error) {
	report := &Report{facts: newGeneratedFacts()}
	var tracer *cover.Cover
	if options.Coverage {
		tracer = cover.New()
	}
	own := map[string]*ast.Module{}
	for _, suite := range options.Suites {
		set, err := suite.load(options.Root)
		if err != nil {
			return nil, err
		}
		maps.Copy(own, set.Modules)
		tests, err := policy.RunTests(ctx, set, policy.TestOptions{
			Store: report.facts.over(set.Data), Filter: options.Filter, Cover: tracer,
		})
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
	return report, nil
}

func (s Suite) load(root string) (*policy.Set, error) {
	set, err := policy.Load(root, nil, s.Locations, true)
	for _, location := range s.Data {
		if err == nil {
			err = set.AddDataFiles(os.DirFS(root), location)
		}
	}
	if err != nil {
		return nil, err
	} else if !s.Gates {
		set.Parsing = s.Parsing
		return set, nil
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
func coverageOf(tracer *cover.Cover, modules map[string]*ast.Module) *cover.Report {
	report := &cover.Report{Files: tracer.Report(modules).Files}
	for name, file := range report.Files {
		if modules[name] == nil {
			delete(report.Files, name)
			continue
		}
		report.CoveredLines += file.CoveredLines
		report.NotCoveredLines += file.NotCoveredLines
	}
	if lines := report.CoveredLines + report.NotCoveredLines; lines > 0 {
		report.Coverage = 100 * float64(report.CoveredLines) / float64(lines)
	}
	return report
}
