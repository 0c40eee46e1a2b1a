package testrun

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/gate/policytest"
	"github.com/gatepost/gatepost/internal/policy"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

var update = flag.Bool("update", false, "rewrite rego/"+policytest.FactsFile)

// TestPack runs the built-in pack's tests on fresh facts, and keeps current the
// file from which opa test takes them.
func TestPack(t *testing.T) {
	report, err := Run(t.Context(),
		policytest.Options{Root: testbin.Root(), Suites: []policytest.Suite{{Locations: []string{"rego"}}}},
		policy.Parsing{})
	if err != nil {
		t.Fatal(err)
	}
	if report.Count(policytest.Failed) > 0 || report.Count(policytest.Passed) == 0 {
		var printed strings.Builder
		report.Print(&printed, false)
		t.Error(printed.String())
	}
	file := filepath.Join(testbin.Root(), "rego", policytest.FactsFile)
	if *update {
		if err := os.WriteFile(file, []byte(report.Facts), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(file); err != nil || string(saved) != report.Facts {
		t.Errorf("%s is stale; run go test ./internal/gate/policytest/testrun -run TestPack -update", file)
	}
}
