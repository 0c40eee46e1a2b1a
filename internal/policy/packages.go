package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/policy/opa"
)

const libraryPackage = "data.gatepost.lib"

// findGates lists the packages that define objections. It refuses a package
// that would silently guard nothing, and one that belongs to gatepost.
func findGates(set *Set) ([]gate, error) {
	var gates []gate
	var others []*ast.Module
	for _, file := range slices.Sorted(maps.Keys(set.Modules)) {
		module := set.Modules[file]
		pkg := Dotted(module.Package.Path) + "."
		name, isGate := GateName(module)
		defines := slices.ContainsFunc(module.Rules, isEntry)
		switch {
		case pkg == "data.gatepost.", pkg == "data.gatepost.gates.",
			strings.HasPrefix(pkg, libraryPackage+"."), strings.HasPrefix(pkg, "data.gatepost.main."):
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
		if !other.Package.Equal(module.Package) && refersTo(other, Dotted(module.Package.Path)) {
			return true
		}
	}
	return false
}

// refersTo reports whether the module names the package, or one above or below it.
func refersTo(module *ast.Module, pkg string) (found bool) {
	look := func(ref ast.Ref) bool {
		named := Dotted(ref) + "."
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
	isNamed := func(pkg string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(set.Modules)), func(m *ast.Module) bool { return refersTo(m, pkg) })
	}
	for isNamed(libraryPackage) {
		added := map[string]bool{}
		more, err := library(func(name string) bool {
			if !loaded[name] && isNamed(libraryPackage+"."+name) {
				added[name] = true
			}
			return added[name]
		})
		if err != nil || len(added) == 0 {
			return err
		}
		if err := set.Merge(more); err != nil {
			return fmt.Errorf("the project's data clashes with the library's: %w", err)
		}
		maps.Copy(loaded, added)
	}
	return nil
}
