// Package starter writes a project's first gatepost.yaml from what the project
// holds, and adds context entries to a configuration.
package starter

import (
	_ "embed"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// SchemaFile is where, within the project, the configuration sends editors for its schema.
const SchemaFile = ".gatepost/schema.json"

// maxDepth is how many folders down code is looked for.
const maxDepth = 5

//go:embed gatepost.yaml.tmpl
var source string

// contents is what a project holds. Folders are relative to its root.
type contents struct {
	Schema string
	// Site holds a Hugo site's default rules, which an after_tool key would replace.
	Site      []config.Rule
	GoModules []string
	Terraform bool
}

// Config returns a configuration for the project at root, and a sentence that
// says what it has checked.
func Config(root string) (content []byte, summary string) {
	found := survey(root)
	var text strings.Builder
	functions := template.FuncMap{"quote": strconv.Quote, "glob": glob}
	if err := template.Must(template.New("").Funcs(functions).Parse(source)).Execute(&text, found); err != nil {
		panic(err) // The template is fixed and writes to memory.
	}
	return []byte(text.String()), found.summary()
}

func (c contents) summary() string {
	var checked []string
	if c.Site != nil {
		checked = append(checked, "a Hugo site, whose pages are checked after each edit")
	}
	if c.GoModules != nil {
		checked = append(checked, "Go, for which go test runs when the agent stops")
	}
	if c.Terraform {
		checked = append(checked, "Terraform, whose plan is made and judged when the agent stops")
	}
	if checked == nil {
		return "found no Hugo site, Go or Terraform, so tool calls are gated and no files are checked"
	}
	return "found " + strings.Join(checked, "; ")
}

func survey(root string) contents {
	found := contents{Schema: SchemaFile}
	found.Site = runner.DefaultRules(&checks.Tree{Env: checks.Env{Root: root}}, builtin.All())
	files := os.DirFS(root)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case name == ".":
		case entry.IsDir() && (strings.Count(name, "/") >= maxDepth || holdsOthersCode(entry.Name())):
			return fs.SkipDir
		case path.Ext(name) == ".tf":
			found.Terraform = true
		case path.Ext(name) == ".go": // A go.mod alone may be a Hugo module's.
			if module, ok := moduleOf(files, name); ok && !slices.Contains(found.GoModules, module) {
				found.GoModules = append(found.GoModules, module)
			}
		}
		return nil
	})
	slices.Sort(found.GoModules)
	return found
}

func holdsOthersCode(folder string) bool {
	return folder[0] == '.' || folder[0] == '_' ||
		slices.Contains([]string{"node_modules", "vendor", "third_party", "testdata", "fixtures", "themes", "content", "static", "public"}, folder)
}

func moduleOf(files fs.FS, name string) (dir string, ok bool) {
	for dir = name; dir != "."; {
		dir = path.Dir(dir)
		if _, err := fs.Stat(files, path.Join(dir, "go.mod")); err == nil {
			return dir, true
		}
	}
	return "", false
}

// glob returns the quoted pattern within a folder whose name stands for itself.
func glob(dir, pattern string) string {
	return strconv.Quote(path.Join(checks.EscapeGlob(dir), pattern))
}
