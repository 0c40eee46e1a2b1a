// Package fspath answers the small questions about paths that package filepath leaves open.
package fspath

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Slashed turns backslashes into slashes. Unlike [filepath.ToSlash] it does so on
// every system, since a path may have been written on another.
func Slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// Relative returns the slash-separated name of path within dir, which is "." for
// dir itself. For a path outside dir it returns "" and false. It follows no links.
func Relative(dir, path string) (name string, inside bool) {
	name, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(name) {
		return "", false
	}
	return filepath.ToSlash(name), true
}

// Display returns the name of path within dir, or path itself if it lies outside.
func Display(dir, path string) string {
	if name, inside := Relative(dir, path); inside {
		return name
	}
	return path
}

// Exists reports whether anything has the name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Upward yields dir and each folder above it, the root last.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// Nearest returns the first folder, from dir upward, that has an entry with the name.
func Nearest(dir, name string) (folder string, found bool) {
	for folder := range Upward(dir) {
		if Exists(filepath.Join(folder, name)) {
			return folder, true
		}
	}
	return "", false
}
