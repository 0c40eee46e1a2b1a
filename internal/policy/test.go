package policy

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/tester"
)

// testTimeout bounds one test.
const testTimeout = 30 * time.Second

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

// TestOptions say how to run tests.
type TestOptions struct {
	// Store holds the set's data.
	Store storage.Store
	// Filter, if set, is a regular expression that selects tests by name.
	Filter string
	// Cover, if set, is told which lines the tests reach.
	Cover *cover.Cover
}

// RunTests runs the set's tests with OPA's test runner, and returns them in order
// of file and line. Policy that does not compile is an error.
func RunTests(ctx context.Context, set *Set, options TestOptions) (tests []Test, err error) {
	runner := tester.NewRunner().SetCompiler(set.compiler().WithEnablePrintStatements(true)).
		SetModules(set.Modules).SetStore(options.Store).Filter(options.Filter).
		CapturePrintOutput(true).RaiseBuiltinErrors(true).SetTimeout(testTimeout)
	var functions []*tester.Builtin
	for name, function := range set.Parsing.functions() {
		functions = append(functions, &tester.Builtin{Decl: function.Decl, Func: rego.FunctionDyn(
			&rego.Function{Name: name, Decl: function.Decl.Decl},
			func(call rego.BuiltinContext, operands []*ast.Term) (result *ast.Term, err error) {
				err = function.Func(call, operands, func(value *ast.Term) error { result = value; return nil })
				return result, err
			})})
	}
	runner.AddCustomBuiltins(functions)
	if options.Cover != nil {
		runner.SetCoverageQueryTracer(options.Cover)
	}
	results, err := runner.RunTests(ctx, nil)
	if err != nil {
		return nil, concise(err)
	}
	for result := range results {
		tests = append(tests, testOf(result))
	}
	slices.SortFunc(tests, func(a, b Test) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return tests, ctx.Err()
}

func testOf(result *tester.Result) Test {
	test := Test{
		File:    result.Location.File,
		Line:    result.Location.Row,
		Name:    result.Name,
		Outcome: Failed,
		Output:  string(result.Output),
	}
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
		test.Message = concise(result.Error).Error()
	case len(cases) > 0:
		test.Message = "failed for: " + strings.Join(cases, "; ")
	case result.Fail:
		test.Message = "the rule is not true"
	default:
		test.Outcome = Passed
	}
	return test
}
