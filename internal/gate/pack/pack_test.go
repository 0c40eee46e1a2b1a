package pack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/open-policy-agent/opa/v1/ast"
	oparego "github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/rego"
)

func TestCompiledIsCurrent(t *testing.T) {
	for name, files := range map[string]fs.FS{"on disk": os.DirFS("../../../rego"), "embedded": rego.FS} {
		compiled, err := Build(files)
		if err != nil {
			t.Fatal(err)
		}
		if string(compiled) != rego.Compiled {
			t.Errorf("pack.bin differs from the source %s; run go generate ./rego", name)
		}
	}
}

// agreement compares a pack with the same policy compiled and evaluated in OPA's ordinary way.
type agreement struct {
	pack     *Pack
	full     oparego.PreparedEvalQuery
	settings Settings
}

func newAgreement(tb testing.TB, p *Pack, settings map[string]any) agreement {
	tb.Helper()
	source, err := p.source()
	if err != nil {
		tb.Fatal(err)
	}
	data, _ := ast.JSON(source.Data(nil))
	object(data)[SettingsRoot] = settings
	full, err := oparego.New(oparego.Query("{[gate, found] | found := data.gatepost.gates[gate].objections[_]}"),
		oparego.Compiler(source.Compiler), oparego.StrictBuiltinErrors(true),
		oparego.Store(inmem.NewFromObjectWithOpts(object(data), inmem.OptReturnASTValuesOnRead(true))),
	).PrepareForEval(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	converted := ast.MustInterfaceToValue(settings)
	return agreement{p, full, func(name string) ast.Value { return policy.Descend(converted, []string{name}) }}
}

// check returns how many objections there are.
func (a agreement) check(ctx context.Context, e event.Event) (int, error) {
	input := ast.MustInterfaceToValue(facts.Of(e, facts.Env{Root: "/home/dev/site", Home: "/home/dev"}))
	results, err := a.full.Eval(ctx, oparego.EvalParsedInput(input))
	if err != nil {
		return 0, err
	}
	question := Question{Input: ast.NewTerm(input), Settings: a.settings}
	found, err := a.pack.Eval(ctx, a.pack.Candidates(question), question)
	got := ast.NewSet()
	for _, result := range found {
		for _, objection := range result.Objections {
			got.Add(ast.ArrayTerm(ast.StringTerm(result.Gate), ast.NewTerm(objection)))
		}
	}
	plain, _ := ast.JSONWithOpt(got, ast.JSONOpt{SortSets: true})
	want := ast.NewSet()
	for _, pair := range appendMembers(nil, ast.MustInterfaceToValue(results[0].Expressions[0].Value)) {
		want.Add(ast.NewTerm(pair))
	}
	if err == nil && got.Compare(want) != 0 {
		err = fmt.Errorf("the pack says %v, and OPA %v", plain, want)
	}
	return got.Len(), err
}

func TestPackAgreesWithOPA(t *testing.T) {
	events := labelledEvents(t)
	plain := map[string]any{
		"state": []any{"/home/dev/state/"}, "watched": []any{"/home/dev/site/rules/"},
		"pipelines": []any{".github/workflows/ci.yml"}, "check_settings": []any{"/home/dev/site/README.md"},
	}
	strict := maps.Clone(plain)
	strict["unknown_programs"] = "deny"
	strict["scopes"] = map[string]any{"": map[string]any{"tools": []any{"shell"}, "write": []any{"a"}, "hosts": []any{"a"}}}
	for step, settings := range map[int]map[string]any{1: plain, 10: strict} {
		a := newAgreement(t, Builtin(), settings)
		for i := 0; i < len(events); i += step {
			if _, err := a.check(t.Context(), events[i]); err != nil {
				t.Errorf("%q: %v", events[i].Subject(), err)
			}
		}
	}
}

// However a rule is written, its condition never keeps it from objecting.
func TestConditionsHideNoObjection(t *testing.T) {
	expressions := []string{
		`c.argv[0] == "git"`, `"rm" = c.argv[0]`, `c.argv[0] != "git"`, `not c.argv[0] == "git"`, `c.argv[_] == "push"`,
		`c.argv[0] in {"rm", "cat"}`, `not c.argv[0] in {"rm", "cat"}`, `"-f" in c.flags`, `not "-f" in c.flags`,
		`data.programs[c.argv[0]]`, `not data.programs[c.argv[0]]`, `c.argv[0] in data.names`, `data.names[count(c.flags)]`,
		`lower(c.argv[1]) == "push"`, `upper(c.argv[1]) == "PUSH"`, `startswith(c.argv[1], "pu")`, `endswith(c.argv[1], "")`,
		`strings.any_prefix_match(c.operands, ["a", "pu"])`, `strings.any_suffix_match(c.argv[0], "it")`,
		`glob.match("*.{md,txt}", [], input.paths[_].base)`, `glob.match("a*", ["/"], input.paths[_].name)`,
		"regex.match(`^(git|rm)$`, c.argv[0])", "regex.match(`(?i)PUSH`, input.args.command)", "regex.match(`g?it`, c.argv[0])",
		`object.get(input.args, "absent", "") == ""`, `object.get(input.args, "absent", "") != "x"`,
		`object.get(input.args, "absent", "x") == "x"`, `object.get(data.programs, c.argv[0], {}) == {}`,
		`[c.argv[0], c.host] == ["git", ""]`, `[c.argv[0], input.paths[_].recursive] in {["rm", true], ["cat", false]}`,
		`is_git(c)`, `not is_git(c)`, `kind(c) == "other"`, `defaulted(c) == 0`, `pushes`, `not pushes`, `pushing == false`,
		`count(removals) == 0`, `removals[_]`, `count([1 | input.tool == "x"]) == 0`, `[1 | c.argv[0] == "cat"][_]`,
		`every p in input.paths { p.access == "delete" }`, `(c.argv[0] == "git") == false`, `names.of[c.argv[0]]`,
		`pushes with input.commands as [{"argv": ["git", "push"]}]`, `c.env[_]`, `input.paths[_].recursive == true`,
		`data.gatepost.lib.paths.selected(input.paths[_].name, ["a/**", "!*.md"])`, `[c.host, c.argv[0]][_] == "rm"`,
		`data.gatepost.lib.paths.within(input.paths[_].name, "a")`, `c.argv[0] in [name | some name in data.names]`,
		`[c.argv[0], "rm"][_] != "git"`, `concat("", [c.argv[0], "x"]) == "gitx"`,
	}
	const helpers = `
is_git(c) if c.argv[0] == "git"
kind(c) := "git" if c.argv[0] == "git"
else := "other"
default defaulted(_) := 0
defaulted(c) := 1 if c.argv[0] == "git"
pushes if input.commands[_].argv[1] == "push"
default pushing := false
pushing if pushes
removals contains c if { some c in input.commands; c.argv[0] == "rm" }
names.of[name] := true if some name in data.names
`
	lines := []string{"git push -f", "git PUSH", "A=1 git status", "rm -rf a", "cat a.md b.txt", "ls", "rm a.md; git push"}
	objected := 0
	rapid.Check(t, func(rt *rapid.T) {
		rules := []string{"package gatepost.gates.a", helpers}
		for i := range 10 {
			body := rapid.SliceOfN(rapid.SampledFrom(expressions), 1, 3).Draw(rt, "body")
			rules = append(rules, fmt.Sprintf("objections contains %d if {\nsome c in input.commands\n%s\n}", i, strings.Join(body, "\n")))
		}
		source := strings.Join(rules, "\n")
		p, err := openFiles("p/a.rego", source, "p/data.yaml", "{programs: {git: {a: 1}, ls: {}}, names: [rm, ls]}")
		if err != nil {
			rt.Fatal(err)
		}
		a := newAgreement(t, p, map[string]any{})
		for _, line := range lines {
			count, err := a.check(t.Context(), shell(line))
			if objected += count; err != nil {
				rt.Fatalf("%s: %v\n%s", line, err, source)
			}
		}
	})
	if objected == 0 {
		t.Error("no rule ever objected")
	}
}

func TestUnrelatedRulesAreNotEvaluated(t *testing.T) {
	p, err := openFiles("p/tools.yaml", "tools: {shipit: {destructive: [drop]}}", "p/data.yaml", "names: [a, b]", "p/a.rego",
		`package gatepost.gates.a
import data.gatepost.lib.paths
objections contains 1 if { some command in input.commands; command.argv[0] == "shipit" }
objections contains 2 if { some command in input.commands; command.argv[0] in data.names }
objections contains 3 if { some path in input.paths; startswith(path.name, "migrations/") }
objections contains 4 if { some path in input.paths; paths.changed(path) }
objections contains 5 if regex.match("^ship +it", object.get(input.args, "command", ""))
objections contains 6 if paths.selected(input.paths[_].name, ["db/**", "!db/tmp/**"])
objections contains 7 if paths.within(input.paths[_].name, "db")`)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]int{"cat a.md": 0, "shipit": 3, "rm migrations/1.sql": 2, "ls db": 2} {
		input := ast.MustInterfaceToValue(facts.Of(shell(line), facts.Env{Root: "/home/dev/site"}))
		if got := len(p.Candidates(Question{Input: ast.NewTerm(input)})); got != want {
			t.Errorf("%s: %d rules would be evaluated, want %d", line, got, want)
		}
	}
}

