// Package kept stores earlier content of files once, by hash, for all runs.
package kept

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

// Store is a private folder of contents. Any number of processes may use it.
type Store struct{ Dir string }

// Open returns the store in the state folder. It creates nothing.
func Open() (Store, error) {
	dir, err := store.Path("kept")
	return Store{Dir: dir}, err
}

// Put keeps the content and returns its hash. Content that is already there
// only has its age reset.
func (s Store) Put(content []byte) (string, error) {
	hash := checksum.Of(content)
	if info, err := os.Stat(s.path(hash)); err == nil && info.Size() == int64(len(content)) && s.Touch(hash) {
		return hash, nil
	}
	if err := userdir.WriteFile(s.path(hash), content); err != nil {
		return hash, err
	}
	return hash, s.grow(int64(len(content)), MaxBytes)
}

// Touch resets the age of a content, and reports whether it is there.
func (s Store) Touch(hash string) bool {
	now := time.Now()
	return os.Chtimes(s.path(hash), now, now) == nil
}

// Get returns the content with the hash, and never any other.
func (s Store) Get(hash string) ([]byte, error) {
	content, err := os.ReadFile(s.path(hash))
	if err == nil && checksum.Of(content) != hash {
		_ = os.Remove(s.path(hash)) // So that the next Put writes it again.
		return nil, fmt.Errorf("the kept copy %.12s is damaged", hash)
	}
	return content, err
}

// Expire removes what has not been put or touched since the cutoff.
func (s Store) Expire(cutoff time.Time) error {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if info, unread := entry.Info(); unread == nil && info.ModTime().Before(cutoff) {
			err = errors.Join(err, os.RemoveAll(s.path(entry.Name())))
		}
	}
	return err
}

func (s Store) path(hash string) string { return filepath.Join(s.Dir, filepath.Base(hash)) }
