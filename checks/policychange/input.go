package policychange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/parallel"
	"github.com/gatepost/gatepost/internal/base/text"
)

// Input is a change. It is made from the contents before and after alone, so
// that it is the same wherever the change is judged.
type Input struct {
	// Every file of the change, sorted by path.
	Files []File `json:"files"`
}

// File is one file of the change.
type File struct {
	// Its name in the project, with forward slashes.
	Path   string            `json:"path"`
	Status checks.ChangeKind `json:"status" jsonschema:"enum=added,enum=modified,enum=deleted,enum=renamed"`
	// The name that it had before. It is path unless the file was renamed.
	OldPath string `json:"old_path"`
	// The lines that it gained, numbered as they are now.
	Added []Line `json:"added"`
	// The lines that it lost, numbered as they were.
	Removed []Line `json:"removed"`
	// Its whole text, with LF line endings. Empty if it was deleted.
	Content string `json:"content"`
	// Its whole text before the change. Empty if it was added.
	OldContent string `json:"old_content"`
	// True for what is no text file, which has neither lines nor content.
	Binary bool `json:"binary"`
}

// Line is a line without its ending.
type Line struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// value spares OPA a round trip through JSON, which would copy every file twice.
func (in *Input) value() map[string]any {
	lines := func(lines []Line) []any {
		list := make([]any, len(lines))
		for i, l := range lines {
			list[i] = map[string]any{"line": l.Line, "text": l.Text}
		}
		return list
	}
	files := make([]any, len(in.Files))
	for i, f := range in.Files {
		files[i] = map[string]any{
			"path": f.Path, "status": string(f.Status), "old_path": f.OldPath, "binary": f.Binary,
			"added": lines(f.Added), "removed": lines(f.Removed), "content": f.Content, "old_content": f.OldContent,
		}
	}
	return map[string]any{"files": files}
}

// version is a file's content before or after the change.
type version struct {
	name, text string
	binary     bool
	// hash is of the bytes. It is empty for what was not read.
	hash string
}

func newVersion(name string, content []byte) *version {
	const sniffBytes = 8000 // As far as git looks.
	v := &version{name: name, hash: checks.Hash(content)}
	if v.binary = bytes.IndexByte(text.UTF8(content[:min(len(content), sniffBytes)]), 0) >= 0; !v.binary {
		v.text = strings.ToValidUTF8(strings.ReplaceAll(string(text.UTF8(content)), "\r\n", "\n"), "\uFFFD")
	}
	return v
}

func readInput(ctx context.Context, tree *checks.Tree) (*Input, error) {
	before, after := map[string]*version{}, map[string]*version{}
	for _, file := range tree.Change.Files {
		var err error
		if file.Kind != checks.Deleted {
			after[file.Path], err = readPresent(tree, file.Path)
		}
		if file.Kind != checks.Added && err == nil {
			before[file.OldPath()], err = readEarlier(tree, file.OldPath(), after[file.Path])
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	var gone, arrived []*version
	var files []File
	for _, name := range slices.Sorted(maps.Keys(before)) {
		switch old, now := before[name], after[name]; {
		case now == nil:
			gone = append(gone, old)
		case old.binary || now.binary:
			if old.hash != now.hash || now.hash == "" {
				files = append(files, newFile(checks.Modified, old, now))
			}
		case old.text != now.text:
			files = append(files, newFile(checks.Modified, old, now))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == nil {
			arrived = append(arrived, after[name])
		}
	}
	files = append(files, pairRenames(gone, arrived)...)
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	parallel.For(len(files), func(i int) {
		files[i].Removed, files[i].Added = diff(files[i].OldContent, files[i].Content)
	})
	return &Input{Files: files}, nil
}

// readPresent reads a link as git stores it. Text past the limit is an error, as
// no policy may pass what it has not seen.
func readPresent(tree *checks.Tree, name string) (*version, error) {
	info, err := os.Lstat(tree.Abs(name))
	switch {
	case err != nil:
		return nil, err
	case info.Mode()&os.ModeSymlink != 0:
		target, err := os.Readlink(tree.Abs(name))
		return newVersion(name, []byte(target)), err
	case !info.Mode().IsRegular(), info.Size() > checks.MaxFileBytes && startsBinary(tree.Abs(name)):
		return &version{name: name, binary: true}, nil
	}
	content, err := tree.ReadFile(name)
	return newVersion(name, content), err
}

func startsBinary(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 1<<16))
	return err == nil && newVersion(path, head).binary
}

func readEarlier(tree *checks.Tree, name string, now *version) (*version, error) {
	if now != nil && now.hash == "" {
		return &version{name: name, binary: true}, nil
	}
	content, err := tree.Change.Before(name)
	if err != nil && (now == nil || !now.binary) {
		return nil, errors.Join(errors.New("the earlier content of "+name+" cannot be read"), err)
	}
	return newVersion(name, content), nil
}

func newFile(status checks.ChangeKind, old, now *version) File {
	return File{
		Path: cmp.Or(now.name, old.name), OldPath: cmp.Or(old.name, now.name), Status: status,
		Content: now.text, OldContent: old.text, Binary: old.binary || now.binary,
	}
}
