package policy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gatepost/gatepost/internal/base/fspath"
	"github.com/gatepost/gatepost/internal/config"
)

// The limits on a project's policies.
const (
	MaxFileBytes = 8 << 20
	MaxEntries   = 10000
	maxDepth     = 16
)

// source is one policy file.
type source struct {
	files fs.FS
	// name is its name in files, and shown its name in messages.
	name, shown string
	// folder is where it lies below its policy folder.
	folder string
	info   fs.FileInfo
}

func (s source) read() ([]byte, error) {
	file, err := s.files.Open(s.name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(content) > MaxFileBytes {
		return nil, fmt.Errorf("the file is larger than %d MB", MaxFileBytes>>20)
	}
	return content, err
}

// Listing is the policy files of some locations, found but not yet read.
type Listing struct {
	// Links names the files and folders in it that are symbolic links.
	Links []string
	// Key, if set, admits only bundles that are signed with it.
	Key *SigningKey

	root      string
	listed    time.Time
	withTests bool
	entries   int
	found     []source
	seen      map[string]bool
	// contents holds each file once it has been read.
	contents [][]byte
}

// Find lists the files of policy folders, Rego files and bundles. Relative
// locations are taken from files, or from root if files is nil. Only the default
// location may be missing.
func Find(root string, files fs.FS, locations []string, withTests bool) (*Listing, error) {
	l := &Listing{root: root, listed: time.Now(), withTests: withTests, seen: map[string]bool{}}
	for _, location := range locations {
		top := locate(root, files, location)
		info, err := fs.Stat(top.files, top.name)
		switch {
		case location == config.DefaultPolicies && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)):
			continue
		case errors.Is(err, fs.ErrNotExist):
			err = errors.New("there is no such folder or bundle; correct the list of policies")
		case err == nil && info.IsDir():
			err = l.walk(top, 0)
		case err == nil:
			l.add(top, info)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", top.shown, err)
		}
	}
	return l, nil
}

// Len returns the number of files.
func (l *Listing) Len() int { return len(l.found) }

// Files returns the absolute, sorted names of the files.
func (l *Listing) Files() []string {
	names := make([]string, len(l.found))
	for i, file := range l.found {
		names[i] = config.Path(l.root, file.shown)
	}
	slices.Sort(names)
	return names
}

// read reads the files once, so that what is hashed is what is compiled.
func (l *Listing) read() error {
	for _, file := range l.found[len(l.contents):] {
		content, err := file.read()
		if err != nil {
			return fmt.Errorf("%s: %w", file.shown, err)
		}
		l.contents = append(l.contents, content)
	}
	return nil
}

// locate finds a configured location in files if it is relative to the
// project, and otherwise on disk.
func locate(root string, files fs.FS, location string) source {
	name := path.Clean(fspath.Slashed(location))
	if files != nil && !filepath.IsAbs(location) && !strings.HasPrefix(name, "~/") {
		return source{files: files, name: name, shown: name, folder: "."}
	}
	dir, base := filepath.Split(config.Path(root, location))
	return source{files: os.DirFS(dir), name: base, shown: name, folder: "."}
}

// walk follows symbolic links, which is how projects share a policy.
func (l *Listing) walk(dir source, depth int) error {
	entries, err := fs.ReadDir(dir.files, dir.name)
	if err != nil {
		return err
	}
	if l.entries += len(entries); l.entries > MaxEntries || depth > maxDepth {
		return fmt.Errorf("the folder holds over %d files or is over %d levels deep", MaxEntries, maxDepth)
	}
	for _, entry := range entries {
		name := entry.Name()
		wanted := isBundle(name) || IsText(name) && (l.withTests || !isTest(name))
		if strings.HasPrefix(name, ".") || entry.Type().IsRegular() && !wanted {
			continue
		}
		child := source{
			files:  dir.files,
			name:   path.Join(dir.name, name),
			shown:  path.Join(dir.shown, name),
			folder: dir.folder,
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			l.Links = append(l.Links, child.shown)
		}
		var info fs.FileInfo
		if !entry.IsDir() {
			if info, err = fs.Stat(child.files, child.name); err != nil {
				return err
			}
		}
		if info == nil || info.IsDir() {
			child.folder = path.Join(dir.folder, name)
			if err := l.walk(child, depth+1); err != nil {
				return err
			}
		} else if wanted {
			l.add(child, info)
		}
	}
	return nil
}

func (l *Listing) add(file source, info fs.FileInfo) {
	file.info = info
	if info.Mode().IsRegular() && !l.seen[file.shown] {
		l.seen[file.shown] = true
		l.found = append(l.found, file)
	}
}

// IsText reports whether a file of this name is policy that people write: Rego, data or a tools table.
func IsText(name string) bool {
	name = filepath.Base(name)
	return isRego(name) || isData(name) || isTable(name)
}

func isTable(name string) bool {
	return slices.Contains([]string{"tools.yaml", "tools.yml"}, strings.ToLower(path.Base(name)))
}

func isRego(name string) bool { return strings.EqualFold(path.Ext(name), ".rego") }
func isTest(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_test.rego") }

func isBundle(name string) bool {
	return strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz")
}

func isData(name string) bool {
	return slices.Contains([]string{"data.json", "data.yaml", "data.yml"}, strings.ToLower(path.Base(name)))
}
