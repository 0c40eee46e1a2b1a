package runs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Happened is the entry of an event that needs no verdict, such as the start of
// a session. [Run.EndTurn] and [Run.End] write the entries of the two stops.
func Happened(kind event.Kind) ledger.Entry { return ledger.Entry{Event: kind} }

// Handling says what the hook made of a verdict.
type Handling struct {
	// Key is the action key of the whole tool call, from approval.Action.Key.
	Key string
	// Approval is the id of the request that was opened, used or rejected.
	Approval string
	// Observed says that mode: observe let the call run whatever the verdict.
	Observed bool
	// Asked says that the client prompts the person, so the call may run.
	Asked bool
}

// Decided is the entry of an event with its final verdict. It holds neither
// file content nor prompt.
func Decided(e event.Event, verdict event.Verdict, handling Handling) ledger.Entry {
	entry := ledger.Entry{
		Event: e.Kind, Tool: e.Tool, Subject: e.Subject(),
		Decision: verdict.Decision, Reason: verdict.Reason, Result: verdict.Error,
		Observed: handling.Observed && verdict.Decision != event.Allow, Approval: handling.Approval,
	}
	for _, objection := range verdict.Objections {
		entry.Result = cmp.Or(entry.Result, objection.Message)
		if !slices.Contains(entry.Rules, objection.Rule) {
			entry.Rules = append(entry.Rules, objection.Rule)
		}
	}
	if WritesExternally(verdict) && (verdict.Decision == event.Allow || handling.Observed || handling.Asked) {
		entry.Action, entry.External = handling.Key, true
	}
	return entry
}

// WritesExternally reports whether the verdict, be it a pass or not, is about
// an external write.
func WritesExternally(verdict event.Verdict) bool {
	external := func(o event.Objection) bool { return o.Class == event.ExternalWrite }
	return slices.ContainsFunc(verdict.Objections, external) || slices.ContainsFunc(verdict.Excused, external)
}

// Ran is the entry of a tool call that ended. Key is its action key.
func Ran(e event.Event, key string, outcome event.Outcome) ledger.Entry {
	return ledger.Entry{Event: event.AfterTool, Tool: e.Tool, Subject: e.Subject(), Action: key,
		Status: string(outcome)}
}

// Checked returns the entries of a result: one for each check, one for each
// artifact and one for the whole.
func Checked(result runner.Result) []ledger.Entry {
	if len(result.Checks) == 0 && len(result.Artifacts) == 0 {
		return nil
	}
	byCheck, byFile := map[string]string{}, map[string]string{}
	for _, finding := range result.Findings {
		if finding.Severity != checks.Warning && (byCheck[finding.Check] == "" || byFile[finding.File] == "") {
			line := findingLine(finding)
			byCheck[finding.Check] = cmp.Or(byCheck[finding.Check], line)
			byFile[finding.File] = cmp.Or(byFile[finding.File], line)
		}
	}
	var entries []ledger.Entry
	// A summary keeps the last entry of each check, and two rules may use the same one.
	didNotPass := func(check runner.CheckResult) bool { return check.Status != runner.CheckPassed }
	for _, check := range result.Checks {
		if !didNotPass(check) && slices.ContainsFunc(result.Checks, func(other runner.CheckResult) bool {
			return other.Check == check.Check && other.Name == check.Name && didNotPass(other)
		}) {
			continue
		}
		entry := ledger.Entry{
			Event: ledger.Check, Check: check.Check, Subject: check.Name, Status: string(check.Status),
			Result: check.Reason, Command: check.Command, ExitCode: check.ExitCode, DurationMS: &check.DurationMS,
		}
		if check.Status == runner.CheckFailed {
			entry.Result = cmp.Or(byCheck[check.Check], check.Reason)
		}
		entries = append(entries, entry)
	}
	for _, artifact := range result.Artifacts {
		entry := ledger.Entry{Event: ledger.Artifact, Subject: artifact.Path, SHA256: artifact.Hash,
			Status: string(artifact.State)}
		if artifact.State == event.Failed {
			entry.Result = byFile[artifact.Path]
		}
		entries = append(entries, entry)
	}
	return append(entries, ledger.Entry{Event: ledger.Checked, Status: string(result.Status)})
}

func findingLine(finding checks.Finding) string {
	if finding.Quotes {
		finding.Message = finding.Check + " refuses the text there"
	}
	return fmt.Sprintf("%s:%d: %s", finding.File, max(finding.Line, 1), finding.Message)
}

// Dropped is the entry of a file that is no longer part of the run.
func Dropped(name string) ledger.Entry { return ledger.Entry{Event: ledger.Dropped, Subject: name} }

// SentBack is the entry of the agent, or the named subagent, that was not allowed to stop.
func SentBack(subagent, reason string) ledger.Entry {
	return ledger.Entry{Event: ledger.SentBack, Action: subagent, Result: reason}
}
