package runs

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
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
		entry.Subject = short(withoutHeredocs(entry.Subject))
	default:
		entry.Subject = short(entry.Subject)
	}
	for _, field := range []*string{&entry.Tool, &entry.Reason, &entry.Check, &entry.Result, &entry.By} {
		*field = short(*field)
	}
	if len(entry.Command) > maxCommandWords {
		entry.Command = append(entry.Command[:maxCommandWords:maxCommandWords], "…")
	}
	entry.Command = secret.RedactArgs(entry.Command)
	for i, word := range entry.Command {
		entry.Command[i] = text.Clip(word, maxTextBytes)
	}
	return entry
}

func short(s string) string {
	if s == "" {
		return ""
	}
	return text.Clip(secret.Redact(s[:min(len(s), maxScanBytes)]), maxTextBytes)
}

// withoutHeredocs leaves out the bodies of here-documents: they are file contents.
func withoutHeredocs(command string) string {
	start := strings.Index(command, "<<")
	if start < 0 {
		return command
	}
	firstLine, _, multiline := strings.Cut(command[start:], "\n")
	if !multiline {
		return command
	}
	cut := command[:start] + firstLine + "\n…"
	if len(command) > maxScanBytes {
		return cut
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return cut
	}
	var kept strings.Builder
	at := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil {
			if from := int(redirect.Hdoc.Pos().Offset()); from >= at {
				kept.WriteString(command[at:from] + "…")
				at = int(redirect.Hdoc.End().Offset())
			}
		}
		return true
	})
	if at == 0 { // The here-document is inside a quoted script.
		return cut
	}
	return kept.String() + command[min(at, len(command)):]
}
