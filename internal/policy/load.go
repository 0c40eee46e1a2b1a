// Package policy loads a project's own Rego, from folders and OPA bundles, and
// evaluates it apart from the built-in gates. A project's policy can therefore
// add objections but never change a built-in one. No policy can reach the
// network or the environment.
package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/bundle"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/gatepost/gatepost/rego"
)

// Set is a body of policy.
type Set struct {
	// Modules holds the parsed Rego by file name.
	Modules map[string]*ast.Module
	// Data is the data document.
	Data map[string]any
	// Files lists the files that were read, as messages name them.
	Files []string
}

func newSet() *Set { return &Set{Modules: map[string]*ast.Module{}, Data: map[string]any{}} }

// Load reads policy folders, Rego files and bundles. Relative locations are
// taken from files, or from root if files is nil. Only the default location may
// be missing.
func Load(root string, files fs.FS, locations []string, withTests bool) (*Set, error) {
	found, err := find(root, files, locations, withTests)
	if err != nil {
		return nil, err
	}
	set := newSet()
	for _, file := range found {
		if err := set.add(file, withTests); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Library returns the built-in library that any policy may import.
func Library() (*Set, error) { return library(func(string) bool { return true }) }

// library loads the library's data and the modules that wanted selects by name.
func library(wanted func(name string) bool) (*Set, error) {
	found, err := find("", rego.FS, []string{"lib"}, false)
	if err != nil {
		return nil, err
	}
	set := newSet()
	for _, file := range found {
		name, _, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(file.name, "lib/"), ".rego"), "/")
		if wanted(name) {
			file.shown, file.folder = "gatepost:"+file.name, path.Dir(file.name)
			if err := set.add(file, false); err != nil {
				return nil, err
			}
		}
	}
	set.Files = nil
	return set, nil
}

// Merge adds other to the set. It fails if both give a value for the same data.
func (s *Set) Merge(other *Set) error {
	maps.Copy(s.Modules, other.Modules)
	s.Files = append(s.Files, other.Files...)
	return mergeData(s.Data, other.Data, "data")
}

func (s *Set) add(file source, withTests bool) error {
	content, err := file.read()
	if err != nil {
		return fmt.Errorf("%s: %w", file.shown, err)
	}
	s.Files = append(s.Files, file.shown)
	switch {
	case isRego(file.name):
		return s.addModule(file.shown, content)
	case isData(file.name):
		err = s.addData(file.folder, content)
	default:
		err = s.addBundle(file.shown, content, withTests)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.shown, err)
	}
	return nil
}

func (s *Set) addModule(name string, content []byte) error {
	options := ast.ParserOptions{Capabilities: capabilities(), ProcessAnnotation: bytes.Contains(content, []byte("METADATA"))}
	module, err := ast.ParseModuleWithOpts(name, string(content), options)
	if err != nil {
		// Many of Conftest's policies are written in the syntax from before OPA 1.0.
		options.RegoVersion = ast.RegoV0
		if module, _ = ast.ParseModuleWithOpts(name, string(content), options); module == nil {
			return concise(err)
		}
	}
	s.Modules[name] = module
	return nil
}

// addData places a data file in the document under the names of its folders.
func (s *Set) addData(folder string, content []byte) error {
	var value any
	if err := util.Unmarshal(content, &value); err != nil {
		return err
	}
	if value == nil {
		return errors.New("the data file is empty, so the gates that read it would never object; fill it or write {}")
	}
	for ; folder != "."; folder = path.Dir(folder) {
		value = map[string]any{path.Base(folder): value}
	}
	object, ok := value.(map[string]any)
	if !ok {
		return errors.New("a data file at the top of a policy folder must hold an object")
	}
	return mergeData(s.Data, object, "data")
}

func (s *Set) addBundle(name string, content []byte, withTests bool) error {
	read, err := bundle.NewReader(bytes.NewReader(content)).
		WithCapabilities(capabilities()).WithProcessAnnotations(true).
		WithSizeLimitBytes(MaxFileBytes).WithSkipBundleVerification(true).Read()
	if err != nil {
		return concise(err)
	}
	if len(read.Modules) == 0 && len(read.WasmModules)+len(read.PlanModules) > 0 {
		return errors.New("the bundle holds no Rego; build it with the rego target")
	}
	for _, file := range read.Modules {
		if withTests || !isTest(file.Path) {
			s.Modules[path.Join(name, file.Path)] = file.Parsed
		}
	}
	return mergeData(s.Data, read.Data, "data")
}

func mergeData(into, from map[string]any, at string) error {
	for key, value := range from {
		existing, taken := into[key]
		if !taken {
			into[key] = value
			continue
		}
		a, aIsObject := existing.(map[string]any)
		b, bIsObject := value.(map[string]any)
		if !aIsObject || !bIsObject {
			return fmt.Errorf("%s.%s is defined twice", at, key)
		}
		if err := mergeData(a, b, at+"."+key); err != nil {
			return err
		}
	}
	return nil
}
