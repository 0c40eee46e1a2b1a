// Package opa holds the terms on which gatepost runs any Rego: no network, no
// environment, and no error or undefined result that passes for an answer.
package opa

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// Capabilities returns OPA's own, less the builtins that reach the network, the
// disk or the process's environment. The caller must not change the result.
var Capabilities = sync.OnceValue(func() *ast.Capabilities {
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.AllowNet = []string{}
	capabilities.Builtins = slices.DeleteFunc(capabilities.Builtins, func(builtin *ast.Builtin) bool {
		switch builtin.Name {
		case ast.HTTPSend.Name, ast.NetLookupIPAddr.Name, ast.OPARuntime.Name,
			ast.JSONSchemaVerify.Name, ast.JSONMatchSchema.Name: // A schema's $ref is fetched.
			return true
		}
		return false
	})
	return capabilities
})

// Query evaluates one compiled reference. A builtin error or an undefined
// result is an error, and so is the end of ctx. A nil cache means OPA's own.
func Query(ctx context.Context, compiler *ast.Compiler, store storage.Store, cache topdown.VirtualCache, ref, input *ast.Term) (ast.Value, error) {
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	const result = ast.Var("result")
	var value ast.Value
	err := topdown.NewQuery(ast.NewBody(ast.Equality.Expr(ref, ast.NewTerm(result)))).
		WithCompiler(compiler).WithStore(store).WithVirtualCache(cache).WithInput(input).WithCancel(cancel).
		WithStrictBuiltinErrors(true).WithMetrics(metrics.NoOp()).WithTime(timeOf(input)).
		Iter(ctx, func(bound topdown.QueryResult) error {
			value = bound[result].Value
			return nil
		})
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		err = ErrorAt(failure.Location, failure.Message)
	}
	switch {
	case ctx.Err() != nil:
		return nil, Unfinished(ctx)
	case err != nil:
		return nil, err
	case value == nil:
		return nil, fmt.Errorf("%v is undefined", ref)
	}
	return value, nil
}

// Unfinished is the error of an evaluation that ctx ended.
func Unfinished(ctx context.Context) error {
	return fmt.Errorf("the policies did not finish in time: %w", context.Cause(ctx))
}

// timeOf makes time.now_ns agree with input.now. The zero time means the present.
func timeOf(input *ast.Term) (now time.Time) {
	if term := input.Get(ast.StringTerm("now")); term != nil {
		text, _ := term.Value.(ast.String)
		now, _ = time.Parse(time.RFC3339, string(text))
	}
	return now
}

// Concise keeps the first of OPA's errors, as file:line: message.
func Concise(err error) error {
	all, ok := errors.AsType[ast.Errors](err)
	if !ok || len(all) == 0 || all[0].Location == nil {
		return err
	}
	return ErrorAt(all[0].Location, all[0].Message)
}

// ErrorAt returns an error of the form file:line: message.
func ErrorAt(location *ast.Location, message string) error {
	return fmt.Errorf("%s:%d: %s", location.File, location.Row, message)
}
