package kept

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
)

// MaxBytes is the size limit of the store. The contents that were put or touched
// longest ago make room for new ones.
const MaxBytes = 1 << 30

// blockBytes is the least room that a content takes on disk.
const blockBytes = 4 << 10

// grow notes a new content, and trims the store once it has grown by a sixteenth
// of its limit. The tally has one byte for each block, so parallel processes need
// no lock, and a Put costs the same however many contents there are.
func (s Store) grow(bytes, limit int64) error {
	name := s.Dir + ".growth"
	tally, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, userdir.FileMode)
	if err != nil {
		return err
	}
	_, err = tally.Write(make([]byte, blocks(bytes)))
	info, unread := tally.Stat()
	if err := errors.Join(err, unread, tally.Close()); err != nil || info.Size()*blockBytes < limit/16 {
		return err
	}
	if err := s.trim(limit - limit/16 - min(limit/16, store.MaxKeptBytes)); err != nil {
		return err
	}
	return os.Truncate(name, 0)
}

// trim removes the oldest contents until the rest fit in the room.
func (s Store) trim(room int64) error {
	entries, err := os.ReadDir(s.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if room -= blocks(file.Size()) * blockBytes; room < 0 {
			err = errors.Join(err, os.RemoveAll(s.path(file.Name())))
		}
	}
	return err
}

func blocks(bytes int64) int64 { return bytes/blockBytes + 1 }
