package terraformplan

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/proc"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
)

const maxExplanationBytes = 1000

// diagnostic is an error or warning in Terraform's machine-readable output.
type diagnostic struct {
	Severity, Summary, Detail string
	// Address is set on what a provider said about a resource.
	Address string
	Range   struct {
		Filename string
		Start    struct{ Line, Column int }
	}
	Snippet struct{ Context string }
}

var cannotSave = lazy.Regexp(`Saving a generated plan is currently not supported|Saved plans are not supported`)

// explain accounts for a failed step. Faults of the configuration become
// findings. Anything else, such as missing credentials, is returned as an error.
func (p *program) explain(ctx context.Context, step string, failure proc.Result) error {
	if output := slices.Concat(failure.Stdout, failure.Stderr); cannotSave.Get().Match(output) {
		return fmt.Errorf("the backend of %s plans remotely and cannot save a plan; "+
			"download the run's JSON plan and name it in the check's plan option, "+
			"or set the workspace's execution mode to local", p.dir)
	}
	var validation struct{ Diagnostics []diagnostic }
	if result, err := p.run(ctx, "validate", "-json"); err == nil {
		_ = json.Unmarshal(result.Stdout, &validation) // Without it, the failure speaks for itself.
	}
	if step == "init" { // What is not installed, or not in the version required, is no fault of the files.
		validation.Diagnostics = slices.DeleteFunc(validation.Diagnostics, func(d diagnostic) bool {
			return strings.Contains(d.Detail, ` init"`) || strings.Contains(d.Detail, " init`") ||
				d.Snippet.Context == "terraform"
		})
	}
	if p.report(validation.Diagnostics) {
		return nil
	}
	logged := loggedErrors(failure.Stdout)
	if !slices.ContainsFunc(logged, diagnostic.blamesSurroundings) && p.report(logged) {
		return nil
	}
	cause := string(failure.Stderr)
	if len(logged) > 0 {
		cause = logged[0].Summary + ". " + logged[0].Detail
	} else if _, rest, found := strings.Cut(cause, "Error: "); found {
		cause = rest
	}
	return fmt.Errorf("%s %s failed in %s with status %d: %s",
		filepath.Base(p.binary), step, p.dir, failure.ExitCode, condense(cause))
}

// report turns the errors that lie in the project's files into findings.
func (p *program) report(diagnostics []diagnostic) (reported bool) {
	for _, d := range diagnostics {
		file := path.Join(p.dir, filepath.ToSlash(d.Range.Filename))
		if d.Severity != "error" || d.Range.Filename == "" || !filepath.IsLocal(file) || !exists(p.pass.Abs(file)) {
			continue
		}
		reported = true
		p.pass.Report(checks.Finding{
			File: file, Line: d.Range.Start.Line, Column: d.Range.Start.Column,
			Rule: "configuration", Message: condense(d.Summary), Help: condense(d.Detail),
		})
	}
	return reported
}

// blamesSurroundings reports whether an error of plan may come from the machine,
// the credentials or the remote side, although it points into a file.
func (d diagnostic) blamesSurroundings() bool {
	block, _, _ := strings.Cut(d.Snippet.Context, " ")
	return d.Address != "" || d.Summary == "No value for required variable" ||
		block == "provider" || block == "terraform" || block == "data"
}

func loggedErrors(log []byte) []diagnostic {
	var found []diagnostic
	for line := range bytes.Lines(log) {
		var entry struct{ Diagnostic diagnostic }
		if json.Unmarshal(line, &entry) == nil && entry.Diagnostic.Severity == "error" {
			found = append(found, entry.Diagnostic)
		}
	}
	return found
}

func condense(message string) string {
	return text.Clip(secret.Redact(strings.Join(strings.Fields(message), " ")), maxExplanationBytes)
}
