package ci

import (
	"context"
	"strconv"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/gate/policytest"
	"github.com/gatepost/gatepost/internal/policy"
)

// The check names under which faults of the settings are reported.
const (
	settingsCheck = "settings"
	testCheck     = "policy.test"
)

// testsTimeout bounds all policy tests together.
const testsTimeout = 10 * time.Minute

// validate proves that the proposed settings will work once they are the base's.
func validate(ctx context.Context, root string, proposed *settings) step {
	if proposed.err != nil {
		return step{check: settingsCheck, findings: []checks.Finding{settingsFault(proposed.err)}}
	}
	return testPolicies(ctx, root, proposed.config)
}

var located = lazy.Regexp(`(?s)^([^:\n]+):(\d+): (.*)`)

// settingsFault makes a finding of an error, which usually starts with file:line.
func settingsFault(err error) checks.Finding {
	finding := checks.Finding{Severity: checks.Error, File: project.ConfigFile, Message: err.Error()}
	if parts := located.Get().FindStringSubmatch(finding.Message); parts != nil {
		finding.File, finding.Message = parts[1], parts[3]
		finding.Line, _ = strconv.Atoi(parts[2])
	}
	return finding
}

// testPolicies compiles the gate's and the checks' policies, and runs their tests.
func testPolicies(ctx context.Context, root string, cfg *config.Config) step {
	ctx, cancel := context.WithTimeout(ctx, testsTimeout)
	defer cancel()
	result := step{check: testCheck}
	for _, suite := range policytest.Suites(root, cfg) {
		report, err := policytest.Run(ctx, policytest.Options{Root: root, Suites: []policytest.Suite{suite}})
		if ctx.Err() != nil {
			result.err = policy.Unfinished(ctx)
			break
		} else if err != nil {
			result.findings = append(result.findings, settingsFault(err))
			continue
		}
		result.passed = result.passed || report.Count(policytest.Passed) > 0
		for _, test := range report.Tests {
			if test.Outcome == policytest.Failed {
				result.findings = append(result.findings, checks.Finding{
					Severity: checks.Error, File: test.File, Line: test.Line,
					Message: test.Name + " fails: " + test.Message, Help: "correct the policy or the test",
				})
			}
		}
	}
	return result
}
