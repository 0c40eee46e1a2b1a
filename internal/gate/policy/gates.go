package policy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/gatepost/gatepost/internal/opa"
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
	return strings.CutPrefix(dotted(module.Package.Path), "data.gatepost.gates.")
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

// dotted spells the constant start of a reference with dots alone.
func dotted(ref ast.Ref) string {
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

// Compile checks and compiles a project's policy with the part of the library
// that it uses. The set is not to be used afterwards.
func Compile(set *Set) (*Gates, error) {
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

// findGates lists the packages that define objections. It refuses a package
// that would silently guard nothing, and one that belongs to gatepost.
func findGates(set *Set) ([]gate, error) {
	var gates []gate
	var others []*ast.Module
	for _, file := range slices.Sorted(maps.Keys(set.Modules)) {
		module := set.Modules[file]
		pkg := dotted(module.Package.Path) + "."
		name, isGate := GateName(module)
		defines := slices.ContainsFunc(module.Rules, isEntry)
		switch {
		case pkg == "data.gatepost.", pkg == "data.gatepost.gates.",
			strings.HasPrefix(pkg, "data.gatepost.lib."), strings.HasPrefix(pkg, "data.gatepost.main."):
			return nil, opa.ErrorAt(module.Package.Location, "this package is gatepost's own; name a gate gatepost.gates.NAME")
		case defines && !isGate && !isUsed(set, module):
			return nil, opa.ErrorAt(module.Package.Location, "these objections would never be asked for; name the package gatepost.gates.NAME")
		case isGate && !defines:
			others = append(others, module)
		case isGate && !slices.ContainsFunc(gates, func(g gate) bool { return g.name == name }):
			gates = append(gates, gate{name, Fix(module), module.Package.Path.Append(ast.StringTerm(entryRule)), module.Package.Location})
		}
	}
	for _, module := range others {
		name, _ := GateName(module)
		if !slices.ContainsFunc(gates, func(g gate) bool { return g.name == name }) && !isUsed(set, module) {
			return nil, opa.ErrorAt(module.Package.Location, "the gate defines no objections; write: objections contains {...} if { ... }")
		}
	}
	return gates, nil
}

func isEntry(rule *ast.Rule) bool { return rule.Head.Ref()[0].Value.Compare(ast.Var(entryRule)) == 0 }

// isUsed reports whether another package refers to the module's.
func isUsed(set *Set, module *ast.Module) bool {
	for _, other := range set.Modules {
		if !other.Package.Equal(module.Package) && refersTo(other, dotted(module.Package.Path)) {
			return true
		}
	}
	return false
}

// refersTo reports whether the module names the package, or one above or below it.
func refersTo(module *ast.Module, pkg string) (found bool) {
	look := func(ref ast.Ref) bool {
		named := dotted(ref) + "."
		found = found || strings.HasPrefix(named, pkg+".") || strings.HasPrefix(pkg+".", named)
		return found
	}
	for _, imported := range module.Imports {
		ast.WalkRefs(imported, look)
	}
	for _, rule := range module.Rules {
		ast.WalkRefs(rule, look)
	}
	return found
}

// addLibrary merges in the library packages that the set needs, and no others:
// each costs time to compile.
func addLibrary(set *Set) error {
	loaded := map[string]bool{}
	for {
		needed := map[string]bool{}
		more, err := library(func(name string) bool {
			for _, module := range set.Modules {
				needed[name] = needed[name] || !loaded[name] && refersTo(module, "data.gatepost.lib."+name)
			}
			return needed[name]
		})
		if err != nil || len(more.Modules) == 0 {
			return err
		}
		if err := set.Merge(more); err != nil {
			return fmt.Errorf("the project's data clashes with the library's: %w", err)
		}
		for name, added := range needed {
			loaded[name] = loaded[name] || added
		}
	}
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
		value, err := opa.Query(ctx, compiler, &transacting{g.store}, ast.NewTerm(gate.entry), input)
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
