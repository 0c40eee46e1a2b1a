package report

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/base/version"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// object is a JSON object. Its keys are printed in order.
type object = map[string]any

// sarifOf returns a SARIF 2.1.0 log with one run.
func sarifOf(result runner.Result, opts Options) object {
	rules, results, indexes := []object{}, []object{}, map[string]int{}
	fixes := sarifFixes{opts: opts, files: map[string]sourceFile{}}
	for _, finding := range result.Findings {
		id := text.Line(ruleID(finding))
		if _, known := indexes[id]; !known {
			indexes[id] = len(rules)
			rules = append(rules, object{"id": id, "shortDescription": object{"text": id}})
		}
		entry := object{
			"ruleId":    id,
			"ruleIndex": indexes[id],
			"level":     finding.Severity,
			"message":   sarifMessage(advice(finding)),
			"locations": []object{{"physicalLocation": sarifLocation(finding, opts)}},
		}
		if finding.Fix != nil {
			entry["fixes"] = []object{fixes.of(finding.Fix)}
		}
		results = append(results, entry)
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "gatepost", "version": version.Version, "rules": rules}},
			"invocations": []object{sarifInvocation(result)},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
			"properties":  object{"status": result.Status, "silenced": result.Silenced},
		}},
	}
}

// sarifMessage keeps brackets from being read as a link, and braces as a placeholder.
func sarifMessage(s string) object {
	if s = text.Terminal(s); strings.Contains(s, "](") {
		s = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(s)
	}
	return object{"text": strings.NewReplacer("{", "{{", "}", "}}").Replace(s)}
}

// sarifLocation puts a finding about no file on the configuration, because
// code scanning refuses a result without a place.
func sarifLocation(finding checks.Finding, opts Options) object {
	region := object{"startLine": max(finding.Line, 1)}
	if finding.Line > 0 && finding.Column > 0 {
		region["startColumn"] = finding.Column
	}
	return object{"artifactLocation": sarifArtifact(cmp.Or(finding.File, project.ConfigFile), opts), "region": region}
}

func sarifArtifact(name string, opts Options) object {
	uri := url.URL{Path: opts.inRepository(name)}
	return object{"uri": uri.String(), "uriBaseId": "%SRCROOT%"}
}

func sarifInvocation(result runner.Result) object {
	notifications, successful := []object{}, result.Status != runner.Errored
	for _, check := range result.Checks {
		level := "warning"
		if check.Status == runner.CheckErrored {
			level, successful = "error", false
		}
		if check.Reason != "" {
			notifications = append(notifications, object{"level": level, "message": sarifMessage(explanation(check))})
		}
	}
	return object{"executionSuccessful": successful, "toolExecutionNotifications": notifications}
}
