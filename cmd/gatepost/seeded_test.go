package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// TestSeededSite expects every planted fault, each once, and no other error.
func TestSeededSite(t *testing.T) {
	fixtures := filepath.Join(testbin.Root(), "fixtures")
	table, err := os.ReadFile(filepath.Join(fixtures, "seeded-site.expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for row := range strings.Lines(string(table)) {
		want = append(want, strings.Join(strings.Split(row, "\t")[:3], " "))
	}

	testbin.Path(t, "gatepost-hugo")
	check := exec.Command(testbin.Path(t, "gatepost"), "-C", filepath.Join(fixtures, "seeded-site"),
		"check", "--offline", "--now", "2027-01-15T12:00:00Z", "--format", "json")
	check.Env = []string{"HOME=" + t.TempDir(), "LOCALAPPDATA=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	report, _ := check.Output()
	var result struct{ Findings []checks.Finding }
	if err := json.Unmarshal(report, &result); err != nil || check.ProcessState.ExitCode() != 1 {
		t.Fatalf("exit status %d, %v\n%s", check.ProcessState.ExitCode(), err, report)
	}
	var got []string
	for _, finding := range result.Findings {
		if finding.Severity == checks.Error {
			got = append(got, fmt.Sprint(finding.Check, " ", finding.File, " ", finding.Line))
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("errors expected (-) and found (+):\n%s", diff)
	}
}
