package manual

import (
	"os"
	"testing"

	"github.com/gatepost/gatepost/rego"
)

func TestPageIsCurrent(t *testing.T) {
	want, err := Page(rego.FS)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../../../docs/gates.md"); err != nil || string(got) != string(want) {
		t.Errorf("docs/gates.md is out of date (%v); run go generate ./rego", err)
	}
}
