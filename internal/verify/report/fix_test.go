package report_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

func TestSARIFGivesAFixInLinesAndBytes(t *testing.T) {
	source := []byte("\ufeffé abc\r\nend")
	edit := checks.Edit{File: "a", Hash: checks.Hash(source), Start: 6, End: 12, Text: "the"}
	result := runner.Result{Findings: []checks.Finding{{File: "a", Fix: &checks.Fix{Edits: []checks.Edit{edit}}}}}
	var log struct {
		Runs []struct {
			Results []struct {
				Fixes []struct {
					ArtifactChanges []struct {
						Replacements []struct{ DeletedRegion map[string]int }
					}
				}
			}
		}
	}
	out := render(t, report.SARIF, result, report.Options{Source: func(string) ([]byte, error) { return source, nil }})
	if err := json.Unmarshal([]byte(out), &log); err != nil {
		t.Fatal(err)
	}
	want := map[string]int{"byteOffset": 6, "byteLength": 6, "startLine": 1, "startColumn": 3, "endLine": 2, "endColumn": 2}
	if got := log.Runs[0].Results[0].Fixes[0].ArtifactChanges[0].Replacements[0].DeletedRegion; !maps.Equal(got, want) {
		t.Errorf("the region is %v", got)
	}
}

func TestFixesAndUnapprovedChangesAreTold(t *testing.T) {
	result := runner.Result{
		Status:     runner.Verified,
		Fixed:      []runner.Fixed{{File: "a.md", Check: "lint", Text: "remove the space"}},
		Unapproved: []runner.CheckChange{{File: "b.md", Line: 3, Text: "a new comment\nsilences lint"}},
	}
	for _, out := range []string{report.Feedback(result, 2000), render(t, report.Text, result, report.Options{})} {
		if !strings.Contains(out, "a.md: fixed: remove the space") || !strings.Contains(out, "b.md:3: not approved") ||
			strings.Contains(out, "\nsilences") {
			t.Errorf("got\n%s", out)
		}
	}
}
