package policyfile_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/checktest"
	"github.com/gatepost/gatepost/checks/policyfile"
	"github.com/gatepost/gatepost/checks/site/sitetest"
)

func TestMain(m *testing.M) { sitetest.Main(m) }

func TestArchives(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			examined := checktest.Run(t, policyfile.Check, archive).Examined
			broken := filepath.Base(archive) == "broken.txtar"
			if (len(examined) == 0) != broken || slices.Contains(examined, "notes.txt") {
				t.Errorf("examined %q, want the files that were parsed", examined)
			}
		})
	}
}

func TestNamespacesExceptionsAndData(t *testing.T) {
	checktest.RunText(t, policyfile.Check, `-- rules/old.rego --
package k8s.ports

deny_port[msg] { input.port == data.net.closed[_]; msg := sprintf("port %v is closed", [input.port]) }

exception[rules] { input.name == "legacy"; rules := ["port"] }
-- rules/main.rego --
package main

deny contains "main is not asked"
-- lists/net/ports.yml --
closed: [22]
-- a.yaml --
name: new
port: 22 # want "port 22 is closed .k8s.ports.deny_port."
-- b.yaml --
name: legacy
port: 22
`, checktest.Match("*.yaml"), checktest.Options("{policies: rules, namespace: 'k8s.*', data: lists}"))
}

func TestCombinedInput(t *testing.T) {
	checktest.RunText(t, policyfile.Check, `-- policy/main.rego --
package main

deny contains sprintf("nothing is called %s", [service.contents.selects]) if {
	some service in input
	not service.contents.selects in {other.contents.name | some other in input}
	service.path != ""
}
-- a.yaml --
name: web
---
selects: web
-- b.yaml --
name: other
selects: wbe # want "nothing is called wbe"
`, checktest.Options("combine: true"))
}

func TestParserOption(t *testing.T) {
	checktest.RunText(t, policyfile.Check,
		"-- policy/p.rego --\npackage main\ndeny contains input.a\n-- app.conf --\na = 'bad' # want `bad`\n",
		checktest.Match("*.conf"), checktest.Options("parser: toml"))
}

func TestAPolicyThatCannotAnswerIsAnError(t *testing.T) {
	const start = "-- a.yaml --\na: x\n-- policy/p.rego --\npackage main\n"
	for files, want := range map[string]string{
		"-- a.yaml --\n":                                     "policy",
		"-- a.yaml --\n-- policy/README --\n":                "holds no Rego",
		start + "deny contains":                              `p\.rego:\d`,
		start + "refuse := true":                             "no rule named deny",
		start + `deny contains "x" if to_number(input.a)`:    `p\.rego:2: .*while judging a\.yaml`,
		start + "f := 1\nf := 2 if input.a\ndeny contains f": "multiple outputs",
	} {
		checktest.RunText(t, policyfile.Check, files, checktest.WantError(want))
	}
	checktest.RunText(t, policyfile.Check, start+`deny contains "x" if to_number(input.a)`,
		checktest.Options("ignore_builtin_errors: true"))
}

func TestPoliciesComeFromTheSettings(t *testing.T) {
	base := fstest.MapFS{"policy/p.rego": {Data: []byte("package main\ndeny contains \"always\"")}}
	checktest.RunText(t, policyfile.Check, "-- a.yaml --\na: 1 # want `always`\n-- policy/p.rego --\npackage main\n",
		checktest.Env(func(env *checks.Env) { env.Settings = base }))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const rego = "package main\ndeny contains sprintf(`misread as %v`, [input]) if not input.s.a == `b`"
	policy := fstest.MapFS{"policy/p.rego": {Data: []byte(rego)}}
	for name, text := range map[string]string{
		"a.yaml": "s:\n  a: b\n---\ns: {a: b}\n", "a.json": "{\"s\":\n{\"a\": \"b\"}}\n",
		"a.toml": "[s]\na = 'b'\n", "a.ini": "[s]\na = b\n", "a.xml": "<s>\n<a>b</a></s>\n",
		"a.tfvars": "s = {\na = \"b\"\n}\n",
	} {
		crlf, cr := strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		dir := t.TempDir()
		for form, content := range map[string]string{"bom-": "\uFEFF" + crlf, "utf16-": utf16, "cr-": cr} {
			if err := os.WriteFile(filepath.Join(dir, form+name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		checktest.Run(t, policyfile.Check, dir, checktest.Env(func(env *checks.Env) { env.Settings = policy }))
	}
}
