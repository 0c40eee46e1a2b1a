package policy

import (
	"bytes"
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
	return bytes.TrimPrefix(content, []byte("\ufeff")), err
}

// Files returns the absolute, sorted names of the files that [Load] would read.
func Files(root string, locations []string) ([]string, error) {
	found, err := find(root, nil, locations, false)
	names := make([]string, len(found))
	for i, file := range found {
		names[i] = config.Path(root, file.shown)
	}
	slices.Sort(names)
	return names, err
}

// finder collects the policy files of one location after another.
type finder struct {
	withTests bool
	entries   int
	found     []source
}

func find(root string, files fs.FS, locations []string, withTests bool) ([]source, error) {
	f := finder{withTests: withTests}
	for _, location := range locations {
		top := locate(root, files, location)
		info, err := fs.Stat(top.files, top.name)
		switch {
		case location == config.DefaultPolicies && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)):
			continue
		case errors.Is(err, fs.ErrNotExist):
			err = errors.New("there is no such folder or bundle; correct before_tool.policies")
		case err == nil && info.IsDir():
			err = f.walk(top, 0)
		case err == nil:
			f.add(top, info)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", top.shown, err)
		}
	}
	return f.found, nil
}

// locate finds a configured location in files if it is relative to the
// project, and otherwise on disk.
func locate(root string, files fs.FS, location string) source {
	name := path.Clean(strings.ReplaceAll(location, `\`, "/"))
	if files != nil && !filepath.IsAbs(location) && !strings.HasPrefix(name, "~/") {
		return source{files: files, name: name, shown: name, folder: "."}
	}
	dir, base := filepath.Split(config.Path(root, location))
	return source{files: os.DirFS(dir), name: base, shown: name, folder: "."}
}

// walk follows symbolic links, which is how projects share a policy.
func (f *finder) walk(dir source, depth int) error {
	entries, err := fs.ReadDir(dir.files, dir.name)
	if err != nil {
		return err
	}
	if f.entries += len(entries); f.entries > MaxEntries || depth > maxDepth {
		return fmt.Errorf("the folder holds over %d files or is over %d levels deep", MaxEntries, maxDepth)
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") {
			continue
		}
		child := source{dir.files, path.Join(dir.name, name), path.Join(dir.shown, name), dir.folder}
		info, err := fs.Stat(child.files, child.name)
		switch {
		case err != nil:
			return err
		case info.IsDir():
			child.folder = path.Join(dir.folder, name)
			if err := f.walk(child, depth+1); err != nil {
				return err
			}
		case isData(name), isBundle(name), isRego(name) && (f.withTests || !isTest(name)):
			f.add(child, info)
		}
	}
	return nil
}

func (f *finder) add(file source, info fs.FileInfo) {
	if info.Mode().IsRegular() && !slices.ContainsFunc(f.found, func(s source) bool { return s.shown == file.shown }) {
		f.found = append(f.found, file)
	}
}

func isRego(name string) bool { return strings.EqualFold(path.Ext(name), ".rego") }
func isTest(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_test.rego") }

func isBundle(name string) bool {
	return strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz")
}

func isData(name string) bool {
	return slices.Contains([]string{"data.json", "data.yaml", "data.yml"}, strings.ToLower(path.Base(name)))
}
