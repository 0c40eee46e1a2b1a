package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// Outside lists the files outside the opened folder that differ between a commit and
// the disk. Their names start with "../".
func (r *Repo) Outside(ctx context.Context, commit string) (files []checks.ChangedFile, err error) {
	if r.Prefix() == "" {
		return nil, nil
	}
	top, err := Open(r.Top())
	if err != nil {
		return nil, err
	}
	top.Online = r.Online
	defer top.Close()
	all, err := top.Since(ctx, commit)
	if err != nil {
		return nil, err
	}
	isInside := func(name string) bool { return strings.HasPrefix(name, r.Prefix()) }
	fromRoot := func(name string) string {
		relative, _ := filepath.Rel(r.Prefix(), name) // Both are relative to the top.
		return filepath.ToSlash(relative)
	}
	for _, file := range all.Files {
		switch {
		case isInside(file.Path) && isInside(file.OldPath()):
			continue
		case isInside(file.Path):
			file = checks.ChangedFile{Path: file.From, Kind: checks.Deleted}
		case isInside(file.OldPath()):
			file = checks.ChangedFile{Path: file.Path, Kind: checks.Added}
		case file.Kind == checks.Renamed:
			file.From = fromRoot(file.From)
		}
		file.Path = fromRoot(file.Path)
		files = append(files, file)
	}
	return files, nil
}

// DiffersOutside reports whether two commits may differ outside the opened folder.
func (r *Repo) DiffersOutside(ctx context.Context, base, tip string) bool {
	if r.Prefix() == "" || base == "" || tip == "" {
		return false
	}
	output, err := r.Run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-relative", base, tip)
	return err != nil || slices.ContainsFunc(Fields(output), func(name string) bool {
		return !strings.HasPrefix(name, r.Prefix())
	})
}