func shell(line string) event.Event {
	return event.Event{Kind: event.BeforeTool, Tool: event.Shell, Args: map[string]any{"command": line}}
}

// openFiles compiles the policy folder p, whose files are given as names and contents in turn.
func openFiles(files ...string) (*Pack, error) {
	tree := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		tree[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	listing, err := policy.Find("", tree, []string{"p"}, false)
	if err != nil {
		return nil, err
	}
	return Open(listing, "")
}

func labelledEvents(t *testing.T) (events []event.Event) {
	t.Helper()
	files, _ := filepath.Glob("../../../fixtures/gate-cases*.jsonl")
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(content) {
			e := event.Event{Kind: event.BeforeTool}
			if err := json.Unmarshal(line, &e); err != nil {
				t.Fatal(err)
			}
			events = append(events, e)
		}
	}
	if len(events) == 0 {
		t.Fatal("no labelled cases")
	}
	return events
}

func TestBuildRefuses(t *testing.T) {
	const header = "# METADATA\n# title: T\n# description: D\n# custom: {fix: F}\npackage gatepost.gates.a\n"
	for want, files := range map[string][2]string{
		"add a to tables":       {header, "tools: {x: {opaque: [a]}}"},
		"cannot use":            {header + "objections contains 1 if input.a with input as {}"},
		"dotted rule name":      {header + "a.b := 1\nobjections contains a.b"},
		"undefined func":        {header + "objections contains http.send({})"},
		`unknown key "having"`:  {header, "tools: {x: {when: {a: [{class: opaque, having: [b]}]}}}"},
		`unknown key "harmles"`: {header, "tools: {x: {harmles: [a]}}"},
		"is not text":           {header, "tools: {x: {opaque: [true]}}"},
		"missing closing":       {header, "tools: {x: {when: {a: [{class: opaque, matching: '('}]}}}"},
		"is not one of":         {header, "tools: {x: {when: {a: [{class: risky}]}}}"},
	} {
		_, err := Build(fstest.MapFS{"gates/a/gate.rego": {Data: []byte(files[0])}, "gates/a/data.yaml": {Data: []byte(cmp.Or(files[1], "{}"))}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
