// Package redact prepares tool calls to be stored or sent. It masks credentials
// and leaves out the content of files, and keeps what tells a person what the
// call does.
package redact

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// Place is where a call is shown. Each place holds less than the one before.
type Place int

const (
	// Terminal is the person's own, where they read what a file would hold before
	// they approve it. A secret file's content is left out even there.
	Terminal Place = iota
	// Chat gets no file content, but does get a script that is fed to a shell or a database.
	Chat
	// Ledger gets no here-document at all.
	Ledger
)

// Omitted stands in place of content.
const Omitted = "…"

// Command returns a command line as the place may hold it.
func Command(command string, place Place) string {
	return maskCommand(withoutContent(command, place, 0))
}

// Subject says in a short text what an event does. It holds no more than the ledger may.
func Subject(e event.Event) string {
	const maxScanned, maxShown = 16 << 10, 160
	subject := e.Subject()
	if subject = subject[:min(len(subject), maxScanned)]; e.Tool == event.Shell {
		return text.Clip(Command(subject, Ledger), maxShown)
	}
	return text.Clip(strings.TrimSpace(e.Tool+" "+secret.Scrub(subject)), maxShown)
}

// maskCommand hides credentials but no code: a person must not approve a
// command that was made to look like part of a password.
func maskCommand(command string) string {
	masked := secret.Scrub(command)
	if !HidesSyntax(command, masked) {
		return masked
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return masked
	}
	cuts := []int{0, len(command)}
	for node := range syntax.Preorder(script) {
		switch node.(type) {
		case *syntax.Stmt, *syntax.CallExpr, *syntax.CmdSubst:
			start, end := int(node.Pos().Offset()), int(node.End().Offset())
			cuts = append(cuts, min(start, len(command)), min(end, len(command)))
		}
	}
	slices.Sort(cuts)
	var pieces strings.Builder
	for i, end := range cuts[1:] {
		pieces.WriteString(secret.Scrub(command[cuts[i]:end]))
	}
	return pieces.String()
}

// HiddenSyntax is the warning that goes with text for which [HidesSyntax] holds.
const HiddenSyntax = "warning: text masked as a credential holds shell syntax, " +
	"so the command may do more than is shown"

// HidesSyntax reports whether masking removed something that a shell acts on.
func HidesSyntax(command, masked string) bool {
	operators := []string{"$(", "`", ";", "|", "&", "<", ">", ")", "\n", " -"}
	return slices.ContainsFunc(operators, func(operator string) bool {
		return strings.Count(masked, operator) < strings.Count(command, operator)
	})
}
