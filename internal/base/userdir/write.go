package userdir

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile replaces a private file in one step, creating its folder if needed.
// A reader sees the old content or the new, even if the process is killed.
func WriteFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), DirMode); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".tmp-*")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
