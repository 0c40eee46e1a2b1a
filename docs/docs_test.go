// Package docs holds the manual, and the tests that keep it true.
package docs

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

var update = flag.Bool("update", false, "rewrite the generated files")

const schemaFile = "../schema/gatepost.json"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pages returns the manual's text by file name.
func pages() map[string]string {
	texts := map[string]string{}
	for _, name := range append(must(filepath.Glob("*.md")), must(filepath.Glob("../*.md"))...) {
		texts[name] = string(must(os.ReadFile(name)))
	}
	return texts
}

func expectCurrent(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, string(must(os.ReadFile(name)))); diff != "" {
		t.Errorf("%s is out of date; run make generate\n%s", name, diff)
	}
}

func TestSchemaIsCurrent(t *testing.T) {
	expectCurrent(t, schemaFile, string(must(config.Schema(builtin.All()))))
}

func TestChecksPageIsCurrent(t *testing.T) {
	var index, sections strings.Builder
	for _, check := range builtin.All() {
		doc := strings.TrimSpace(check.Doc)
		summary, _, _ := strings.Cut(doc, "\n")
		if summary == "" {
			t.Errorf("%s has no Doc", check.Name)
		}
		fmt.Fprintf(&index, "| [`%s`](#%s) | %s |\n", check.Name, anchor(check.Name), summary)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n", check.Name, doc)
	}
	expectCurrent(t, "checks.md", "<!-- Generated from each check's Doc by make generate. -->\n\n# Checks\n\n"+
		"A [rule](configuration.md#rules) says which checks verify which files. "+
		"[Results](results.md) explains their output.\n\n"+
		"| Check | Summary |\n|---|---|\n"+index.String()+sections.String())
}

func TestConfigurationExamplesAreValid(t *testing.T) {
	schema := must(jsonschema.NewCompiler().Compile(schemaFile))
	fence, examples := regexp.MustCompile("(?s)```yaml gatepost\\.yaml\n(.*?)```"), 0
	for name, text := range pages() {
		for _, block := range fence.FindAllStringSubmatch(text, -1) {
			examples++
			var document any
			_, err := config.Parse("the example", []byte(block[1]), builtin.All())
			if err == nil && yaml.Unmarshal([]byte(block[1]), &document) == nil {
				err = schema.Validate(document)
			}
			if err != nil {
				t.Errorf("%s: %v\n%s", name, err, block[1])
			}
		}
	}
	if examples == 0 || schema.Validate(map[string]any{"befor_tool": nil}) == nil {
		t.Error("found no example, or the schema accepts anything")
	}
}

func anchor(heading string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func TestLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link, heading := regexp.MustCompile(`\]\(([^):]*)\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	for name, text := range pages() {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			file, fragment, _ := strings.Cut(match[1], "#")
			target := name
			if file != "" {
				target = filepath.Join(filepath.Dir(name), file)
			}
			_, err := os.Stat(target)
			found := err == nil && fragment == ""
			if content, err := os.ReadFile(target); err == nil {
				for _, title := range heading.FindAllStringSubmatch(string(content), -1) {
					found = found || anchor(title[1]) == fragment
				}
			}
			if !found {
				t.Errorf("%s: %s leads nowhere", name, match[1])
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := pages()["../README.md"]
	for _, name := range must(filepath.Glob("*.md")) {
		if !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("the README does not link to docs/%s", name)
		}
	}
}

func TestReadmeShowsWhatTheDemoPrints(t *testing.T) {
	demo := exec.Command("sh", "../fixtures/demo.sh")
	demo.Env = append(os.Environ(), "PATH="+must(testbin.Build("..."))+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := demo.CombinedOutput()
	if sample := "```console" + string(output) + "```"; err != nil || !strings.Contains(pages()["../README.md"], sample) {
		t.Errorf("the README lacks what the demo printed (%v):\n%s", err, output)
	}
}
