// Package audit writes one self-contained line for each decision and verdict, for
// a log collector to pick up. The lines come from redacted ledger entries.
package audit

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/event"
)

// Origin says by whom, where and under which rules something was decided.
type Origin struct {
	User    string `json:"user"`
	Host    string `json:"host"`
	Project string `json:"project"`
	// Remote is the address of origin, without any login.
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Agent  string `json:"agent"`
	Scope  string `json:"scope,omitempty"`
	// Version is gatepost's, and PolicyRevision changes with any source of policy.
	Version        string `json:"version"`
	PolicyRevision string `json:"policy_revision"`
}

// Line is one line of an audit file. Its fields are named as in the ledger, so a
// ledger's line decodes into it too.
type Line struct {
	Time  time.Time  `json:"ts"`
	Event event.Kind `json:"event"`
	RunID string     `json:"run_id"`
	Origin

	Tool     string         `json:"tool,omitempty"`
	Subject  string         `json:"subject,omitempty"`
	Decision event.Decision `json:"decision,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	Rules    []string       `json:"rules,omitempty"`
	Observed bool           `json:"observed,omitempty"`
	Action   string         `json:"action,omitempty"`
	External bool           `json:"external,omitempty"`
	Approval string         `json:"approval,omitempty"`
	By       string         `json:"by,omitempty"`
	Status   string         `json:"status,omitempty"`
	Result   string         `json:"result,omitempty"`
}

// Write appends the lines to a file. It opens the file anew each time, so that it
// can be rotated, and writes once, so that parallel writers never mix their lines.
func Write(name string, lines []Line) error {
	var content bytes.Buffer
	encoder := text.JSONEncoder(&content, "")
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	err := os.MkdirAll(filepath.Dir(name), userdir.DirMode)
	if err == nil {
		err = userdir.Append(name, content.Bytes(), userdir.FileMode)
	}
	if err != nil {
		return fmt.Errorf("write audit.file: %w", err)
	}
	return nil
}
