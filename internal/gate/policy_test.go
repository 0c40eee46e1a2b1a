package gate

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/open-policy-agent/opa/v1/bundle"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/second"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

const (
	policyFile = ".gatepost/policy/a.rego"
	shipGate   = `package gatepost.gates.ship
objections contains {"class": "external_write", "decision": "needs_approval", "message": "ship through CI"} if {
	some command in input.commands
	command.argv[0] == "shipit"
}
`
)

// newProject writes files, given as names and contents in turn, into a new folder.
func newProject(t *testing.T, files ...string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		tree[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	root := project.Resolve(t.TempDir())
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	return root
}

func bundled(t *testing.T, source string, data map[string]any) string {
	t.Helper()
	t.Setenv("PATH", filepath.Dir(testbin.Path(t, second.Name))+string(os.PathListSeparator)+os.Getenv("PATH"))
	var archive bytes.Buffer
	modules := []bundle.ModuleFile{{URL: "/org/gate.rego", Path: "/org/gate.rego", Raw: []byte(source)}}
	if err := bundle.NewWriter(&archive).Write(bundle.Bundle{Data: data, Modules: modules}); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func TestOwnGates(t *testing.T) {
	fromData := strings.Replace(shipGate, `== "shipit"`, "in data.org.programs", 1)
	for name, c := range map[string]struct {
		settings string
		files    []string
	}{
		"plain": {"", []string{policyFile, shipGate, ".gatepost/policy/a_test.rego", "not Rego",
			".gatepost/policy/plan.json", "[]"}},
		"saved on Windows":       {"", []string{policyFile, "\ufeff" + strings.ReplaceAll(shipGate, "\n", "\r\n")}},
		"nested package":         {"", []string{policyFile, strings.Replace(shipGate, "ship\n", "acme[\"no-ship\"]\n", 1)}},
		"a built-in gate's name": {"", []string{policyFile, strings.Replace(shipGate, "ship\n", "version_control\n", 1)}},
		"data": {`before_tool: {policies: 'my rules\gates'}`,
			[]string{"my rules/gates/a.rego", fromData, "my rules/gates/org/data.yaml", "programs: [shipit]"}},
		"built-in data": {"", []string{policyFile, shipGate, ".gatepost/policy/gates/version_control/data.yaml",
			"tools: {git: {harmless: [push]}}"}},
		"bundle": {"before_tool: {policies: org.tar.gz}", []string{"org.tar.gz",
			bundled(t, fromData, map[string]any{"org": map[string]any{"programs": []any{"shipit"}}})}},
		"library": {"", []string{policyFile, `package gatepost.gates.ship
import data.gatepost.lib.tools
objections contains found if {
	some index, command in input.commands
	some found in tools.objections({"shipit": {"remote": true}}[command.argv[0]], command, index)
}`}},
	} {
		t.Run(name, func(t *testing.T) {
			g := mustOpen(t, newProject(t, c.files...), c.settings)
			expectation{lines("echo shipit"), lines("env A=1 shipit send", "git push")}.check(t, g, Run{})
		})
	}
}

func TestExceptionsApplyToOwnGates(t *testing.T) {
	g := mustOpen(t, newProject(t, policyFile, shipGate), "before_tool: {allow: {command: shipit staging}}")
	expectation{lines("ls && shipit staging"), lines("shipit prod", "shipit staging; shipit prod")}.check(t, g, Run{})
}

func TestBrokenPoliciesNameTheLine(t *testing.T) {
	const head = "package gatepost.gates.a\n"
	for source, want := range map[string]string{
		head + "\nobjections contains x if {":                      "a.rego:3: unexpected eof",
		head + "objections contains x":                             "a.rego:2: var x is unsafe",
		head + `objections contains http.send({})`:                 "a.rego:2: undefined function http.send",
		head + `objections contains opa.runtime()`:                 "a.rego:2: undefined function opa.runtime",
		head + `objections contains net.lookup_ip_addr("")`:        "a.rego:2: undefined function net.lookup_ip_addr",
		head + `deny contains "no"`:                                "a.rego:1: the gate defines no objections",
		"package gatepost.gate.a\nobjections contains 1":           "a.rego:1: these objections would never be asked for",
		"package gatepost.lib.tools\nobjections(_, _, _) := set()": "a.rego:1: this package is gatepost's own",
		"package gatepost.main\nobjections := {}":                  "a.rego:1: this package is gatepost's own",
	} {
		if _, err := open(
			t,
			newProject(t, policyFile, source),
			"",
		); err == nil ||
			!strings.Contains(err.Error(), ".gatepost/policy/"+want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
	for location, want := range map[string]string{"absent": "absent: there is no such folder",
		"a.tar.gz": "a.tar.gz: ", "data": "data/data.json: ", "empty": "empty/data.yaml: the data file is empty"} {
		_, err := open(
			t,
			newProject(t, "a.tar.gz", "text", "data/data.json", "[]", "empty/data.yaml", ""),
			"before_tool: {policies: "+location+"}",
		)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}

func TestFailingPoliciesDeny(t *testing.T) {
	for rule, want := range map[string]string{
		`objections contains "no"`: "an objection needs a class",
		`objections contains {"class": "opaque", "decision": "allow", "message": "m"}`: "an objection needs a class",
		`objections := true`:                        "objections is not a set",
		`objections := set() if input.tool == "x"`:  "is undefined",
		`objections contains to_number(input.tool)`: "a.rego:2: to_number",
		`objections contains 1 if { some a in numbers.range(1, 30000); some b in numbers.range(1, 30000); a + b < 0 }`: "did not finish in time",
	} {
		g := mustOpen(t, newProject(t, policyFile, "package gatepost.gates.a\n"+rule), "")
		limit := time.Minute
		if strings.Contains(want, "time") {
			limit = 50 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		if got := g.Decide(ctx, shell("ls"), Run{}); got.Decision != event.Deny || !strings.Contains(got.Error, want) {
			t.Errorf("%s: got %+v, want an error with %q", rule, got, want)
		}
		cancel()
	}
}

func TestOnlyRulesAboutPromptsGateThem(t *testing.T) {
	g := mustOpen(t, newProject(t, policyFile, `package gatepost.gates.a
objections contains {"class": "out_of_scope", "decision": "deny", "message": "read only"} if input.tool != "read"
objections contains {"class": "process", "decision": "deny", "message": "name a ticket"} if lacks_ticket
lacks_ticket if {
	input.event == "prompt_submit"
	not contains(input.prompt, "SITE-")
}`), "scopes: {a: {}}")
	prompt := func(text string) event.Event { return event.Event{Kind: event.PromptSubmit, Prompt: text} }
	expectation{[]event.Event{prompt("SITE-1: rm -rf /")}, []event.Event{prompt("fix it")}}.check(t, g, Run{})
	expectation{[]event.Event{call("read", "path", "a")}, lines("ls")}.check(t, g, Run{Scope: "a"})
}

func TestPolicyFSReplacesTheProjectsFiles(t *testing.T) {
	root := newProject(t, policyFile, "broken", ".github/workflows/ci.yml", "run: true")
	base := fstest.MapFS{
		policyFile:                 {Data: []byte(shipGate)},
		".github/workflows/ci.yml": {Data: []byte("run: gatepost ci")},
	}
	g, err := New(Options{Root: root, Config: config.Merge(new(config.Config), new(config.Config)), PolicyFS: base})
	if err != nil {
		t.Fatal(err)
	}
	expectation{
		[]event.Event{call("edit", "path", ".github/workflows/pages.yml")},
		[]event.Event{
			shell("shipit"),
			call("edit", "path", ".github/workflows/ci.yml"),
			call("delete", "path", ".github/workflows/ci.yml"),
		},
	}.check(t, g, Run{})
}

func TestConfiguredPoliciesAreWatchedAndListed(t *testing.T) {
	root := newProject(
		t,
		"rules/b.rego",
		shipGate,
		"rules/a/data.json",
		"{}",
		"rules/b_test.rego",
		"",
		"rules/README.md",
		"",
	)
	g := mustOpen(t, root, "before_tool: {policies: rules, require_approval_for: []}")
	expectation{
		lines("cat rules/b.rego", "touch rules.md"),
		lines("rm rules/b.rego", "mv rules old", "touch rules/c.rego"),
	}.check(
		t,
		g,
		Run{},
	)

	want := []string{filepath.Join(root, "rules", "a", "data.json"), filepath.Join(root, "rules", "b.rego")}
	if got, err := PolicyFiles(root, g.config); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestLinkedPoliciesAreLoadedAndWatched(t *testing.T) {
	root := newProject(t, "shared/ship.rego", shipGate, ".gatepost/policy/README.md", "")
	if err := os.Symlink("../../shared/ship.rego", filepath.Join(root, policyFile)); err != nil {
		t.Skip(err)
	}
	expectation{
		lines("touch shared/a.md"),
		lines("shipit", "echo > shared/ship.rego"),
	}.check(
		t,
		mustOpen(t, root, ""),
		Run{},
	)
}

func TestPromptRulesFireHoweverTheyAreSpelled(t *testing.T) {
	for _, condition := range []string{
		`contains(object.get(input, "prompt", ""), "x")`, `contains(input["prompt"], "x")`,
		`event := input; contains(event.prompt, "x")`,
		`some key, "x" in input; startswith(key, "pro")`, `contains(json.marshal(input), "\"x\"")`, `says(input)`,
		`startswith(input.event, "prompt")`, `contains(object.get(input, ["prompt"], ""), "x")`,
	} {
		g := mustOpen(t, newProject(t, policyFile, `package gatepost.gates.a
says(e) if e.prompt == "x"
objections contains {"class": "a", "decision": "deny", "message": "tool"} if object.get(input, "tool", "") != "read"
objections contains {"class": "a", "decision": "deny", "message": "prompt"} if {`+condition+"}"), "")
		got := g.Decide(t.Context(), event.Event{Kind: event.PromptSubmit, Prompt: "x"}, Run{})
		if len(got.Objections) != 1 || got.Objections[0].Message != "prompt" {
			t.Errorf("%s: got %+v", condition, got)
		}
	}
}

func TestPoliciesThatCouldNeverFireAreRefused(t *testing.T) {
	const (
		head   = "package gatepost.gates.a\nimport data.gatepost.lib.tools\n"
		folder = ".gatepost/policy/"
		judge  = head + "objections contains found if { some i, c in input.commands; some found in tools.objections(%s[c.argv[0]], c, i) }"
	)
	for want, files := range map[string][]string{
		`tools.yaml:3: in a tools table: unknown key "destrutive"`: {folder + "tools.yaml",
			"tools:\n  shipit:\n    destrutive: [drop]"},
		"tools.yaml:2: in a tools table: \"ShipIt\" would match no": {folder + "tools.yaml",
			"tools:\n  ShipIt: {opaque: [a]}"},
		"tools.yaml:1: the file has no programs": {folder + "tools.yaml", "shipit: {opaque: [a]}"},
		`org/data.yaml:2: in a tools table: unknown key "having"`: {
			policyFile, fmt.Sprintf(judge, "data.org"), folder + "org/data.yaml",
			"shipit:\n  when: {a: [{class: opaque, having: [-f]}]}",
		},
		"a.rego:3: in a tools table: opaque: expected a list": {policyFile,
			fmt.Sprintf(judge, `{"shipit": {"opaque": "a"}}`)},
		"a.rego:3: data.org is defined by no rule": {policyFile, fmt.Sprintf(judge, "data.org")},
		"a.rego:3: tools.table names no table": {policyFile,
			head + `objections contains found if some found in tools.table("a")`},
		"a.rego:3: undefined ref: input.comands": {policyFile,
			head + "objections contains 1 if input.comands[0]"},
		"a.rego:3: objections is not a set": {policyFile, head + "objections[x] if x := 1"},
	} {
		if _, err := open(t, newProject(t, files...), ""); err == nil || !strings.Contains(err.Error(), folder+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheManualsToolTable(t *testing.T) {
	page, err := os.ReadFile("../../docs/tool-tables.md")
	_, table, found := strings.Cut(string(page), "```yaml .gatepost/policy/tools.yaml\n")
	if table, _, _ = strings.Cut(table, "```"); err != nil || !found {
		t.Fatalf("no example: %v", err)
	}
	g := mustOpen(t, newProject(t, ".gatepost/policy/tools.yaml", table+"  git: {harmless: [push]}\n"), "")
	expectation{
		lines("shipit token", "shipit release --help"),
		lines("shipit release --prod", "shipit token --show", "git push"),
	}.check(
		t,
		g,
		Run{},
	)
}
