package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/base/checksum"
	"github.com/gatepost/gatepost/internal/base/git"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/base/store"
)

// Keep records the targets as they are before a call. It fails if a needed one
// could not be kept, and then still keeps all that it can. A secret or large file
// is recorded without its content, and is no failure: the gates ask about those.
func Keep(ctx context.Context, root string, call Call, targets []Target) error {
	j, err := Open(root)
	if err != nil {
		return fmt.Errorf("no copy can be kept: %w", err)
	}
	k := j.newKeeper()
	// What nothing else brings back comes first, in case a limit is reached.
	for _, needed := range []bool{true, false} {
		for _, target := range targets {
			if target.Needed == needed {
				k.add(ctx, target)
			}
		}
	}
	k.copy(ctx)
	call.Files = slices.DeleteFunc(k.files(), func(f File) bool { return f.Absent })
	if len(call.Files) == 0 {
		return k.failure
	}
	if err := j.save(&call); err != nil {
		for _, entry := range k.entries {
			if !entry.Absent && !entry.Mode.IsDir() {
				k.fail(entry, err)
			}
		}
	}
	return k.failure
}

// keeper gathers the files of one call.
type keeper struct {
	*Journal
	// repo is nil if git cannot be relied on for earlier content.
	repo    *git.Repo
	entries []*entry
	seen    map[string]bool
	failure error
}

type entry struct {
	File
	target Target
}

func (j *Journal) newKeeper() *keeper {
	repo, _ := git.Open(j.root) // Without one, everything is copied.
	return &keeper{Journal: j, repo: repo, seen: map[string]bool{}}
}

func (k *keeper) files() []File {
	files := make([]File, len(k.entries))
	for i, entry := range k.entries {
		files[i] = entry.File
	}
	return files
}

func (k *keeper) add(ctx context.Context, target Target) {
	paths, err := target.paths(ctx, k.repo)
	for _, path := range paths {
		if k.seen[path] {
			continue
		}
		k.seen[path] = true
		if len(k.entries) >= MaxFiles {
			err = errTooMany
			break
		}
		if k.repo != nil && target.Removes && target.Recursive && path == k.repo.Top() {
			k.repo = nil // The repository goes too.
		}
		file, err := describe(path)
		if file.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue // A socket, pipe or device has no content.
		}
		k.entries = append(k.entries, &entry{file, target})
		k.fail(k.entries[len(k.entries)-1], err)
	}
	k.fail(&entry{File{Path: target.Path}, target}, err)
}

// fail notes that a file could not be kept.
func (k *keeper) fail(e *entry, err error) {
	if err == nil {
		return
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // The path may be that of a temporary file, which differs on every try.
	}
	e.NoCopy, e.Hash = cmp.Or(e.NoCopy, err.Error()), ""
	if e.target.Needed && k.failure == nil {
		k.failure = fmt.Errorf("no copy of %s can be kept: %w", k.Name(e.Path), err)
	}
}

// copy keeps the contents that git does not have.
func (k *keeper) copy(ctx context.Context) {
	var files []*entry
	for _, e := range k.entries {
		switch {
		case e.Absent || !e.Mode.IsRegular() || e.NoCopy != "":
		case e.Size > store.MaxKeptBytes:
			e.NoCopy = largeFile
		default:
			files = append(files, e)
		}
	}
	k.findInGit(ctx, files)
	room := int64(MaxBytes)
	for _, e := range files {
		if e.Blob != "" {
			continue
		}
		if room -= e.Size; room < 0 {
			k.fail(e, errTooMany)
		} else {
			k.fail(e, k.put(ctx, e))
		}
	}
}

func (k *keeper) put(ctx context.Context, e *entry) error {
	if ctx.Err() != nil {
		return errors.New("copying takes too long")
	}
	content, err := os.ReadFile(e.Path)
	if err != nil {
		return err
	}
	isPrivate := e.target.Outside && (runtime.GOOS == "windows" && strings.Contains(e.Path, `\.`) || e.Mode&0o044 == 0)
	if isPrivate || secret.InFile(e.Path, content) {
		e.NoCopy, e.Hash = secretFile, "" // Even a hash would let a short secret be guessed.
		return nil
	}
	e.Size = int64(len(content))
	e.Hash, err = k.contents.Put(content)
	return err
}

// findInGit sets the Blob of the files whose exact content git has.
func (k *keeper) findInGit(ctx context.Context, files []*entry) {
	var ids []string
	room := int64(MaxBytes)
	for _, e := range files {
		if room -= e.Size; k.repo == nil || e.target.NotInGit || e.target.Outside || room < 0 || ctx.Err() != nil {
			continue
		}
		if content, err := os.ReadFile(e.Path); err == nil {
			e.Hash, e.Blob = checksum.Of(content), git.BlobID(content)
			ids = append(ids, e.Blob)
		}
	}
	if len(ids) == 0 {
		return
	}
	inGit, _ := k.repo.HasBlobs(ctx, ids) // After a failure, the files are copied.
	for _, e := range files {
		if !inGit[e.Blob] {
			e.Blob = ""
		}
	}
}
