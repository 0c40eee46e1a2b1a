package policytest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatepost/gatepost/internal/gate/pack"
	"github.com/gatepost/gatepost/rego"
	"github.com/gatepost/gatepost/schema"
)

// FactsFile is the name of the data file that holds generated facts. The gate
// does not load it.
const FactsFile = "facts_test.json"

// Export writes to dir what the opa program needs beside the project's policies: the
// library, the testing package, the facts, and schema/input.json.
func (r *Report) Export(dir string) error {
	files := map[string][]byte{FactsFile: []byte(r.Facts), "schema/input.json": []byte(schema.Input)}
	err := fs.WalkDir(rego.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (name == pack.TestingFile || strings.HasPrefix(name, "lib/")) {
			files[name], err = fs.ReadFile(rego.FS, name)
		}
		return err
	})
	for name, content := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
		if err != nil {
			return err
		}
	}
	return nil
}
