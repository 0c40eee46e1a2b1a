// Package patch reads the apply_patch format, in which Codex and other clients
// describe changes to several files, as the file events that it amounts to.
package patch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/event"
)

const (
	addFile    = "*** Add File:"
	updateFile = "*** Update File:"
	deleteFile = "*** Delete File:"
	moveTo     = "*** Move to:"
)

// change is what a patch does to one file.
type change struct {
	tool, path string
	added      strings.Builder
}

// Parse returns one event for each file that the patch touches, with only Tool
// and Args set. An added file is a write, an updated file an edit whose content
// is the added lines, and a moved file a delete followed by a write. A patch
// that names no file is an error.
//
// Parse accepts more than any client does, so that no file a client would
// change is missed: markers may be indented and the envelope may be absent.
func Parse(text string) ([]event.Event, error) {
	var changes []*change
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		line = strings.TrimRight(line, "\r\n")
		if added, ok := strings.CutPrefix(line, "+"); ok && len(changes) > 0 {
			changes[len(changes)-1].added.WriteString(added + "\n")
			continue
		}
		marker, path := header(line)
		switch {
		case marker == "":
			continue
		case path == "":
			return nil, fmt.Errorf("patch line %d: %q names no file", number, marker)
		case marker == moveTo && len(changes) == 0:
			return nil, fmt.Errorf("patch line %d: %q follows no updated file", number, marker)
		case marker == moveTo:
			changes[len(changes)-1].tool = event.Delete
		}
		changes = append(changes, &change{tool: toolOf(marker), path: path})
	}
	if len(changes) == 0 {
		return nil, errors.New("the patch names no file")
	}
	events := make([]event.Event, len(changes))
	for i, c := range changes {
		events[i] = event.Event{Tool: c.tool, Args: map[string]any{"path": c.path}}
		if c.tool != event.Delete {
			events[i].Args["content"] = c.added.String()
		}
	}
	return events, nil
}

// header splits a line that names a file. The marker is "" for any other line.
func header(line string) (marker, path string) {
	line = strings.TrimSpace(line)
	for _, marker := range [...]string{addFile, updateFile, deleteFile, moveTo} {
		if path, ok := strings.CutPrefix(line, marker); ok {
			return marker, strings.TrimSpace(path)
		}
	}
	return "", ""
}

func toolOf(marker string) string {
	switch marker {
	case updateFile:
		return event.Edit
	case deleteFile:
		return event.Delete
	default:
		return event.Write
	}
}
