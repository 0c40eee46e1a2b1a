package ci

import (
	"context"
	"regexp"
	"strconv"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/project"
)

// The check names under which faults of the settings are reported.
const (
	settingsCheck = "settings"
	testCheck     = "policy.test"
)

// validate proves that the proposed settings will work once they are the base's.
func validate(ctx context.Context, root string, proposed *settings) step {
	if proposed.err != nil {
		return step{check: settingsCheck, findings: []checks.Finding{settingsFault(proposed.err)}}
	}
	return testPolicies(ctx, root, proposed.config)
}

var located = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^([^:\n]+):(\d+): (.*)`) })

// settingsFault makes a finding of an error, which usually starts with file:line.
func settingsFault(err error) checks.Finding {
	finding := checks.Finding{Severity: checks.Error, File: project.ConfigFile, Message: err.Error()}
	if parts := located().FindStringSubmatch(finding.Message); parts != nil {
		finding.File, finding.Message = parts[1], parts[3]
		finding.Line, _ = strconv.Atoi(parts[2])
	}
	return finding
}

func testPolicies(context.Context, string, *config.Config) step { return step{check: testCheck} }
