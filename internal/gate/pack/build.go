package pack

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/internal/policy/opa"
)

// The parts of the compiled pack.
const (
	partRules    = "rules"    // package name, without gatepost., to rule name to definitions
	partData     = "data"     // the data document
	partRoutes   = "routes"   // route to the gates that it reaches
	partPrograms = "programs" // has a key for each program in a tools table
	partFixes    = "fixes"    // gate to the advice in its METADATA
)

// Description is what a gate's METADATA and data say about it.
type Description struct {
	Name, Title, Text, Fix string
	// Routes are the features of an event that can make the gate object.
	Routes []string
	// Programs are those in the gate's tools table.
	Programs []string
}

// Source reads the pack in files, which is laid out like the rego folder, and
// compiles it with all of OPA's checks.
func Source(files fs.FS) (*policy.Set, *ast.Compiler, error) {
	set, err := policy.Load("", files, []string{"."}, false)
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(set.Modules, func(name string, _ *ast.Module) bool { return strings.HasPrefix(name, "testing/") })
	compiler := ast.NewCompiler().WithCapabilities(opa.Capabilities()).WithStrict(true)
	if compiler.Compile(set.Modules); compiler.Failed() {
		return nil, nil, compiler.Errors
	}
	return set, compiler, nil
}

// Describe lists the gates of a pack by name.
func Describe(set *policy.Set) ([]Description, error) {
	var gates []Description
	for _, file := range slices.Sorted(maps.Keys(set.Modules)) {
		module := set.Modules[file]
		name, isGate := policy.GateName(module)
		if !isGate {
			continue
		}
		if len(module.Annotations) == 0 || module.Annotations[0].Scope != "package" {
			return nil, fmt.Errorf("%s: the gate has no METADATA", file)
		}
		meta := module.Annotations[0]
		tools := object(set.Data, "gates", name, "tools")
		gate := Description{
			Name: name, Title: meta.Title, Text: meta.Description, Fix: policy.Fix(module),
			Routes: texts(meta.Custom["routes"]), Programs: slices.Sorted(maps.Keys(tools)),
		}
		for _, program := range gate.Programs {
			if err := checkEntry(object(tools, program)); err != nil {
				return nil, fmt.Errorf("gate %s, tool %s: %w", name, program, err)
			}
			gate.Routes = append(gate.Routes, toolRoutes(program, object(tools, program))...)
		}
		slices.Sort(gate.Routes)
		gate.Routes = slices.Compact(gate.Routes)
		if gate.Title == "" || gate.Text == "" || gate.Fix == "" || len(gate.Routes) == 0 {
			return nil, fmt.Errorf("%s: METADATA needs title, description, custom.fix, and custom.routes or a tools table", file)
		}
		gates = append(gates, gate)
	}
	return gates, nil
}

// Build compiles the pack in files into the form that [Eval] reads.
func Build(files fs.FS) (compiled []byte, err error) {
	set, compiler, err := Source(files)
	if err != nil {
		return nil, err
	}
	gates, err := Describe(set)
	if err != nil {
		return nil, err
	}
	rules, err := definitions(compiler)
	if err != nil {
		return nil, err
	}
	routes, fixes, programs := map[string][]string{}, map[string]string{}, map[string]bool{}
	for _, gate := range gates {
		fixes[gate.Name] = gate.Fix
		for _, program := range gate.Programs {
			programs[program] = true
		}
		for _, route := range gate.Routes {
			routes[route] = append(routes[route], gate.Name)
		}
	}

	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("encode the pack: %v", cause)
		}
	}()
	w := &writer{written: map[string]offset{}}
	parts := map[string]offset{
		partRules: writeObject(w, rules, func(named map[string]*ast.IndexResult) offset {
			return writeObject(w, named, w.definitions)
		}),
		partData:     w.value(ast.MustInterfaceToValue(set.Data)),
		partRoutes:   w.value(ast.MustInterfaceToValue(routes)),
		partPrograms: w.value(ast.MustInterfaceToValue(programs)),
		partFixes:    w.value(ast.MustInterfaceToValue(fixes)),
	}
	return w.finish(writeObject(w, parts, func(at offset) offset { return at })), nil
}

// definitions groups the compiled rules by package and name.
func definitions(compiler *ast.Compiler) (map[string]map[string]*ast.IndexResult, error) {
	packages := map[string]map[string]*ast.IndexResult{}
	for _, module := range compiler.Modules {
		name := strings.TrimPrefix(module.Package.Path.String(), "data.gatepost.")
		if packages[name] == nil {
			packages[name] = map[string]*ast.IndexResult{}
		}
		for _, rule := range module.Rules {
			if len(rule.Head.Ref().GroundPrefix()) > 1 {
				return nil, fmt.Errorf("%v: %w", rule.Location, unsupported{"a dotted rule name"})
			}
			all, err := compiler.RuleIndex(rule.Ref().GroundPrefix()).AllRules(nil)
			if err != nil {
				return nil, err
			}
			// The index lists a rule once for each of its entries, in no fixed order.
			slices.SortFunc(all.Rules, func(a, b *ast.Rule) int { return a.Location.Compare(b.Location) })
			all.Rules = slices.Compact(all.Rules)
			packages[name][rule.Head.Ref()[0].String()] = all
		}
	}
	return packages, nil
}
