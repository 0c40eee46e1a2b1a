// Package snapshot describes all files of a project at one moment, on disk or in
// a commit, and tells how two such descriptions differ. It looks at content and
// never at events, so it sees a change whoever made it and however.
//
// Names are relative to the project, with forward slashes.
package snapshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Snapshot holds the files of a project by name.
type Snapshot map[string]File

// File identifies the content of one file.
type File struct {
	// ID is the id that git would give the content. It is empty for a large
	// binary file that git does not track, which is known by its Stamp alone.
	ID string
	// Stamp holds the size and times of a file on disk.
	Stamp string
	// Copy is the hash under which the content is kept, if it is.
	Copy string
	// Repo is the folder of the submodule that the file belongs to, if any.
	Repo string
	Traits
}

// Traits is a set of facts about a file.
type Traits uint8

// The traits of a file.
const (
	// InGit says that git can give the content back.
	InGit Traits = 1 << iota
	// Tracked says that the index has a file of this name.
	Tracked
	// Unlisted marks a file that git ignores, or that lies behind a link.
	Unlisted
	// Link marks a symbolic link, whose content is the path that it holds.
	Link
	// Large marks a file whose content is not always read.
	Large
	// Frozen marks a staged file that git add leaves alone, as in a sparse checkout.
	Frozen
)

// Has reports whether all the given traits are in the set.
func (t Traits) Has(traits Traits) bool { return t&traits == traits }

// Same reports whether two files have the same content. The zero File stands
// for a file that does not exist.
func Same(a, b File) bool {
	return a == b || a.ID != "" && a.ID == b.ID || (a.ID == "" || b.ID == "") && a.Stamp != "" && a.Stamp == b.Stamp
}

// Exists reports whether f is other than the zero File.
func (f File) Exists() bool { return f != File{} }

// Version names the content for as long as the file is not written. It is empty
// for a file that does not exist.
func (f File) Version() string {
	if f.Has(Large) {
		return f.Stamp // Staging a file gives it an id, and is no change.
	}
	return cmp.Or(f.ID, f.Stamp)
}

// Set replaces a file, or removes it if f does not exist.
func (s Snapshot) Set(name string, f File) {
	if f.Exists() {
		s[name] = f
	} else {
		delete(s, name)
	}
}

// Only returns the files of the given names.
func (s Snapshot) Only(names []string) Snapshot {
	part := Snapshot{}
	for _, name := range names {
		part.Set(name, s[name])
	}
	return part
}

// Hash names the whole content.
func (s Snapshot) Hash() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(s)) {
		_, _ = io.WriteString(sum, name+"\x00"+s[name].Version()+"\x00")
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Differing returns the sorted names of the files that are not the same in both.
func Differing(before, after Snapshot) (names []string) {
	for name, file := range after {
		if !Same(before[name], file) {
			names = append(names, name)
		}
	}
	for name := range before {
		if !after[name].Exists() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// fieldsPerFile is the number of strings that [Snapshot.Encode] writes for a file.
const fieldsPerFile = 6

// Encode returns the snapshot as bytes. Unlike JSON it keeps names that are not UTF-8.
func (s Snapshot) Encode() []byte {
	var encoded []byte
	for _, name := range slices.Sorted(maps.Keys(s)) {
		f := s[name]
		traits := string([]byte{'@' + byte(f.Traits)})
		for _, field := range [fieldsPerFile]string{name, f.ID, f.Stamp, f.Copy, f.Repo, traits} {
			encoded = append(append(encoded, field...), 0)
		}
	}
	return encoded
}

// Decode reads what [Snapshot.Encode] wrote.
func Decode(encoded []byte) (Snapshot, error) {
	fields := strings.Split(string(encoded), "\x00")
	s := make(Snapshot, len(fields)/fieldsPerFile)
	for f := range slices.Chunk(fields[:len(fields)-1], fieldsPerFile) {
		if len(f) != fieldsPerFile || len(f[5]) != 1 {
			return nil, fmt.Errorf("the list of files is damaged at %q", f[0])
		}
		s[f[0]] = File{ID: f[1], Stamp: f[2], Copy: f[3], Repo: f[4], Traits: Traits(f[5][0] - '@')}
	}
	return s, nil
}

// Below reports whether name is one of the files or lies in one of the folders.
func Below(name string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		rest, found := strings.CutPrefix(name, path)
		return path == "." || found && (rest == "" || rest[0] == '/')
	})
}
