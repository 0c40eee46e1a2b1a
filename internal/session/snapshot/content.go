package snapshot

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/session/kept"
)

// Limits on the copies that one snapshot keeps.
const (
	maxCopyBytes   = 2 << 20
	maxCopiesBytes = 32 << 20
)

// Keep copies the text files that git cannot give back, so that they can serve as
// a baseline. Files that are wanted come first. One that holds a credential is never copied.
func (p *Project) Keep(ctx context.Context, s Snapshot, store kept.Store, wanted func(name string) bool) error {
	var first, others []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch file := s[name]; {
		case file.Has(InGit):
			file.Stamp, file.Traits = "", file.Traits&^Large
			s[name] = file // Equal content then gives an equal list, which is stored once.
		case file.ID == "" || file.Has(Link):
		case wanted(name):
			first = append(first, name)
		default:
			others = append(others, name)
		}
	}
	room := int64(maxCopiesBytes)
	for _, name := range append(first, others...) {
		info, err := os.Stat(p.Abs(name))
		if err != nil || info.Size() > min(room, maxCopyBytes) || ctx.Err() != nil {
			continue
		}
		content, err := os.ReadFile(p.Abs(name))
		if err != nil || isBinary(content) || secret.InFile(name, content) {
			continue
		}
		file := s[name]
		if file.Copy, err = store.Put(content); err != nil {
			return err
		}
		s[name], room = file, room-info.Size()
	}
	return nil
}

// errNotKept means that neither git nor a copy has a file's content.
var errNotKept = errors.New("its content was not kept")

// Content returns what a file of a snapshot held.
func (p *Project) Content(file File) ([]byte, error) {
	if repo := p.repoAt(file.Repo); file.Has(InGit) && repo != nil {
		return repo.Blob(file.ID)
	}
	store, err := kept.Open()
	if file.Copy == "" || err != nil {
		return nil, errNotKept
	}
	return store.Get(file.Copy)
}

// Change describes how the named files differ between two snapshots. A file whose
// earlier content cannot be had counts as added, so that none of its faults is excused.
func (p *Project) Change(before, after Snapshot, names []string) *checks.Change {
	change, gone := &checks.Change{}, map[string][]string{}
	for _, name := range names {
		if id := before[name].ID; id != "" && !after[name].Exists() {
			gone[id] = append(gone[id], name)
		}
	}
	renamed := map[string]bool{}
	for _, name := range names {
		was, is := before[name], after[name]
		file := checks.ChangedFile{Path: name, Kind: checks.Added}
		file.Unknown = !Same(was, is) && was.Exists() && !p.canRestore(was)
		switch sources := gone[is.ID]; {
		case Same(was, is):
			continue
		case !is.Exists():
			file.Kind = checks.Deleted
		case was.Exists() && !file.Unknown:
			file.Kind = checks.Modified
		case !was.Exists() && len(sources) > 0 && p.canRestore(before[sources[0]]):
			file.Kind, file.From = checks.Renamed, sources[0]
			gone[is.ID], renamed[file.From] = sources[1:], true
		}
		change.Files = append(change.Files, file)
	}
	change.Files = slices.DeleteFunc(change.Files, func(file checks.ChangedFile) bool { return renamed[file.Path] })
	change.Before = func(name string) ([]byte, error) { return p.earlier(name, before[name], after[name]) }
	return change
}

func (p *Project) canRestore(file File) bool {
	if file.Has(InGit) || file.Copy == "" {
		return file.Has(InGit) && !file.Has(Link) && p.repoAt(file.Repo) != nil
	}
	_, err := p.Content(file)
	return err == nil
}

// earlier returns a file's earlier content, with the line endings that it has on disk.
func (p *Project) earlier(name string, was, is File) ([]byte, error) {
	if !was.Exists() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if !is.Exists() && !p.canRestore(was) {
		return []byte{}, nil // That it existed is what links to it need.
	}
	content, err := p.Content(was)
	if err != nil || !was.Has(InGit) || is.Has(Large) || bytes.ContainsAny(content, "\r\x00") {
		return content, err
	}
	if present, _ := os.ReadFile(p.Abs(name)); bytes.Contains(present, []byte("\r\n")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return content, nil
}
