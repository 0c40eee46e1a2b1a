package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Basis is everything that a verdict on one project rests on.
type Basis struct {
	Scope
	// Inputs are the absolute paths of what the checks read beyond the scope.
	Inputs []string
	// Hash is that of the scope's files and the inputs, as the checks saw them.
	Hash string
}

// NewBasis returns the basis of checks that ran on the snapshot and read the inputs.
func (p *Project) NewBasis(s Snapshot, inputs []string) Basis {
	basis := Basis{Scope: p.Scope}
	// Without the files that are listed anyway, most runs of a project have the same scope.
	basis.Named = slices.DeleteFunc(slices.Clone(p.Named), func(name string) bool { return !s[name].Has(Unlisted) })
	for _, input := range inputs {
		name, err := filepath.Rel(p.Root, input)
		if Below(filepath.ToSlash(name), p.Skip) {
			continue
		}
		if file := s[filepath.ToSlash(name)]; err != nil || !file.Exists() || file.Has(Link) {
			basis.Inputs = append(basis.Inputs, input)
		}
	}
	basis.Hash = basis.HashWith(s)
	return basis
}

// HashWith returns the hash of the snapshot and of the inputs as they are now.
func (b Basis) HashWith(s Snapshot) string {
	sum := sha256.New()
	_, _ = io.WriteString(sum, s.Hash())
	for _, input := range b.Inputs {
		state := "absent"
		if info, err := os.Stat(input); err == nil && !info.IsDir() {
			state = Stamp(info)
		} else if err == nil && input != b.Root {
			state = folderState(input)
		}
		_, _ = io.WriteString(sum, "\x00"+input+"\x00"+state)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// folderState lists the names in a folder.
func folderState(dir string) (state string) {
	entries, _ := os.ReadDir(dir)
	sum := sha256.New()
	for _, entry := range entries {
		_, _ = io.WriteString(sum, entry.Name()+"/")
	}
	return string(sum.Sum(nil))
}

// Seen holds the snapshots that one command has taken, by scope.
type Seen map[string]Snapshot

// Stands reports whether nothing has changed that the verdict rests on. If seen
// is not nil, each scope is looked at only once.
func (b Basis) Stands(ctx context.Context, seen Seen) bool {
	key := fmt.Sprintf("%q", b.Scope)
	now, known := seen[key]
	if !known {
		p := Open(b.Scope)
		defer p.Close()
		now, _ = p.Disk(ctx) // What cannot be looked at does not stand.
	}
	if seen != nil {
		seen[key] = now
	}
	return now != nil && b.HashWith(now) == b.Hash
}

// IgnoredState returns a hash over the stamps of the files that the snapshot leaves
// out, which a program may read unseen. It is empty if there are too many to tell.
func (p *Project) IgnoredState(s Snapshot) string {
	sum, count := sha256.New(), 0
	err := fs.WalkDir(anyNameFS(p.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch count++; {
		case count > maxWalked:
			return fs.ErrInvalid
		case err != nil:
			return fs.SkipDir // A program cannot read it either.
		case s[name].Exists():
		case entry.IsDir() && (entry.Name() == ".git" || slices.Contains(p.Skip, name)):
			return fs.SkipDir
		case !entry.IsDir():
			if info, err := entry.Info(); err == nil {
				_, _ = io.WriteString(sum, name+"\x00"+Stamp(info)+"\x00")
			}
		}
		return nil
	})
	if err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}
