package runs

import (
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	redacted "github.com/gatepost/gatepost/internal/session/redact"
)

const (
	maxTextBytes = 1000
	// maxScanBytes bounds the search for credentials. It lies so far past what
	// is kept that no credential is cut in two and then shown.
	maxScanBytes    = 16 << 10
	maxCommandWords = 24
)

// redact masks and shortens every field that can hold someone's text.
func redact(entry ledger.Entry) ledger.Entry {
	switch isFile := entry.Event == ledger.Artifact || entry.Event == ledger.Dropped; {
	case isFile && len(secret.Find(entry.Subject)) == 0:
		// The name must lead back to the file, so a mere suspicion does not mask it.
	case entry.Tool == event.Shell:
		entry.Subject = text.Clip(redacted.Command(head(entry.Subject), redacted.Ledger), maxTextBytes)
	default:
		entry.Subject = scrubbed(entry.Subject)
	}
	for _, field := range []*string{&entry.Tool, &entry.Reason, &entry.Check, &entry.Result, &entry.By} {
		*field = scrubbed(*field)
	}
	if len(entry.Command) > maxCommandWords {
		entry.Command = append(entry.Command[:maxCommandWords:maxCommandWords], "…")
	}
	entry.Command = secret.ScrubArgs(entry.Command)
	for i, word := range entry.Command {
		entry.Command[i] = text.Clip(word, maxTextBytes)
	}
	return entry
}

// scrubbed masks credentials, and shortens the text to what a ledger keeps.
func scrubbed(s string) string {
	if s == "" {
		return ""
	}
	return text.Clip(secret.Scrub(head(s)), maxTextBytes)
}

func head(s string) string { return s[:min(len(s), maxScanBytes)] }
