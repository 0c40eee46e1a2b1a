package ci

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/ci/github"
	"github.com/gatepost/gatepost/internal/verify/report"
)

// WriteReports saves the result in each machine-readable format, and returns
// the files' paths by format.
func (o *Outcome) WriteReports(dir string, opts report.Options) (map[string]string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for format, name := range map[report.Format]string{
		report.JSON: "gatepost.json", report.SARIF: "gatepost.sarif", report.JUnit: "junit.xml",
	} {
		var content bytes.Buffer
		if err := report.Write(&content, format, o.Result, opts); err != nil {
			return nil, err
		}
		paths[string(format)] = filepath.Join(dir, name)
		if err := os.WriteFile(paths[string(format)], content.Bytes(), 0o644); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// Publish writes the step's summary and outputs, among them the reports' paths.
func (s Summary) Publish(reports map[string]string) error {
	return errors.Join(github.AddSummary(s.Markdown), github.SetOutputs(reports), github.SetOutputs(map[string]string{
		"status":         string(s.Status),
		"errors":         strconv.Itoa(s.Count(checks.Error)),
		"warnings":       strconv.Itoa(s.Count(checks.Warning)),
		"needs-approval": strconv.FormatBool(s.NeedsApproval),
	}))
}

// Comment posts the summary on the job's pull request, if it has one. Each
// project and choice of checks has its own comment, as in a job matrix.
func (s Summary) Comment(ctx context.Context, job *github.Job, only []string) error {
	pull := job.Event.PullRequest
	if pull == nil {
		return nil
	}
	key := s.Prefix + "\x00" + strings.Join(only, ",")
	if err := job.API.Comment(ctx, pull.Number, key, s.Markdown(github.MaxCommentBytes)); err != nil {
		return fmt.Errorf("no comment was posted: %w; "+
			"that takes pull-requests: write, which a fork's pull request never has", err)
	}
	return nil
}
