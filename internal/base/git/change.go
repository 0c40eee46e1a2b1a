package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
)

// Changed returns the difference between the commit at which HEAD left ref and
// the files on disk. See [Repo.Since]. Before the first commit, everything
// counts as added since HEAD.
func (r *Repo) Changed(ctx context.Context, ref string) (*checks.Change, error) {
	base, err := r.MergeBase(ctx, ref)
	if err != nil && (ref != "HEAD" || !errors.Is(err, ErrNoCommit)) {
		return nil, err
	}
	return r.Since(ctx, base)
}

// Since returns the difference between a commit and the files on disk,
// untracked ones included, sorted by name. With no commit everything is added.
//
// A submodule whose commit changed is listed under its folder's name, and has
// no earlier content. That of a symbolic link is what it led to. Earlier
// content has the line endings that git gave the file on disk.
func (r *Repo) Since(ctx context.Context, commit string) (*checks.Change, error) {
	entries, err := r.tracked(ctx, commit)
	if err != nil {
		return nil, err
	}
	if entries, err = r.addUntracked(ctx, entries); err != nil {
		return nil, err
	}
	if entries, err = r.compareContents(ctx, entries); err != nil {
		return nil, err
	}
	files := make([]checks.ChangedFile, len(entries))
	for i, entry := range entries {
		files[i] = entry.ChangedFile
	}
	slices.SortFunc(files, func(a, b checks.ChangedFile) int { return strings.Compare(a.Path, b.Path) })
	return &checks.Change{Files: files, Before: r.baseline(ctx, commit, files), Base: commit}, nil
}

// entry is a file that may differ from the commit.
type entry struct {
	checks.ChangedFile
	// before and after are object ids. after is empty until git has read the file.
	before, after string
	mode          string
	modeChanged   bool
}

// tracked lists the tracked files that differ, or whose times do. The plumbing
// command leaves the index alone, where git diff would refresh it.
func (r *Repo) tracked(ctx context.Context, commit string) ([]entry, error) {
	if commit == "" {
		var err error
		if commit, err = r.Line(ctx, "hash-object", "-t", "tree", "--stdin"); err != nil {
			return nil, err
		}
	}
	output, err := r.Run(ctx, "diff-index", "-z", "--raw", "--relative", "--find-renames",
		"--end-of-options", commit, "--")
	if err != nil {
		return nil, err
	}
	var entries []entry
	for fields := Fields(output); len(fields) > 0; fields = fields[2:] {
		header := strings.Fields(fields[0]) // :mode mode id id status
		if len(header) != 5 || len(fields) < 2 {
			return nil, fmt.Errorf("git diff-index printed %q", fields[0])
		}
		e := entry{before: header[2], mode: header[1], modeChanged: header[0][1:] != header[1]}
		e.after = UnlessZero(header[3])
		e.Path, e.Kind = fields[1], checks.Modified
		switch header[4][0] {
		case 'A':
			e.Kind = checks.Added
		case 'D':
			e.Kind = checks.Deleted
		case 'R':
			fields = fields[1:]
			e.Kind, e.From, e.Path = checks.Renamed, e.Path, fields[1]
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func (r *Repo) addUntracked(ctx context.Context, entries []entry) ([]entry, error) {
	untracked, err := r.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	listed := make(map[string]int, len(entries))
	for i, e := range entries {
		listed[e.Path] = i
	}
	for _, name := range untracked {
		if i, found := listed[name]; found { // Removed from the index, but still on disk.
			entries[i].Kind, entries[i].modeChanged = checks.Modified, false
		} else if !strings.HasSuffix(name, "/") { // Not a nested repository.
			entries = append(entries, entry{ChangedFile: checks.ChangedFile{Path: name, Kind: checks.Added}})
		}
	}
	return entries, nil
}

// compareContents drops files that were only touched, and turns a deleted and
// an added file of the same content into a rename.
func (r *Repo) compareContents(ctx context.Context, entries []entry) ([]entry, error) {
	deleted := map[string][]*entry{}
	for i, e := range entries {
		if e.Kind == checks.Deleted {
			deleted[e.before] = append(deleted[e.before], &entries[i])
		}
	}
	var unread []*entry
	for i, e := range entries {
		if e.after == "" && (e.Kind == checks.Modified || e.Kind == checks.Added && len(deleted) > 0) {
			unread = append(unread, &entries[i])
		}
	}
	if err := r.hash(ctx, unread); err != nil {
		return nil, err
	}
	for _, e := range unread {
		if sources := deleted[e.after]; e.Kind == checks.Added && len(sources) > 0 {
			e.Kind, e.From = checks.Renamed, sources[0].Path
			sources[0].Path, deleted[e.after] = "", sources[1:]
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return e.Path == "" || e.Kind == checks.Modified && e.before == e.after && !e.modeChanged
	}), nil
}

// hash fills in the ids that the entries' files would have if they were committed.
func (r *Repo) hash(ctx context.Context, entries []*entry) error {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var regular []*entry
	var names []byte
	for _, e := range entries {
		if info, err := os.Lstat(r.abs(e.Path)); err == nil && info.Mode().IsRegular() {
			regular = append(regular, e)
			names = fmt.Appendf(names, "\"%s\"\n", quote.Replace(r.Prefix()+e.Path))
		} else if target, err := os.Readlink(r.abs(e.Path)); err == nil && e.mode == modeLink {
			if _, before, err := r.objects.read(e.before); err == nil && string(before) == target {
				e.after = e.before
			}
		}
	}
	if len(regular) == 0 {
		return nil
	}
	output, err := r.run(ctx, names, "hash-object", "--stdin-paths")
	if err != nil {
		return err
	}
	for i, id := range strings.Fields(string(output)) {
		regular[i].after = id
	}
	return nil
}
