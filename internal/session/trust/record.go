package trust

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/base/store"
)

// record is what is stored about one project.
type record struct {
	Root string `json:"root"`
	// Fingerprint sums up the files of settings. It is written before them, so that a
	// hook can read it without decoding the rest.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Reviewed says that the person saw and accepted the project. It is false
	// when only a file that gatepost wrote is on record.
	Reviewed bool               `json:"reviewed"`
	Files    map[string]subject `json:"files"`
	// Revoked keeps the project from taking trust over from another worktree.
	Revoked bool `json:"revoked,omitempty"`
}

// findRecord returns the project's record if it fits, or else one that does from
// another worktree of the same repository.
func findRecord(root string, fits func(record) bool) (record, bool) {
	own, err := readRecord(root)
	if err != nil || own.Revoked {
		return own, false
	}
	if !own.empty() && fits(own) {
		return own, true
	}
	for _, other := range otherWorktrees(root) {
		if stored, err := readRecord(other); err == nil && !stored.empty() && fits(stored) {
			stored.Root = root
			return stored, true
		}
	}
	return own, false
}

// findConfig returns the record that has this content for gatepost.yaml.
func findConfig(root string, content []byte) (record, bool) {
	hash := newSubject(content, false).Hash
	return findRecord(root, func(r record) bool { return r.Files[project.ConfigFile].Hash == hash })
}

func (r record) empty() bool { return len(r.Files) == 0 && !r.Reviewed }

// RecordEdit is for gatepost's own writes to gatepost.yaml. It carries trust
// over to the new content if the old content had it, or if there was no file
// and before is nil. It never trusts any other file. It reports whether the
// new content is now trusted.
func RecordEdit(root string, before, after []byte) (bool, error) {
	stored, err := readRecord(root)
	if err != nil {
		return false, err
	}
	if before != nil {
		var found bool
		if stored, found = findConfig(root, before); !found {
			return false, nil
		}
	}
	stored.Revoked = false
	stored.Files[project.ConfigFile] = newSubject(after, false)
	return true, stored.write()
}

// Revoke forgets that the project was trusted.
func Revoke(root string) error {
	if len(otherWorktrees(root)) > 0 {
		return record{Root: root, Files: map[string]subject{}, Revoked: true}.write()
	}
	file, err := recordPath(root)
	if err != nil {
		return err
	}
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (r record) compare(current map[string]subject) []Change {
	all := maps.Clone(r.Files)
	maps.Copy(all, current)
	var changes []Change
	for name, file := range all {
		if before, after := r.Files[name], current[name]; before.Hash != after.Hash {
			changes = append(changes, Change{Name: name, Before: before.Content, After: after.Content, Site: file.Site})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return changes
}

func recordPath(root string) (string, error) {
	return store.Path("trust", checksum.Of(root)+".json")
}

// readRecord returns an empty record for a project that was never trusted, or
// whose record is damaged. It refuses one that a later release wrote.
func readRecord(root string) (record, error) {
	empty := record{Root: root, Files: map[string]subject{}}
	file, err := recordPath(root)
	if err != nil {
		return empty, err
	}
	stored, err := store.Read[record](file)
	if errors.Is(err, store.ErrNewer) {
		return empty, err
	}
	if err != nil || stored.Files == nil {
		return empty, nil //nolint:nilerr // Accepting the project again replaces it.
	}
	return stored, nil
}

func (r record) write() error {
	file, err := recordPath(r.Root)
	if err != nil {
		return err
	}
	r.Fingerprint = fingerprint(hashLines(r.Files))
	return store.Write(file, r)
}
