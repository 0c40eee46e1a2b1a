package policy

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/gatepost/gatepost/internal/policy/opa"
)

// entryRule is the rule that every gate defines.
const entryRule = "objections"

// Gates is a project's compiled policy. It is safe for concurrent use.
type Gates struct {
	gates     []gate
	store     storage.Store
	forTools  *ast.Compiler
	forPrompt func() (*ast.Compiler, error)
}

type gate struct {
	name, fix string
	entry     ast.Ref
	location  *ast.Location
}

// Result holds the value of one gate's objections rule.
type Result struct {
	Gate string
	// Fix is the advice in the gate's METADATA.
	Fix string
	// Where is the file and line of the gate.
	Where      string
	Objections ast.Value
}

// GateName returns the name of the module's package below gatepost.gates.
func GateName(module *ast.Module) (string, bool) {
	return strings.CutPrefix(Dotted(module.Package.Path), "data.gatepost.gates.")
}

// Fix returns custom.fix from the module's METADATA.
func Fix(module *ast.Module) string {
	for _, annotations := range module.Annotations {
		if fix, ok := annotations.Custom["fix"].(string); ok && annotations.Scope == "package" {
			return strings.TrimSpace(fix)
		}
	}
	return ""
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

// CompileGates checks and compiles a project's policy with the part of the library
// that it uses. The set is not to be used afterwards.
func CompileGates(set *Set) (*Gates, error) {
	g := new(Gates)
	if len(set.Modules) == 0 {
		return g, nil
	}
	var err error
	if g.gates, err = findGates(set); err != nil {
		return nil, err
	}
	if err := addLibrary(set); err != nil {
		return nil, err
	}
	g.store = inmem.NewFromObjectWithOpts(set.Data, inmem.OptRoundTripOnWrite(false))
	if g.forTools, err = compile(set); err != nil {
		return nil, err
	}
	g.forPrompt = sync.OnceValues(func() (*ast.Compiler, error) { return compile(promptRules(set, g.forTools)) })
	return g, nil
}

func compile(set *Set) (*ast.Compiler, error) {
	compiler := ast.NewCompiler().WithCapabilities(opa.Capabilities()).
		WithSkipStages(ast.StageBuildRequiredCapabilities).
		WithPathConflictsCheck(func(path []string) (bool, error) { return hasData(set.Data, path), nil })
	if compiler.Compile(set.Modules); compiler.Failed() {
		return nil, opa.Concise(compiler.Errors)
	}
	return compiler, nil
}

// Names lists the gates.
func (g *Gates) Names() []string {
	names := make([]string, len(g.gates))
	for i, gate := range g.gates {
		names[i] = gate.name
	}
	return names
}

// Eval evaluates every gate. For a prompt, it evaluates only the rules that are
// about prompts. It returns when ctx ends, even if a builtin is still at work.
func (g *Gates) Eval(ctx context.Context, input *ast.Term, prompt bool) ([]Result, error) {
	if len(g.gates) == 0 {
		return nil, nil
	}
	var results []Result
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a policy crashed: %v", cause)
			}
			done <- err
		}()
		results, err = g.eval(ctx, input, prompt)
	}()
	select {
	case err := <-done:
		return results, err
	case <-ctx.Done():
		return nil, opa.Unfinished(ctx)
	}
}

func (g *Gates) eval(ctx context.Context, input *ast.Term, prompt bool) (results []Result, err error) {
	compiler := g.forTools
	if prompt {
		if compiler, err = g.forPrompt(); err != nil {
			return nil, err
		}
	}
	for _, gate := range g.gates {
		value, err := opa.Query(ctx, compiler, &transacting{g.store}, nil, ast.NewTerm(gate.entry), input)
		if err != nil {
			return nil, fmt.Errorf("gate %s (%v): %w", gate.name, gate.location, err)
		}
		results = append(results, Result{gate.name, gate.fix, gate.location.String(), value})
	}
	return results, nil
}

// transacting gives each read a transaction of its own.
type transacting struct{ storage.Store }

func (t *transacting) Read(ctx context.Context, _ storage.Transaction, path storage.Path) (any, error) {
	return storage.ReadOne(ctx, t.Store, path)
}
