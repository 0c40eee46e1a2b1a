package manual

import (
	"bytes"
	"io/fs"
	"os"
	"testing"

	"github.com/open-policy-agent/opa/v1/util"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gatepost/gatepost/rego"
)

const repository = "../../../../"

func TestFilesAreCurrent(t *testing.T) {
	files, err := Files(rego.FS)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(repository + name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run go generate ./rego (%v)", name, err)
		}
	}
}

func TestSchemaAcceptsTheTablesAndNoSlip(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile(repository + "schema/tools.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(content []byte) error {
		var table any
		if err := util.Unmarshal(content, &table); err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(table)
	}
	names, _ := fs.Glob(rego.FS, "gates/*/data.yaml")
	for _, name := range names {
		content, _ := fs.ReadFile(rego.FS, name)
		if err := validate(content); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, slip := range []string{"tools: {a: {destrutive: [x]}}", "tools: {a: {when: {x: [{with: [-f]}]}}}"} {
		if validate([]byte(slip)) == nil {
			t.Errorf("the schema accepts %s", slip)
		}
	}
}
