package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/gatepost/gatepost/internal/base/stack"
)

// Capabilities returns OPA's own, less the builtins that reach the network, the
// disk or the process's environment. The caller must not change the result.
var Capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.AllowNet = []string{}
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, func(builtin *ast.Builtin) bool {
		switch builtin.Name {
		case ast.HTTPSend.Name, ast.NetLookupIPAddr.Name, ast.OPARuntime.Name,
			ast.JSONSchemaVerify.Name, ast.JSONMatchSchema.Name: // A schema's $ref is fetched.
			return true
		}
		return false
	})
	return allowed
})

// Program is compiled Rego with its data. It is safe for concurrent use.
type Program struct {
	Compiler *ast.Compiler
	Data     Data
	// Lenient makes a builtin that fails undefined, as in Conftest, and not an error.
	Lenient bool

	functions map[string]*topdown.Builtin
}

// Compile checks and compiles a set. Its error names the file and line at fault.
func Compile(set *Set) (*Program, error) {
	value, err := ast.InterfaceToValue(set.Data)
	if err != nil {
		return nil, err
	}
	compiler := set.Compiler().WithSkipStages(ast.StageBuildRequiredCapabilities).
		WithPathConflictsCheck(func(path []string) (bool, error) { return hasData(set.Data, path), nil })
	if compiler.Compile(set.Modules); compiler.Failed() {
		return nil, Concise(compiler.Errors)
	}
	return &Program{Compiler: compiler, Data: DataOf(value), functions: set.Parsing.Functions()}, nil
}

// Compiler returns a compiler that knows the builtins and the input of the set.
func (s *Set) Compiler() *ast.Compiler {
	allowed := *Capabilities()
	allowed.Builtins = slices.Clip(allowed.Builtins)
	for _, function := range s.Parsing.Functions() {
		allowed.Builtins = append(allowed.Builtins, function.Decl)
	}
	compiler := ast.NewCompiler().WithCapabilities(&allowed)
	if s.InputSchema != nil {
		schemas := ast.NewSchemaSet()
		schemas.Put(ast.SchemaRootRef, s.InputSchema)
		compiler.WithSchemas(schemas)
	}
	return compiler
}

// Dotted spells the constant start of a reference with dots alone.
func Dotted(ref ast.Ref) string {
	parts := []string{ref[0].String()}
	for _, term := range ref[1:] {
		part, ok := term.Value.(ast.String)
		if !ok {
			break
		}
		parts = append(parts, string(part))
	}
	return strings.Join(parts, ".")
}

func hasData(value any, path []string) bool {
	for _, key := range path {
		object, isObject := value.(map[string]any)
		if !isObject {
			return true
		}
		var found bool
		if value, found = object[key]; !found {
			return false
		}
	}
	return true
}

// Query asks for the values that a term takes wherever a compiled body holds.
type Query struct {
	Body   ast.Body
	Result *ast.Term
	Input  *ast.Term
	// Now is what time.now_ns gives. Zero means the present.
	Now time.Time
	// Cache keeps rules' values for further queries on the same input. It may be nil.
	Cache topdown.VirtualCache
}

// ValueOf returns the body and the result of a query for the value of a rule.
func ValueOf(rule ast.Ref) (ast.Body, *ast.Term) {
	value := ast.VarTerm("value")
	return ast.NewBody(ast.Equality.Expr(ast.NewTerm(rule), value)), value
}

// Eval answers a query. The failure of a builtin is an error, and so is the end of ctx.
func (p *Program) Eval(ctx context.Context, query Query) (values []ast.Value, err error) {
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	const result = ast.Var("__result__")
	body := slices.Clone(query.Body)
	body.Append(ast.Equality.Expr(query.Result, ast.NewTerm(result)))
	err = topdown.NewQuery(body).
		WithCompiler(p.Compiler).WithStore(store{data: p.Data}).WithVirtualCache(query.Cache).
		WithInput(query.Input).WithCancel(cancel).WithTime(query.Now).
		WithStrictBuiltinErrors(!p.Lenient).WithMetrics(metrics.NoOp()).WithBuiltins(p.functions).
		Iter(ctx, func(bound topdown.QueryResult) error {
			values = append(values, bound[result].Value)
			return nil
		})
	if ctx.Err() != nil {
		return nil, Unfinished(ctx)
	}
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		err = ErrorAt(failure.Location, failure.Message)
	}
	return values, err
}

// Bounded runs an evaluation of someone's own policy. It returns when ctx ends,
// even if a builtin is still at work, and turns a crash into an error.
func Bounded[T any](ctx context.Context, evaluate func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		stack.Reserve()
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a policy crashed: %v", cause)
			}
			done <- err
		}()
		result, err = evaluate()
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, Unfinished(ctx)
	}
}

// Unfinished is the error of an evaluation that ctx ended.
func Unfinished(ctx context.Context) error {
	return fmt.Errorf("the policies did not finish in time: %w", context.Cause(ctx))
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
