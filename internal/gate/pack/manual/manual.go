// Package manual writes docs/gates.md from the gates' METADATA and tables.
package manual

import (
	"bytes"
	_ "embed"
	"io/fs"
	"strings"
	"text/template"

	"github.com/gatepost/gatepost/internal/gate/pack"
)

//go:embed gates.md.tmpl
var layout string

// Page returns the page for the pack in files.
func Page(files fs.FS) ([]byte, error) {
	set, _, err := pack.Source(files)
	if err != nil {
		return nil, err
	}
	gates, err := pack.Describe(set)
	if err != nil {
		return nil, err
	}
	parsed, err := template.New("gates.md").Funcs(template.FuncMap{"join": strings.Join}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = parsed.Execute(&page, gates)
	return page.Bytes(), err
}
