// Package policytest runs a project's Rego tests on the terms on which its
// policies run. Tests of gates get the real facts of an action from the Rego
// package gatepost.testing. Running tests writes no file.
package policytest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/config"
)

// Suite is policies that are compiled together.
type Suite struct {
	// Locations are folders of Rego or bundles, as in before_tool.policies.
	Locations []string
	// Gates says that the policies are gates. They are then checked as the gate loads them.
	Gates bool
	// Data is what a check gives its policies besides.
	Data []string
	// ParsesConfig says that they may call conftest's parse_config functions.
	ParsesConfig bool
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
			suites[at].ParsesConfig = suites[at].ParsesConfig || use.Check.ParsesConfig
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
	Tests []Test
	// Coverage is that of the policies, without their tests.
	Coverage *Coverage
	// Facts is the content of a [FactsFile] with all that the tests looked up.
	Facts string
}

// Coverage says how much of the policies the tests reach.
type Coverage struct {
	Percent float64
	// Missed holds, by file, the first line of each stretch that they do not.
	Missed map[string][]int
}

// Outcome is how a test ended.
type Outcome string

// The outcomes. A test that raised an error has failed.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Test is the result of one test rule.
type Test struct {
	// File is relative to the project, unless its location is not.
	File    string
	Line    int
	Name    string
	Outcome Outcome
	// Message says why it failed.
	Message string
	// Output is what it printed.
	Output string
}

// Count returns the number of tests that had an outcome.
func (r *Report) Count(outcome Outcome) (count int) {
	for _, test := range r.Tests {
		if test.Outcome == outcome {
			count++
		}
	}
	return count
}

// Job runs tests. OPA's test runner links Protocol Buffers, which are slow to start.
const Job second.Job[Options, *Report] = "test"

// Run compiles the policies and runs their tests. A policy that does not load or
// compile is an error, which names its file and line.
func Run(ctx context.Context, options Options) (*Report, error) { return Job.Ask(ctx, options) }
