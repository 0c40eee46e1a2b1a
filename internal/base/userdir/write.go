package userdir

import (
	"errors"
	"io/fs"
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

// Replace is [WriteFile] for a file that belongs to the person or the project. An
// existing file keeps its permissions; a new one and its folders get the given ones.
func Replace(name string, content []byte, mode, dirMode fs.FileMode) error {
	if info, err := os.Stat(name); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(name), dirMode); err != nil {
		return err
	}
	if err := WriteFile(name, content); err != nil {
		return err
	}
	return os.Chmod(name, mode)
}

// Append adds to a file with one write, so that parallel writers never mix their
// content. A new file gets the mode.
func Append(name string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
