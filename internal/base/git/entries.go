package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/parallel"
)

// Entry is one file of a commit or of the index.
type Entry struct {
	Name, Mode, ID string
	// Changed is the file's change time when git last read it. It is zero in a
	// commit, and for a file that is untracked or in conflict.
	Changed time.Time
	Size    int64
	// Frozen marks an entry of the index that git add leaves alone, as in a sparse checkout.
	Frozen bool
}

// IsLink reports whether the entry is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode == modeLink }

// IsSubmodule reports whether the entry names a commit of another repository.
func (e Entry) IsSubmodule() bool { return e.Mode == modeSubmodule }

// Entries lists the files of a commit below the opened folder.
func (r *Repo) Entries(ctx context.Context, commit string) ([]Entry, error) {
	output, err := r.Run(ctx, "ls-tree", "-r", "-z", "--end-of-options", commit)
	var entries []Entry
	for _, line := range Fields(output) {
		header, name, _ := strings.Cut(line, "\t")
		if words := strings.Fields(header); len(words) == 3 {
			entries = append(entries, Entry{Name: name, Mode: words[0], ID: words[2]})
		}
	}
	return entries, err
}

// Index lists what is staged below the opened folder.
func (r *Repo) Index(ctx context.Context) ([]Entry, error) {
	written := r.indexTime()
	output, err := r.Run(ctx, "ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for rest := string(output); rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\x00")
		header, name, _ := strings.Cut(line, "\t")
		words := strings.Fields(header) // The mode, id and stage.
		if len(words) != 3 {
			return nil, fmt.Errorf("git ls-files printed %q", line)
		}
		entry := Entry{Name: name, Mode: words[0], ID: words[1]}
		rest = entry.readDetails(rest)
		// A file that changed in the instant in which the index was written may have changed again unseen.
		if words[2] != "0" || !entry.Changed.Before(written) {
			entry.Changed = time.Time{}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// readDetails takes the indented lines that follow an entry of the index.
func (e *Entry) readDetails(rest string) string {
	for strings.HasPrefix(rest, "  ") {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if value, found := strings.CutPrefix(line, "  ctime: "); found {
			seconds, nanoseconds, _ := strings.Cut(value, ":")
			e.Changed = time.Unix(number(seconds), number(nanoseconds))
		} else if value, found := strings.CutPrefix(line, "  size: "); found {
			const assumeUnchanged, skipWorktree = 1 << 15, 1 << 30
			size, hexFlags, _ := strings.Cut(value, "\tflags: ")
			flags, _ := strconv.ParseUint(hexFlags, 16, 32)
			e.Size, e.Frozen = number(size), flags&(assumeUnchanged|skipWorktree) != 0
		}
	}
	return rest
}

// number is zero for other text, which then matches no file on disk.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func (r *Repo) indexTime() time.Time {
	own, _ := r.Dirs()
	info, err := os.Stat(filepath.Join(own, "index"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Untracked lists the files below the opened folder that git neither tracks nor
// ignores. The name of a nested repository ends with a slash.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	output, err := r.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return Fields(output), err
}

// Ignored lists what git ignores below the opened folder. A folder that is ignored
// whole is listed once, with a slash at its end.
func (r *Repo) Ignored(ctx context.Context) ([]string, error) {
	output, err := r.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return Fields(output), err
}

// Files returns, sorted, the files on disk that are tracked or not ignored.
// Submodules, nested repositories and links to folders are left out.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	output, err := r.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	names := Fields(output)
	slices.Sort(names)
	names = slices.Compact(names)
	parallel.For(len(names), func(i int) {
		if info, err := os.Stat(r.abs(names[i])); err != nil || !info.Mode().IsRegular() {
			names[i] = ""
		}
	})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" }), nil
}
