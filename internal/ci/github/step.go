package github

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/userdir"
)

// MaxSummaryBytes is the most that a step may write to its summary. Beyond it
// GitHub shows none of it.
const MaxSummaryBytes = 1 << 20

// AddSummary appends to the step's summary what render returns, given the room
// that is left.
func AddSummary(render func(maxBytes int) string) error {
	file, room := os.Getenv("GITHUB_STEP_SUMMARY"), MaxSummaryBytes
	if info, err := os.Stat(file); err == nil {
		room -= int(info.Size())
	}
	return appendTo(file, render(room))
}

// SetOutputs sets outputs of the step. A value may hold any text.
func SetOutputs(outputs map[string]string) error {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if value, end := outputs[name], rand.Text(); strings.ContainsAny(value, "\r\n") {
			fmt.Fprintf(&lines, "%s<<%s\n%s\n%[2]s\n", name, end, value)
		} else {
			fmt.Fprintf(&lines, "%s=%s\n", name, value)
		}
	}
	return appendTo(os.Getenv("GITHUB_OUTPUT"), lines.String())
}

func appendTo(name, content string) error {
	if name == "" {
		return nil
	}
	return userdir.Append(name, []byte(content), 0o644)
}
