package install

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/store"
)

const journalFile = "install.json"

// journal remembers, by path, what init did to each file. It holds differences
// and never a copy, because clients' settings hold credentials.
type journal map[string]entry

type entry struct {
	part
	// Owners are the projects that want the part. It is removed with the last.
	Owners []string `json:"owners"`
	// Written is the hash of the content that init left. Reverse turns that back
	// into the earlier content, unless init Created the file.
	Written string       `json:"written"`
	Reverse []udiff.Edit `json:"reverse,omitempty"`
	Created bool         `json:"created,omitempty"`
	// Within is the nearest folder that was there before.
	Within string `json:"within"`
	// Exclusion is the line that keeps the file out of git.
	Exclusion exclusion `json:"exclusion,omitzero"`
}

func readJournal() (journal, error) {
	name, err := store.Path(journalFile)
	if err != nil {
		return nil, err
	}
	stored, err := store.Read[journal](name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && stored == nil {
		return journal{}, nil
	}
	return stored, err
}

func (j journal) write() error {
	name, err := store.Path(journalFile)
	if err != nil {
		return err
	}
	return store.Write(name, j)
}

// restore returns the content from before init: to the byte if the file is as
// init left it, and otherwise with the part taken out and later edits kept.
func (e entry) restore(part part, current []byte) ([]byte, error) {
	switch {
	case current == nil || e.Written != checksum.Of(current):
		return part.removeFrom(current)
	case e.Created:
		return nil, nil
	}
	original, err := udiff.Apply(string(current), e.Reverse)
	return []byte(original), err
}

func (e *entry) remember(owner string, original, written []byte) {
	if !slices.Contains(e.Owners, owner) {
		e.Owners = append(e.Owners, owner)
	}
	e.Written, e.Created, e.Reverse = checksum.Of(written), original == nil, nil
	if original != nil {
		e.Reverse = udiff.Strings(string(written), string(original))
	}
	if e.Within == "" {
		e.Within, _ = fspath.Nearest(filepath.Dir(e.file.Path), ".")
	}
}
