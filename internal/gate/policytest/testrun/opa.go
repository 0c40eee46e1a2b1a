package testrun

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

	"github.com/gatepost/gatepost/internal/gate/policytest"
	"github.com/gatepost/gatepost/internal/policy"
)

// testTimeout bounds one test.
const testTimeout = 30 * time.Second

// runTests runs the set's tests with OPA's test runner, and returns them in order of file and
// line. Policy that does not compile is an error. The tracer, if any, is told which lines they reach.
func runTests(
	ctx context.Context, set *policy.Set, store storage.Store, filter string, tracer *cover.Cover,
) (tests []policytest.Test, err error) {
	runner := tester.NewRunner().SetCompiler(set.Compiler().WithEnablePrintStatements(true)).
		SetModules(set.Modules).SetStore(store).Filter(filter).
		CapturePrintOutput(true).RaiseBuiltinErrors(true).SetTimeout(testTimeout)
	var functions []*tester.Builtin
	for name, function := range set.Parsing.Functions() {
		functions = append(functions, &tester.Builtin{Decl: function.Decl, Func: rego.FunctionDyn(
			&rego.Function{Name: name, Decl: function.Decl.Decl},
			func(call rego.BuiltinContext, operands []*ast.Term) (result *ast.Term, err error) {
				err = function.Func(call, operands, func(value *ast.Term) error { result = value; return nil })
				return result, err
			})})
	}
	runner.AddCustomBuiltins(functions)
	if tracer != nil {
		runner.SetCoverageQueryTracer(tracer)
	}
	results, err := runner.RunTests(ctx, nil)
	if err != nil {
		return nil, policy.Concise(err)
	}
	for result := range results {
		tests = append(tests, testOf(result))
	}
	slices.SortFunc(tests, func(a, b policytest.Test) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return tests, ctx.Err()
}

func testOf(result *tester.Result) policytest.Test {
	test := policytest.Test{
		File:    result.Location.File,
		Line:    result.Location.Row,
		Name:    result.Name,
		Outcome: policytest.Failed,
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
		test.Outcome = policytest.Skipped
	case result.Error != nil:
		test.Message = policy.Concise(result.Error).Error()
	case len(cases) > 0:
		test.Message = "failed for: " + strings.Join(cases, "; ")
	case result.Fail:
		test.Message = "the rule is not true"
	default:
		test.Outcome = policytest.Passed
	}
	return test
}
