package approval

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
)

// maxContentBytes is how much of a file's new content a request keeps.
const maxContentBytes = 8 << 10

// maskArgs copies an event's arguments without credentials, and with no more
// than the start of a file's content.
func maskArgs(e event.Event) map[string]any {
	masked := make(map[string]any, len(e.Args))
	for name, value := range e.Args {
		switch whole := e.Arg(name); {
		case name == "content" && len(whole) > maxContentBytes:
			start := text.Clip(secret.Redact(whole[:min(len(whole), 4*maxContentBytes)]), maxContentBytes)
			masked[name] = fmt.Sprintf("%s\n(the start of %d bytes)", start, len(whole))
		case name == "command" && whole != "":
			masked[name] = maskCommand(whole)
		default:
			masked[name] = mask(name, value)
		}
	}
	return masked
}

// maskCommand hides credentials but no code: a person must not approve a
// command that was made to look like part of a password.
func maskCommand(command string) string {
	masked := secret.Redact(command)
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
			cuts = append(cuts, min(int(node.Pos().Offset()), len(command)), min(int(node.End().Offset()), len(command)))
		}
	}
	slices.Sort(cuts)
	var pieces strings.Builder
	for i, end := range cuts[1:] {
		pieces.WriteString(secret.Redact(command[cuts[i]:end]))
	}
	return pieces.String()
}

// HiddenSyntax is the warning that goes with text for which [HidesSyntax] holds.
const HiddenSyntax = "warning: text masked as a credential holds shell syntax, so the command may do more than is shown"

// HidesSyntax reports whether masking removed something that a shell acts on.
func HidesSyntax(command, masked string) bool {
	return slices.ContainsFunc([]string{"$(", "`", ";", "|", "&", "<", ">", "\n", " -"}, func(mark string) bool {
		return strings.Count(masked, mark) < strings.Count(command, mark)
	})
}

// mask copies a JSON value. The name of a field can tell that it is a credential.
func mask(name string, value any) any {
	switch value := value.(type) {
	case string:
		masked := secret.Redact(value)
		if label := name + "="; masked == value && strings.HasPrefix(secret.Redact(label+value), label+secret.Mask) {
			return secret.Mask
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(value))
		for field, inner := range value {
			masked[secret.Redact(field)] = mask(field, inner)
		}
		return masked
	case []any:
		masked := make([]any, len(value))
		for i, inner := range value {
			masked[i] = mask(name, inner)
		}
		return masked
	}
	return value
}
