// Package policy loads, compiles and queries Rego, for the gate and for
// the checks. No policy can reach the network, the disk or the environment.
package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/gatepost/gatepost/internal/base/text"
)

// Set is a body of policy.
type Set struct {
	// Modules holds the parsed Rego by file name.
	Modules map[string]*ast.Module
	// Data is the data document.
	Data map[string]any
	// Files lists the files that were read, as messages name them.
	Files []string
	// InputSchema, if set, is the JSON Schema that uses of input are checked against.
	InputSchema any
	// Tables holds the text of the tools.yaml files by name. Only gates use them.
	Tables map[string][]byte
	// DataFiles holds the text of the data files by name, to find lines for messages.
	DataFiles map[string][]byte
	// Bundled has the names of the modules that came from bundles.
	Bundled map[string]bool
	// Revisions lists the revisions that the bundles state.
	Revisions []string
	// Parsing, if filled in, lets the Rego call Conftest's parse_config.
	Parsing Parsing

	// parsed has the text of each module, so that a second copy of one is left out.
	parsed map[string]bool
}

// NewSet returns an empty set.
func NewSet() *Set {
	return &Set{
		Modules: map[string]*ast.Module{}, Data: map[string]any{}, Tables: map[string][]byte{},
		DataFiles: map[string][]byte{}, Bundled: map[string]bool{}, parsed: map[string]bool{},
	}
}

// Load reads the policy that [Find] lists.
func Load(root string, files fs.FS, locations []string, withTests bool) (*Set, error) {
	listing, err := Find(root, files, locations, withTests)
	if err != nil {
		return nil, err
	}
	return listing.Load()
}

// Load reads and parses the files.
func (l *Listing) Load() (*Set, error) {
	if err := l.read(); err != nil {
		return nil, err
	}
	set := NewSet()
	for i, file := range l.found {
		var err error
		set.Files = append(set.Files, file.shown)
		content := bytes.TrimPrefix(l.contents[i], []byte("\ufeff"))
		switch {
		case !IsText(file.name):
			err = set.addBundle(file.shown, content, l.withTests, l.Key)
		case l.Key != nil:
			err = errors.New("signing_key is set, so only signed bundles are loaded; put this file in one")
		case isTable(file.name):
			set.Tables[file.shown] = content
		case isData(file.name):
			set.DataFiles[file.shown] = content
			err = set.AddData(file.folder, content)
		default:
			if err := set.AddModule(file.shown, content); err != nil {
				return nil, err
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.shown, err)
		}
	}
	return set, nil
}

// Merge adds other's modules and data. It fails if the two give different values
// for the same data.
func (s *Set) Merge(other *Set) error {
	maps.Copy(s.Modules, other.Modules)
	return mergeData(s.Data, other.Data, "data")
}

// AddModule parses a Rego file. Its error names the file and line.
func (s *Set) AddModule(name string, content []byte) error {
	if s.parsed[string(content)] {
		return nil
	}
	options := ast.ParserOptions{
		Capabilities: Capabilities(), ProcessAnnotation: bytes.Contains(content, []byte("METADATA")),
	}
	module, err := ast.ParseModuleWithOpts(name, string(content), options)
	if err != nil {
		// Many of Conftest's policies are written in the syntax from before OPA 1.0.
		options.RegoVersion = ast.RegoV0
		if module, _ = ast.ParseModuleWithOpts(name, string(content), options); module == nil {
			return Concise(err)
		}
	}
	s.Modules[name], s.parsed[string(content)] = module, true
	return nil
}

// AddData places JSON or YAML in the document, under the names of its folders.
func (s *Set) AddData(folder string, content []byte) error {
	var value any
	if err := util.Unmarshal(content, &value); err != nil {
		return err
	}
	if value == nil {
		return errors.New("the data file is empty, so the rules that read it would never object; fill it or write {}")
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

// AddDataFiles does what conftest's --data does: each YAML or JSON file
// below location goes into the data document, under the names of its folders.
func (s *Set) AddDataFiles(files fs.FS, location string) error {
	return fs.WalkDir(files, location, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name)) {
			return err
		}
		if slices.Contains(s.Files, name) {
			return nil
		}
		content, err := fs.ReadFile(files, name)
		if err == nil {
			below := strings.TrimPrefix(strings.TrimPrefix(name, location), "/")
			err = s.AddData(path.Dir(below), text.UTF8(content))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func mergeData(into, from map[string]any, at string) error {
	for key, value := range from {
		existing, taken := into[key]
		if !taken || reflect.DeepEqual(existing, value) {
			into[key] = value
			continue
		}
		a, aIsObject := existing.(map[string]any)
		b, bIsObject := value.(map[string]any)
		if !aIsObject || !bIsObject {
			return fmt.Errorf("%s.%s is defined twice, with different values", at, key)
		}
		if err := mergeData(a, b, at+"."+key); err != nil {
			return err
		}
	}
	return nil
}
