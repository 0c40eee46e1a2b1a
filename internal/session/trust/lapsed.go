package trust

import (
	"slices"

	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// keepReceivers gives a project whose trust has lapsed the chat, the webhook and
// the owners that the person last accepted, so that it does not fall silent.
func keepReceivers(root string, effective *config.Config, heldBack []string) {
	if !slices.Contains(heldBack, "notify") && !slices.Contains(heldBack, "approval_owner.telegram") {
		return
	}
	stored, err := readRecord(root)
	if err != nil || stored.Revoked {
		return
	}
	accepted, err := config.Parse(project.ConfigFile, []byte(stored.Files[project.ConfigFile].Content), effective.Catalog)
	if err == nil {
		effective.Notify, effective.ApprovalOwner.Telegram = accepted.Notify.WithLapsedTrust(), accepted.ApprovalOwner.Telegram
	}
}
