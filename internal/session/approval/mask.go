package approval

import (
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/redact"
)

// maskArgs copies an event's arguments as the person may see them on a terminal.
func maskArgs(e event.Event) map[string]any { return redact.Args(e.Args, redact.Terminal) }

// HiddenSyntax is the warning that goes with text for which [HidesSyntax] holds.
const HiddenSyntax = "warning: text masked as a credential holds shell syntax, " +
	"so the command may do more than is shown"

// HidesSyntax reports whether masking removed something that a shell acts on.
func HidesSyntax(command, masked string) bool { return redact.HidesSyntax(command, masked) }
