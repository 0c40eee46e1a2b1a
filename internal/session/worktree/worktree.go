// Package worktree tells which files an agent changed during a run, and what
// they held before, so that faults older than the run are not blamed on it.
//
// No client lists the files that a shell command touched. A [Tracker] finds
// them by comparing surveys of the uncommitted files, and leaves out what the
// person saved between calls and what git brought from a commit.
package worktree

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/checks"
)

// Tracker follows one run's changes to one project. Names are relative to the
// project, with forward slashes.
type Tracker struct {
	// Root is the project.
	Root string
	// Dir is a private folder that lives as long as the run.
	Dir string
	// Covers reports whether any check cares about a file. No other file is
	// read or copied.
	Covers func(name string) bool
	// Changed reports whether the run is already known to have changed a file.
	Changed func(name string) bool
}

func (t *Tracker) abs(name string) string { return filepath.Join(t.Root, filepath.FromSlash(name)) }

// read returns a file's content, and false if there is no such regular file. Of
// a file too large for any check, it returns nothing.
func (t *Tracker) read(name string) ([]byte, bool, error) {
	info, err := os.Stat(t.abs(name))
	if err != nil || !info.Mode().IsRegular() {
		return nil, false, nil //nolint:nilerr // What cannot be found is absent.
	}
	if info.Size() > checks.MaxFileBytes {
		return nil, true, nil
	}
	content, err := os.ReadFile(t.abs(name))
	return content, true, err
}

func (t *Tracker) exists(name string) bool {
	info, err := os.Stat(t.abs(name))
	return err == nil && info.Mode().IsRegular()
}

// digest names a stored copy after a file's name and, optionally, its content.
func digest(name string, content []byte) string {
	hash := sha256.New()
	hash.Write([]byte(name + "\x00"))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
