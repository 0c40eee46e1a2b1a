package approval

import (
	"github.com/gatepost/gatepost/internal/session/redact"
)

// HiddenSyntax is the warning that goes with text for which [HidesSyntax] holds.
const HiddenSyntax = "warning: text masked as a credential holds shell syntax, " +
	"so the command may do more than is shown"

// HidesSyntax reports whether masking removed something that a shell acts on.
func HidesSyntax(command, masked string) bool { return redact.HidesSyntax(command, masked) }
