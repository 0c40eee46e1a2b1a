package schema_test

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/gatepost/gatepost/checks/policychange"
	"github.com/gatepost/gatepost/checks/policyfile"
)

var update = flag.Bool("update", false, "rewrite the schemas of the checks' inputs")

func TestSchemasAreCurrent(t *testing.T) {
	t.Chdir("..")
	for name, input := range map[string]reflect.Type{
		"schema/change.json":   reflect.TypeFor[policychange.Input](),
		"schema/markdown.json": reflect.TypeFor[policyfile.Markdown](),
	} {
		const module = "github.com/gatepost/gatepost/"
		reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
		if err := reflector.AddGoComments(module, input.PkgPath()[len(module):]); err != nil {
			t.Fatal(err)
		}
		schema := reflector.ReflectFromType(input)
		schema.Version = "http://json-schema.org/draft-07/schema#" // The newest that OPA reads.
		want, err := json.MarshalIndent(schema, "", "  ")
		if want = append(want, '\n'); err == nil && *update {
			err = os.WriteFile(name, want, 0o644)
		}
		if got, _ := os.ReadFile(name); err != nil || string(got) != string(want) {
			t.Errorf("%s is out of date; run make generate (%v)", name, err)
		}
	}
}
