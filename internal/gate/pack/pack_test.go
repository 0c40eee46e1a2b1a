package pack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/open-policy-agent/opa/v1/ast"
	stock "github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/rego"
)

func TestCompiledIsCurrent(t *testing.T) {
	for name, files := range map[string]fs.FS{"on disk": os.DirFS("../../../rego"), "embedded": rego.FS} {
		compiled, err := Build(files)
		if err != nil {
			t.Fatal(err)
		}
		if string(compiled) != rego.Compiled {
			t.Errorf("pack.bin differs from the source %s; run go generate ./rego, and list a new library file in rego.go", name)
		}
	}
}

// The whole pack, compiled and evaluated in OPA's ordinary way, must object
// exactly as the routed and precompiled gates do.
func TestRoutedAgreesWithFull(t *testing.T) {
	set, compiler, err := Source(rego.FS)
	if err != nil {
		t.Fatal(err)
	}
	settings := map[string]any{
		"state": []any{"/home/dev/state/"}, "watched": []any{"/home/dev/site/rules/"}, "pipelines": []any{".github/workflows/ci.yml"},
	}
	set.Data[SettingsRoot] = settings
	full, err := stock.New(stock.Query("data.gatepost.main.objections"), stock.Compiler(compiler),
		stock.Store(inmem.NewFromObjectWithOpts(set.Data, inmem.OptReturnASTValuesOnRead(true))),
		stock.StrictBuiltinErrors(true)).PrepareForEval(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	setting := func(name string) ast.Value {
		if value, ok := settings[name]; ok {
			return ast.MustInterfaceToValue(value)
		}
		return nil
	}
	for _, e := range labelledEvents(t) {
		in := facts.Of(e, facts.Env{Root: "/home/dev/site", Home: "/home/dev"})
		input := ast.MustInterfaceToValue(in)
		results, err := full.Eval(t.Context(), stock.EvalParsedInput(input))
		if err != nil {
			t.Fatalf("%q: %v", e.Subject(), err)
		}
		want := ast.MustInterfaceToValue(results[0].Expressions[0].Value)
		got, err := Eval(t.Context(), Route(&in, nil), ast.NewTerm(input), setting)
		if err != nil {
			t.Fatalf("%q: %v", e.Subject(), err)
		}
		if plain, _ := ast.JSON(got); ast.MustInterfaceToValue(plain).Compare(want) != 0 {
			t.Errorf("%q:\nrouted %v\nfull   %v", e.Subject(), got, want)
		}
	}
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
	const header = "# METADATA\n# title: T\n# description: D\n# custom: {fix: F, routes: [unseen]}\npackage gatepost.gates.a\n"
	for want, files := range map[string][2]string{
		"has no METADATA":       {"package gatepost.gates.a\nobjections := set()"},
		"METADATA needs":        {"# METADATA\n# title: T\npackage gatepost.gates.a\nobjections := set()"},
		"cannot use":            {header + "objections contains 1 if input.a with input as 1"},
		"dotted rule name":      {header + "a.b := 1"},
		"undefined func":        {header + "objections contains http.send({})"},
		`unknown key "having"`:  {header, "tools: {x: {when: {a: [{class: opaque, having: [b]}]}}}"},
		`unknown key "harmles"`: {header, "tools: {x: {harmles: [a]}}"},
		"is not text":           {header, "tools: {x: {opaque: [true]}}"},
		"missing closing":       {header, "tools: {x: {when: {a: [{class: opaque, matching: '('}]}}}"},
		"is not a class":        {header, "tools: {x: {when: {a: [{class: risky}]}}}"},
	} {
		_, err := Build(fstest.MapFS{"gates/a/gate.rego": {Data: []byte(files[0])}, "gates/a/data.yaml": {Data: []byte(cmp.Or(files[1], "{}"))}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
