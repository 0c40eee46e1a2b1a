// Package store reads and writes the versioned JSON files of the state folder,
// and locks them between processes. Files are private to the user, and a
// reader never sees half of one.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/userdir"
)

// Version is the format of everything that this release stores.
const Version = 1

// ErrNewer marks data that a later release wrote. It is left as it is.
var ErrNewer = errors.New("was written by a newer gatepost; upgrade gatepost")

// CheckVersion refuses a version that this release does not know.
func CheckVersion(name string, version int) error {
	if version > Version {
		return fmt.Errorf("%s (format %d, where this release reads %d) %w", name, version, Version, ErrNewer)
	}
	return nil
}

// Path returns the path of a file or folder within the state folder.
func Path(elements ...string) (string, error) {
	dir, err := userdir.State()
	return filepath.Join(dir, filepath.Join(elements...)), err
}

type envelope[T any] struct {
	Version int `json:"v"`
	Data    T   `json:"data"`
}

// Read returns the value that [Write] stored under name.
func Read[T any](name string) (T, error) {
	var file envelope[T]
	content, err := os.ReadFile(name)
	if err != nil {
		return file.Data, err
	}
	// A field of another type does not stop the version from being decoded.
	err = json.Unmarshal(content, &file)
	if err := CheckVersion(name, file.Version); err != nil {
		return *new(T), err
	}
	if err != nil {
		return *new(T), fmt.Errorf("read %s: %w", name, err)
	}
	return file.Data, nil
}

// Write replaces the file with the value, creating its folder if need be.
func Write[T any](name string, value T) error {
	content, err := json.Marshal(envelope[T]{Version, value})
	if err != nil {
		return err
	}
	return userdir.WriteFile(name, append(content, '\n'))
}

// ReadAll visits each value that [Write] stored in dir under a name that ends in
// .json. It goes on past a file that it cannot read. Neither a missing folder nor
// a file that is removed meanwhile is an error.
func ReadAll[T any](dir string, visit func(name string, value T)) error {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		name := filepath.Join(dir, file.Name())
		if filepath.Ext(name) != ".json" {
			continue
		}
		if value, unread := Read[T](name); unread == nil {
			visit(name, value)
		} else if !errors.Is(unread, fs.ErrNotExist) {
			err = errors.Join(err, unread)
		}
	}
	return err
}
