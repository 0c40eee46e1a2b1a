package ci_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/ci"
	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

func summaryOf(findings ...checks.Finding) ci.Summary {
	result := runner.Result{Status: runner.Failed, Findings: findings}
	return ci.Summary{Outcome: &ci.Outcome{Result: result}, Files: "https://example.com/blob/1", Prefix: "site/"}
}

func TestSummaryKeepsTextAsText(t *testing.T) {
	const markup = "](https://example.org) | <img src=x> **@team**\n# `x"
	summary := summaryOf(
		checks.Finding{
			Check:    "command",
			Rule:     markup,
			Severity: checks.Error,
			File:     markup,
			Line:     3,
			Message:  markup,
			Help:     markup,
		},
	)
	var page bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert([]byte(summary.Markdown(github.MaxSummaryBytes)), &page); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"<td>": 3, "<a ": 1, `<a href="https://example.com/blob/1/site/%5D%28`: 1, `?plain=1#L3"`: 1,
		"<img": 0, "<strong": 0, "<h1": 0, "@team": 0,
	} {
		if got := strings.Count(page.String(), part); got != want {
			t.Errorf("%q appears %d times, want %d:\n%s", part, got, want, &page)
		}
	}
}

func TestSummaryStaysWithinTheStepsLimitAndKeepsErrors(t *testing.T) {
	file := filepath.Join(t.TempDir(), "summary")
	t.Setenv("GITHUB_STEP_SUMMARY", file)
	t.Setenv("GITHUB_OUTPUT", "")
	if err := os.WriteFile(file, make([]byte, 100_000), 0o644); err != nil {
		t.Fatal(err)
	}
	warnings := slices.Repeat(
		[]checks.Finding{{Severity: checks.Warning, File: "a.md", Message: strings.Repeat("é", 1000)}},
		5000,
	)
	if err := summaryOf(
		append(warnings, checks.Finding{Severity: checks.Error, Message: "the one error"})...).Publish(nil); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(file)
	if len(got) > github.MaxSummaryBytes || !bytes.Contains(got, []byte("the one error")) ||
		!bytes.Contains(got, []byte("more did not fit")) {
		t.Errorf("%d bytes, ending in %s", len(got), got[len(got)-200:])
	}
}
