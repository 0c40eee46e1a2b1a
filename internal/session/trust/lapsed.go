package trust

import (
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// lastAccepted returns gatepost.yaml as the person last accepted it, if they ever did.
func lastAccepted(root string, catalog []*checks.Check) (*config.Config, bool) {
	stored, found := findRecord(root, func(r record) bool { return r.Reviewed })
	if !found {
		return nil, false
	}
	accepted, err := config.Parse(project.ConfigFile, []byte(stored.Files[project.ConfigFile].Content), catalog)
	return accepted, err == nil
}

// keepReceivers gives a project whose trust has lapsed the chat, the webhook and the owners
// that the person last accepted, so that it does not fall silent. It reports whether it has lapsed.
func keepReceivers(root string, effective *config.Config, heldBack []string) bool {
	if len(heldBack) == 0 {
		return false
	}
	accepted, lapsed := lastAccepted(root, effective.Catalog)
	if lapsed && slices.Contains(heldBack, "notify") {
		effective.Notify = accepted.Notify
	}
	if lapsed && slices.Contains(heldBack, "approval_owner.telegram") {
		effective.ApprovalOwner.Telegram = accepted.ApprovalOwner.Telegram
	}
	return lapsed
}

// Receivers is for a project whose settings cannot be loaded, so that its failure can be
// announced. It returns only notify and approval_owner, from the project as the person last
// accepted it and from those of the other files that can be read.
func Receivers(root string, catalog []*checks.Check) *config.Config {
	personal, err := config.LoadPersonal(catalog)
	if err != nil {
		personal = new(config.Config)
	}
	own, found := lastAccepted(root, catalog)
	if !found {
		own = &config.Config{Catalog: catalog}
	}
	merged := config.Merge(personal, own)
	if managed, err := config.WithManaged(merged); err == nil {
		merged = managed
	}
	return &config.Config{Notify: merged.Notify.WithWarning(brokenWarning), ApprovalOwner: merged.ApprovalOwner}
}

// The warnings that open each message of such a project.
const (
	lapsedWarning = "The project's settings have changed since they were trusted, so some wait for gatepost trust."
	brokenWarning = "The settings cannot be read, so every call is stopped; gatepost doctor says why."
)
