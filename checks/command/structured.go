package command

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// document is gatepost's own JSON, or a SARIF log.
type document struct {
	Status   any             `json:"status"`
	Reason   string          `json:"reason"`
	Findings []pluginFinding `json:"findings"`
	Runs     []sarifRun      `json:"runs"`
}

// pluginFinding leaves loose the fields whose names other tools use for other things.
type pluginFinding struct {
	checks.Finding
	Key any             `json:"key"`
	New any             `json:"new"`
	Fix json.RawMessage `json:"fix"`
}

type sarifRun struct {
	Tool struct {
		Driver struct{ Rules []sarifRule }
	}
	Invocations []struct{ ExecutionSuccessful *bool }
	Results     []sarifResult
}

type sarifRule struct {
	ID                   string
	HelpURI              string
	ShortDescription     struct{ Text string }
	DefaultConfiguration struct{ Level string }
}

type sarifResult struct {
	RuleID       string
	RuleIndex    *int
	Kind, Level  string
	Message      struct{ Text string }
	Suppressions []struct{ Status string }
	Locations    []struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, StartColumn int }
		}
	}
}

// readStructured reports the findings of an output that is one JSON document
// in a known form. One that only sets out to be is an error, or a plugin that
// dies half-way would pass.
func (r *reader) readStructured(stdout []byte) (bool, error) {
	if !bytes.HasPrefix(stdout, []byte("{")) {
		return false, nil
	}
	var keys struct{ Findings, Runs, Version json.RawMessage }
	if err := json.Unmarshal(stdout, &keys); err != nil {
		head := string(stdout[:min(len(stdout), 200)])
		if strings.Contains(head, `"findings"`) || strings.Contains(head, `"runs"`) ||
			strings.Contains(head, "sarif-") {
			return false, fmt.Errorf("its output is not valid JSON: %w", err)
		}
		return false, nil
	}
	if keys.Findings == nil && (keys.Runs == nil || !bytes.HasPrefix(keys.Version, []byte(`"2.`))) {
		return false, nil
	}
	var doc document
	if err := json.Unmarshal(stdout, &doc); err != nil {
		return false, fmt.Errorf("its JSON output is not in the expected form: %w", err)
	}
	for _, written := range doc.Findings {
		finding := written.Finding
		finding.Severity, _ = severityOf(string(finding.Severity))
		finding.Key, _ = written.Key.(string)
		finding.Fix = r.readFix(written.Fix, finding.File)
		r.place(finding)
	}
	for _, run := range doc.Runs {
		if err := r.readRun(run); err != nil {
			return true, err
		}
	}
	return true, r.readStatus(doc)
}

// readFix returns nothing for a fix that is not in gatepost's form. The program
// reads its files itself, so it may leave out the hashes.
func (r *reader) readFix(written json.RawMessage, file string) *checks.Fix {
	var fix checks.Fix
	if json.Unmarshal(written, &fix) != nil || len(fix.Edits) == 0 {
		return nil
	}
	for i, edit := range fix.Edits {
		name, found := r.files.find(cmp.Or(edit.File, file))
		if !found {
			return nil
		}
		fix.Edits[i] = r.pass.Edit(name, edit.Start, edit.End, edit.Text)
		fix.Edits[i].Hash = cmp.Or(edit.Hash, fix.Edits[i].Hash)
	}
	return &fix
}

func (r *reader) readStatus(doc document) error {
	reason := cmp.Or(doc.Reason, "it gave no reason")
	switch doc.Status {
	case "errored":
		return errors.New(reason)
	case "skipped":
		r.pass.Skip(reason)
	case "incomplete":
		r.pass.Incomplete(reason)
	case "failed":
		if r.reported[checks.Error] == 0 {
			r.report(checks.Finding{Severity: checks.Error, Message: r.options.label() + " failed: " + reason})
		}
	}
	return nil
}

func (r *reader) readRun(run sarifRun) error {
	rules := run.Tool.Driver.Rules
	byID := map[string]sarifRule{}
	for _, rule := range rules {
		byID[rule.ID] = rule
	}
	for _, result := range run.Results {
		suppressed := slices.ContainsFunc(result.Suppressions, func(s struct{ Status string }) bool {
			return s.Status == "" || s.Status == "accepted"
		})
		if suppressed || result.Kind != "" && result.Kind != "fail" {
			continue
		}
		rule := byID[result.RuleID]
		if i := result.RuleIndex; i != nil && *i >= 0 && *i < len(rules) && rule.ID == "" {
			rule = rules[*i]
		}
		finding := checks.Finding{
			Rule:    cmp.Or(result.RuleID, rule.ID),
			Message: cmp.Or(result.Message.Text, rule.ShortDescription.Text),
		}
		finding.Severity, _ = severityOf(cmp.Or(result.Level, rule.DefaultConfiguration.Level, "warning"))
		if rule.HelpURI != "" {
			finding.Help = "see " + rule.HelpURI
		}
		if len(result.Locations) > 0 {
			at := result.Locations[0].PhysicalLocation
			finding.File = pathOf(at.ArtifactLocation.URI)
			finding.Line, finding.Column = at.Region.StartLine, at.Region.StartColumn
		}
		r.place(finding)
	}
	for _, invocation := range run.Invocations {
		// Some tools call every run with errors unsuccessful.
		if ok := invocation.ExecutionSuccessful; ok != nil && !*ok && r.reported[checks.Error] == 0 {
			return errors.New("its SARIF output says that it did not run to the end")
		}
	}
	return nil
}

func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "" && parsed.Scheme != "file" {
		return uri
	}
	if rest := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(rest) != "" {
		return rest
	}
	return parsed.Path
}

// place reports a finding. A file that is not the project's stays in the message.
func (r *reader) place(finding checks.Finding) {
	written, found := finding.File, false
	finding.Message = cmp.Or(finding.Message, r.options.label()+" reported a fault without a message")
	finding.Line, finding.Column = max(finding.Line, 0), max(finding.Column, 0)
	if finding.File, found = r.files.find(written); !found {
		if finding.Line > 0 && written != "" {
			written = fmt.Sprintf("%s:%d", written, finding.Line)
		}
		if written != "" {
			finding.Message = written + ": " + finding.Message
		}
		finding.Line, finding.Column = 0, 0
	}
	r.report(finding)
}
