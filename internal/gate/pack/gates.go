package pack

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/rego"
	"github.com/gatepost/gatepost/schema"
)

const (
	// entryRule is the rule that every gate defines.
	entryRule      = "objections"
	gatesPackage   = "data.gatepost.gates"
	libraryPackage = "data.gatepost.lib"
	// TestingFile is the file in [rego.FS] of the package that gives tests their input.
	TestingFile = "testing/testing.rego"
)

// GateName returns the name of the module's package below gatepost.gates.
func GateName(module *ast.Module) (string, bool) {
	return strings.CutPrefix(policy.Dotted(module.Package.Path), gatesPackage+".")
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

func isEntry(rule *ast.Rule) bool {
	return rule.Head.Ref()[0].Value.Compare(ast.Var(entryRule)) == 0
}

// Prepare makes someone's own gates ready to compile. It adds the gate for their
// tools tables, the part of the library that they use and the schema of their
// input. It refuses a package that would silently guard nothing.
func Prepare(set *policy.Set) error {
	dropBundledLibrary(set)
	if err := addTables(set); err != nil {
		return err
	}
	used := usedPackages{}
	for _, module := range set.Modules {
		used.add(module)
	}
	if err := checkPackages(set, used); err != nil {
		return err
	}
	if err := addLibrary(set, used); err != nil {
		return err
	}
	return json.Unmarshal([]byte(schema.Input), &set.InputSchema)
}

// dropBundledLibrary takes out the copy of the library that opa build needs in a
// bundle. This gatepost's own fits the input that it makes.
func dropBundledLibrary(set *policy.Set) {
	data, _ := set.Data["lib"].(map[string]any)
	for file := range set.Bundled {
		pkg := policy.Dotted(set.Modules[file].Package.Path)
		name, inLibrary := strings.CutPrefix(pkg, libraryPackage+".")
		if _, err := fs.Stat(rego.FS, "lib/"+name+".rego"); inLibrary && err == nil {
			delete(data, name)
		} else if pkg != "data.gatepost.testing" && pkg != "data.gatepost.main" {
			continue
		}
		delete(set.Modules, file)
		delete(set.Bundled, file)
		delete(set.Data, "gatepost_facts")
	}
}

func checkPackages(set *policy.Set, used usedPackages) error {
	defining := map[string]bool{}
	for _, module := range set.Modules {
		if slices.ContainsFunc(module.Rules, isEntry) {
			defining[policy.Dotted(module.Package.Path)] = true
		}
	}
	for _, file := range slices.Sorted(maps.Keys(set.Modules)) {
		module := set.Modules[file]
		pkg := policy.Dotted(module.Package.Path)
		_, isGate := GateName(module)
		var fault string
		switch {
		case pkg == "data.gatepost",
			pkg == gatesPackage,
			within(pkg, libraryPackage),
			within(pkg, "data.gatepost.main"):
			fault = "this package is gatepost's own; name a gate gatepost.gates.NAME"
		case strings.HasSuffix(strings.ToLower(file), "_test.rego"), isGate == defining[pkg], used.byAnother(pkg):
			continue
		case isGate:
			fault = "the gate defines no objections; write: objections contains {...} if { ... }"
		default:
			fault = "these objections would never be asked for; name the package gatepost.gates.NAME"
		}
		return policy.ErrorAt(module.Package.Location, fault)
	}
	return nil
}

// within reports whether a dotted name is the package or lies below it.
func within(name, pkg string) bool {
	rest, ok := strings.CutPrefix(name, pkg)
	return ok && (rest == "" || rest[0] == '.')
}

// usedPackages maps each name under data that a module mentions to the packages that do.
type usedPackages map[string][]string

func (u usedPackages) add(module *ast.Module) {
	pkg := policy.Dotted(module.Package.Path)
	note := func(ref ast.Ref) bool {
		if ref.HasPrefix(ast.DefaultRootRef) {
			u[policy.Dotted(ref)] = append(u[policy.Dotted(ref)], pkg)
		}
		return false
	}
	for _, imported := range module.Imports {
		ast.WalkRefs(imported, note)
	}
	for _, rule := range module.Rules {
		ast.WalkRefs(rule, note)
	}
}

// byAnother reports whether another package names this one, or one above or below it.
func (u usedPackages) byAnother(pkg string) bool {
	for name, users := range u {
		if (within(name, pkg) || within(pkg, name)) &&
			slices.ContainsFunc(users, func(user string) bool { return user != pkg }) {
			return true
		}
	}
	return false
}

// addLibrary merges in the library packages that the set needs, and no others:
// each costs time to compile.
func addLibrary(set *policy.Set, used usedPackages) error {
	missing, err := fs.Glob(rego.FS, "lib/*.rego")
	for err == nil {
		next := slices.IndexFunc(missing, func(file string) bool {
			return used.byAnother(libraryPackage + "." + strings.TrimSuffix(path.Base(file), ".rego"))
		})
		if next < 0 {
			break
		}
		if err = AddEmbedded(set, missing[next]); err == nil {
			used.add(set.Modules["gatepost:"+missing[next]])
		}
		missing = slices.Delete(missing, next, next+1)
	}
	return err
}

// AddEmbedded adds a module of [rego.FS] to the set, with its data if it has any.
func AddEmbedded(set *policy.Set, file string) error {
	own := policy.NewSet()
	content, err := fs.ReadFile(rego.FS, file)
	if err != nil {
		return err
	}
	if err := own.AddModule("gatepost:"+file, content); err != nil {
		return err
	}
	folder := strings.TrimSuffix(file, ".rego")
	if data, err := fs.ReadFile(rego.FS, folder+"/data.yaml"); err == nil {
		if err := own.AddData(folder, data); err != nil {
			return err
		}
	}
	if err := set.Merge(own); err != nil {
		return fmt.Errorf("the policies' data clashes with the library's: %w", err)
	}
	return nil
}
