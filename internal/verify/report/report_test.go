package report_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sample has every kind of ending, and text that tries to be more than text.
func sample() runner.Result {
	return runner.Result{
		Status: runner.Failed, Silenced: 1, Artifacts: make([]runner.Artifact, 3),
		Checks: []runner.CheckResult{
			{Check: "links.internal", Status: runner.CheckFailed, DurationMS: 41},
			{Check: "lint.markdown", Status: runner.CheckPassed, Notes: []checks.Note{{File: "content/a.md", Text: "it is a draft"}}},
			{Check: "command", Name: "go-test", Status: runner.CheckFailed, Command: []string{"go", "test"}, ExitCode: new(1)},
			{Check: "hugo.build", Status: runner.CheckErrored, Reason: "PostCSS is missing\n::error::forged"},
			{Check: "terraform.plan", Status: runner.CheckSkipped, Reason: "held back"},
			{Check: "links.http_status_is_200", Status: runner.CheckPassed, Reason: "1 of 2 links could not be verified"},
		},
		Findings: []checks.Finding{
			{Check: "command", Severity: checks.Error, Message: "go-test exited with status 1\n  ::stop-commands::x\r##[error]100%\x1b[2J\x00 <a> ]]> [b](1) {0}"},
			{Check: "links.internal", Severity: checks.Error, File: "::a,b é\n%.md", Line: 2, Message: "/x: no such page"},
			{Check: "links.internal", Severity: checks.Error, File: "content/a.md", Line: 12, Column: 5, Message: "/guide/#setup: no such anchor", Help: "did you mean #set-up?", Fix: &checks.Fix{
				Text: "link to #set-up", Edits: []checks.Edit{{File: "content/a.md", Start: 7, End: 12, Text: "set-up"}},
			}},
			{Check: "lint.markdown", Severity: checks.Warning, File: "content/a.md", Rule: "MD011", Message: "reversed link"},
		},
	}
}

func render(t *testing.T, format report.Format, result runner.Result, opts report.Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.Write(&out, format, result, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", name, err, diff)
	}
	if strings.ContainsAny(got, "\x1b\x00\r") {
		t.Errorf("%s holds a control character", name)
	}
}

func TestFormats(t *testing.T) {
	for _, format := range []report.Format{report.Text, report.JSON, report.GitHub, report.SARIF, report.JUnit} {
		golden(t, string(format), render(t, format, sample(), report.Options{Prefix: "site/"}))
	}
	golden(t, "feedback", report.Feedback(sample(), 4000))
	if report.Write(new(bytes.Buffer), "yaml", sample(), report.Options{}) == nil {
		t.Error("an unknown format was accepted")
	}
}

func TestSourceLines(t *testing.T) {
	for _, c := range []struct {
		source string
		column int
		want   string
	}{
		{"\ufeffa [b](/x)\r\n", 7, "  1 | a [b](/x)\n    |       ^\n"},
		{"\t日本 é\x1b x", 8, "  1 |  日本 é\\x1b x\n    |             ^\n"},
		{"no column", 0, "  1 | no column\n"},
		{"end", 99, "  1 | end\n    |    ^\n"},
		{"token=" + "abcdefgh123 x", 19, "  1 | token=[redacted] x\n    |                  ^\n"},
		{strings.Repeat("a", 500) + "b" + strings.Repeat("c", 500), 501,
			"  1 | …" + strings.Repeat("a", 60) + "b" + strings.Repeat("c", 39) + "…\n    | " + strings.Repeat(" ", 61) + "^\n"},
	} {
		result := runner.Result{Status: runner.Failed, Findings: []checks.Finding{{File: "a", Line: 1, Column: c.column, Severity: checks.Error}}}
		out := render(t, report.Text, result, report.Options{Excerpts: true, Source: func(string) ([]byte, error) { return []byte(c.source), nil }})
		if _, got, _ := strings.Cut(strings.TrimSuffix(out, "failed: 1 error\n"), "\n"); got != c.want {
			t.Errorf("got\n%swant\n%s", got, c.want)
		}
	}
}

func many(n int) runner.Result {
	result := runner.Result{Status: runner.Failed}
	for i := range n {
		for _, severity := range []checks.Severity{checks.Warning, checks.Error} {
			result.Findings = append(result.Findings,
				checks.Finding{Check: "c", Severity: severity, File: fmt.Sprintf("%02d.md", i), Line: 1, Message: "é is wrong"})
		}
	}
	return result
}

func TestGitHubStaysWithinItsLimits(t *testing.T) {
	out := render(t, report.GitHub, many(25), report.Options{Change: &checks.Change{Files: []checks.ChangedFile{{Path: "24.md"}}}})
	for part, want := range map[string]int{"::error ": 10, "::warning ": 10, "::30 more not annotated": 1, "file=24.md": 2, "is wrong [c]": 50} {
		if got := strings.Count(out, part); got != want {
			t.Errorf("%q occurs %d times, want %d", part, got, want)
		}
	}
}

func TestFeedbackIsEmptyWithoutNews(t *testing.T) {
	for _, result := range []runner.Result{
		{Status: runner.Skipped},
		{Status: runner.Verified, Silenced: 1, Checks: []runner.CheckResult{{Status: runner.CheckPassed, Notes: make([]checks.Note, 1)}}},
		{Status: runner.Incomplete, Waiting: []string{"slow"}},
		{Status: runner.Verified, Findings: []checks.Finding{{Severity: checks.Warning, Message: "x" + runner.OlderNote}}},
	} {
		if got := report.Feedback(result, 1000); got != "" {
			t.Errorf("%+v gives %q", result, got)
		}
	}
}

func TestFeedbackKeepsWhatMattersWithinItsSize(t *testing.T) {
	result := many(200)
	result.Checks = []runner.CheckResult{{Check: "command", Status: runner.CheckSkipped, Reason: "held back"}}
	for size := 0; size < 3000; size += 7 {
		got := report.Feedback(result, size)
		if len(got) > size || !utf8.ValidString(got) {
			t.Fatalf("size %d gives %d bytes: %q", size, len(got), got)
		}
		for _, part := range []string{"200 errors", "\n00.md:1: é is wrong", "held back", "more not shown"} {
			if size >= 400 && !strings.Contains(got, part) {
				t.Fatalf("size %d lacks %q: %q", size, part, got)
			}
		}
	}
}
