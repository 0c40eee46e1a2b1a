package report_test

import (
	"encoding/xml"
	"flag"
	"net/url"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

var sarifSchema = flag.String("sarif-schema", "", "also validate against this copy of the SARIF 2.1.0 schema")

func TestSARIFHasWhatCodeScanningRequires(t *testing.T) {
	for _, result := range []runner.Result{sample(), many(3), {Status: runner.Skipped}} {
		log := render(t, report.SARIF, result, report.Options{})
		run := gjson.Get(log, "runs.0")
		results, rules := run.Get("results"), run.Get("tool.driver.rules").Array()
		if gjson.Get(log, "version").Str != "2.1.0" || !results.IsArray() || len(results.Array()) != len(result.Findings) {
			t.Fatalf("not a log of %d results: %s", len(result.Findings), log)
		}
		for i, got := range results.Array() {
			want, place := result.Findings[i], got.Get("locations.0.physicalLocation")
			uri, err := url.ParseRequestURI("/" + place.Get("artifactLocation.uri").Str)
			if err != nil || want.File != "" && strings.TrimPrefix(uri.Path[1:], "./") != want.File {
				t.Errorf("%s does not lead to %q: %v", place.Raw, want.File, err)
			}
			if place.Get("region.startLine").Int() != int64(max(want.Line, 1)) || got.Get("level").Str != string(want.Severity) ||
				got.Get("message.text").Str == "" || rules[got.Get("ruleIndex").Int()].Get("id").Str != got.Get("ruleId").Str {
				t.Errorf("%s does not describe %+v", got.Raw, want)
			}
		}
		if *sarifSchema != "" {
			validate(t, *sarifSchema, log)
		}
	}
}

func validate(t *testing.T, schemaFile, document string) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	if err == nil {
		err = compiler.MustCompile(schemaFile).Validate(value)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestJUnitCountsItsCasesAndPassesOnlyWhatWasVerified(t *testing.T) {
	var all struct {
		Suites []struct {
			Name     string `xml:"name,attr"`
			Tests    int    `xml:"tests,attr"`
			Failures int    `xml:"failures,attr"`
			Errors   int    `xml:"errors,attr"`
			Skipped  int    `xml:"skipped,attr"`
			Cases    []struct {
				Failure []string `xml:"failure"`
				Error   []string `xml:"error"`
				Skipped []string `xml:"skipped"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(render(t, report.JUnit, sample(), report.Options{})), &all); err != nil || len(all.Suites) != len(sample().Checks) {
		t.Fatalf("%d suites: %v", len(all.Suites), err)
	}
	for _, suite := range all.Suites {
		var failures, errors, skipped int
		for _, c := range suite.Cases {
			failures, errors, skipped = failures+len(c.Failure), errors+len(c.Error), skipped+len(c.Skipped)
		}
		if [...]int{len(suite.Cases), failures, errors, skipped} != [...]int{suite.Tests, suite.Failures, suite.Errors, suite.Skipped} {
			t.Errorf("the counts do not match the cases: %+v", suite)
		}
		if passed := suite.Tests > failures+errors+skipped; passed != (suite.Name == "lint.markdown") {
			t.Errorf("%s: passed is %v", suite.Name, passed)
		}
	}
}

func TestSummaryNamesFilesOnlyIfThereAreAny(t *testing.T) {
	result := runner.Result{
		Status:   runner.Failed,
		Checks:   []runner.CheckResult{{Status: runner.CheckFailed}},
		Findings: []checks.Finding{{Severity: checks.Error}},
	}
	if got := report.Summary(result); got != "failed: 1 error; 1 check failed" {
		t.Errorf("got %q", got)
	}
}
