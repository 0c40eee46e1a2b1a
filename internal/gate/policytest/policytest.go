// Package policytest runs a project's Rego tests with OPA's test runner, on the
// terms on which the gate runs its policies. Tests get the real facts of an
// action from the Rego package gatepost.testing. Running tests writes no file.
package policytest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"
	"github.com/open-policy-agent/opa/v1/tester"

	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/internal/policy/opa"
	"github.com/gatepost/gatepost/rego"
	"github.com/gatepost/gatepost/schema"
)

// timeout bounds one test.
const timeout = 30 * time.Second

// helper is the file of gatepost.testing in [rego.FS].
const helper = "testing/testing.rego"

// Options say which policies to test.
type Options struct {
	// Root is the project's folder.
	Root string
	// Locations are folders of Rego or bundles, as in before_tool.policies.
	Locations []string
	// Gates says that the policies are gates. They are then checked as the gate
	// loads them, and against the schema of their input.
	Gates bool
	// Filter, if set, is a regular expression that selects tests by name.
	Filter string
	// Coverage asks for [Report.Coverage].
	Coverage bool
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

// Report is the result of a run.
type Report struct {
	// Tests is in order of file and line. It is empty if there are none.
	Tests []Test
	// Coverage is that of the project's policy, without its tests.
	Coverage *cover.Report

	facts *factStore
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

// Run compiles the policies and runs their tests. A policy that does not load or
// compile is an error, which names its file and line.
func Run(ctx context.Context, options Options) (*Report, error) {
	set, err := policy.Load(options.Root, nil, options.Locations, true)
	if err != nil {
		return nil, err
	}
	own := maps.Clone(set.Modules)
	maps.DeleteFunc(own, func(name string, _ *ast.Module) bool { return strings.HasSuffix(name, "_test.rego") })
	compiler := ast.NewCompiler().WithCapabilities(opa.Capabilities()).WithEnablePrintStatements(true)
	if options.Gates {
		if err := prepareGates(options, set, compiler); err != nil {
			return nil, err
		}
	}
	report := &Report{facts: newFactStore(set.Data)}
	runner := tester.NewRunner().SetCompiler(compiler).SetModules(set.Modules).SetStore(report.facts).
		Filter(options.Filter).CapturePrintOutput(true).RaiseBuiltinErrors(true).SetTimeout(timeout)
	tracer := cover.New()
	if options.Coverage {
		runner.SetCoverageQueryTracer(tracer)
	}
	results, err := runner.RunTests(ctx, nil)
	if err != nil {
		return nil, opa.Concise(err)
	}
	for result := range results {
		report.Tests = append(report.Tests, testOf(result))
	}
	slices.SortFunc(report.Tests, func(a, b Test) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	if options.Coverage {
		report.Coverage = coverageOf(tracer, own)
	}
	return report, ctx.Err()
}

// prepareGates checks that the gate would load the policies, and adds the library
// and the schema of the input.
func prepareGates(options Options, set *policy.Set, compiler *ast.Compiler) error {
	gates, err := policy.Load(options.Root, nil, options.Locations, false)
	if err != nil {
		return err
	}
	if _, err := policy.CompileGates(gates); err != nil {
		return err
	}
	library, libraryErr := policy.Library()
	source, sourceErr := fs.ReadFile(rego.FS, helper)
	var input any
	if err := errors.Join(libraryErr, sourceErr, json.Unmarshal([]byte(schema.Input), &input)); err != nil {
		return err
	}
	if library.Modules["gatepost:"+helper], err = ast.ParseModule("gatepost:"+helper, string(source)); err != nil {
		return err
	}
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, input)
	compiler.WithSchemas(schemas)
	return set.Merge(library)
}

func testOf(result *tester.Result) Test {
	test := Test{File: result.Location.File, Line: result.Location.Row, Name: result.Name, Outcome: Failed, Output: string(result.Output)}
	var cases []string
	for name, sub := range result.SubResults.Iter {
		if sub.Fail && len(sub.SubResults) == 0 {
			cases = append(cases, strings.Join(name, " "))
		}
	}
	switch {
	case result.Skip:
		test.Outcome = Skipped
	case result.Error != nil:
		test.Message = opa.Concise(result.Error).Error()
	case len(cases) > 0:
		test.Message = "failed for: " + strings.Join(cases, "; ")
	case result.Fail:
		test.Message = "the rule is not true"
	default:
		test.Outcome = Passed
	}
	return test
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
