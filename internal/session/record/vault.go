package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/base/userdir"
	"github.com/gatepost/gatepost/internal/config"
)

// DefaultDir is the folder of a project's records. Git ignores it.
const DefaultDir = ".gatepost/runs"

// Dir returns the folder that holds the project's records, by date: the vault's
// runs folder, or the vault itself if that is its name.
func Dir(root string, vault config.Vault) string {
	if vault.Dir == "" {
		return filepath.Join(root, DefaultDir)
	}
	dir := config.Path(root, vault.Dir)
	if filepath.Base(dir) == "runs" {
		return dir
	}
	return filepath.Join(dir, "runs")
}

// memo is what is remembered about a record between updates.
type memo struct {
	Path string `json:"path"`
	// Own holds the fingerprints of the lines that gatepost wrote.
	Own []string `json:"own"`
	// Plain is the hash of the file, if it held nothing of a person's.
	Plain string `json:"plain,omitempty"`
}

// Write creates or updates the record with the name within [Dir]. MemoFile is a
// private file for this record alone; the caller keeps other writers out.
func Write(root string, vault config.Vault, name, memoFile string, document Document) error {
	dir := Dir(root, vault)
	path := filepath.Join(dir, name)
	if err := refuseLinks(root, path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), userdir.DirMode); err != nil {
		return err
	}
	if dir == filepath.Join(root, DefaultDir) {
		if err := ignore(dir); err != nil {
			return err
		}
	}
	before, err := store.Read[memo](memoFile)
	if errors.Is(err, store.ErrNewer) {
		return err
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after := memo{Path: path, Own: document.fingerprints()}
	either := union(before.Own, after.Own)
	merged, annotated, err := document.merge(string(old), either)
	if err != nil || merged == string(old) {
		return err
	}
	if !annotated {
		after.Plain = checksum.Of(merged)
	}
	// Whichever version a kill leaves behind, its lines are known as gatepost's.
	if err := store.Write(memoFile, memo{Path: path, Own: either}); err != nil {
		return err
	}
	if err := userdir.WriteFile(path, []byte(merged)); err != nil {
		return err
	}
	return store.Write(memoFile, after)
}

// union has each item as often as the list that has it most.
func union(a, b []string) []string {
	spare := tally(a)
	return append(slices.DeleteFunc(slices.Clone(b), func(item string) bool {
		spare[item]--
		return spare[item] >= 0
	}), a...)
}

func tally(items []string) map[string]int {
	counts := map[string]int{}
	for _, item := range items {
		counts[item]++
	}
	return counts
}

// Path returns where the record was last written, or "" if it never was.
func Path(memoFile string) string {
	last, _ := store.Read[memo](memoFile)
	return last.Path
}

// Expire removes the record, unless a person has changed it.
func Expire(memoFile string) error {
	last, err := store.Read[memo](memoFile)
	if errors.Is(err, store.ErrNewer) {
		return err
	}
	if info, _ := os.Lstat(last.Path); info == nil || !info.Mode().IsRegular() {
		return nil
	}
	content, err := os.ReadFile(last.Path)
	if err != nil || checksum.Of(content) != last.Plain {
		return err
	}
	if err := os.Remove(last.Path); err != nil {
		return err
	}
	_ = os.Remove(filepath.Dir(last.Path)) // This fails while the day has other records.
	return nil
}

// refuseLinks fails if a path within the project leads through a link, which a
// cloned repository could have planted.
func refuseLinks(root, path string) error {
	name, inside := fspath.Relative(root, path)
	if !inside {
		return nil
	}
	for ; name != "."; name = filepath.Dir(name) {
		if info, err := os.Lstat(filepath.Join(root, name)); err == nil && info.Mode().Type()&^fs.ModeDir != 0 {
			return fmt.Errorf("%s is a link, which gatepost does not write through; "+
				"remove it, or name its target in vault.dir", filepath.Join(root, name))
		}
	}
	return nil
}

// ignore hides the folder from git, with a file that also hides itself.
func ignore(dir string) error {
	name := filepath.Join(dir, ".gitignore")
	if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return userdir.WriteFile(name, []byte("*\n"))
}
