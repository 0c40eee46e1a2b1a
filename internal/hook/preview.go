package hook

import (
	"context"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/session/verdict"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// preview tells the person who is asked what an external write would let out. The
// checks' result comes first. It quotes no finding, as one may quote a file.
func preview(ctx context.Context, work *verdict.Run, line line, outgoing []verdict.Outgoing) (shown []string) {
	for _, content := range outgoing {
		report, err := content.Check(ctx)
		shown = append(shown, checksResult(report, err))
	}
	add := func(files []string, err error) {
		shown = append(shown, files...)
		if err != nil {
			shown = append(shown, "gatepost could not list the files: "+safe(err.Error()))
		}
	}
	for _, push := range line.pushes {
		add(work.DescribePush(ctx, push))
	}
	if len(line.pushes) == 0 || line.otherWrites {
		add(work.DescribePresent(ctx, line.dir))
	}
	if line.unforeseeable {
		shown = append(shown, "The command may change files before it publishes, so more may go out than is shown.")
	}
	return shown
}

func checksResult(report verdict.Report, err error) string {
	switch {
	case err != nil:
		return "NOT VERIFIED: the checks could not run: " + safe(err.Error())
	case report.Status == runner.Failed:
		var places []string
		for _, finding := range report.Findings {
			if finding.Severity == checks.Error && len(places) < 3 {
				places = append(places, fmt.Sprintf("%s at %s:%d", finding.Check, finding.File, max(finding.Line, 1)))
			}
		}
		return "THE CHECKS FAILED: " + strings.Join(places, ", ")
	case !report.Passed():
		return "NOT VERIFIED: a check did not run to its end, or a change to the checks waits for approval"
	case report.Status == runner.Skipped:
		return "Checks: none covers these files"
	}
	return "Checks: verified"
}
