package external

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// inCopy returns where an absolute path is below copyRoot, if there is one.
func inCopy(copyRoot, name string) string {
	if copyRoot == "" {
		return name
	}
	return filepath.Join(copyRoot, name[len(filepath.VolumeName(name)):])
}

// copySite writes the site as the overlay has it below root, and returns root
// without symbolic links. Files keep their whole paths, so that mounts which
// reach outside the site's folder still work.
func copySite(spec build.Spec, site *build.Site, root string) (string, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	c := copier{spec, site, root}
	for _, name := range append([]string{spec.Dir}, site.Mounts...) {
		source := spec.Abs(name)
		if _, err := os.Lstat(inCopy(root, source)); err == nil || strings.HasPrefix(source, spec.HugoCacheDir()) {
			continue
		}
		if info, err := os.Stat(source); err == nil && info.IsDir() {
			source += string(filepath.Separator) // The folder may be a symbolic link.
		}
		if err := filepath.WalkDir(source, c.copy); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	for name, content := range spec.Overlay {
		if content != nil && !slices.Contains(strings.Split(name, "/"), "node_modules") {
			if err := c.write(spec.Abs(name), content); err != nil {
				return "", err
			}
		}
	}
	return root, nil
}

type copier struct {
	spec build.Spec
	site *build.Site
	root string
}

func (c copier) copy(name string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	_, replaced := c.spec.Overlay[c.spec.Rel(name)]
	switch {
	case entry.IsDir() && (entry.Name() == ".git" || name == filepath.Join(c.spec.SiteDir(), "public")):
		return fs.SkipDir
	case entry.IsDir() && entry.Name() == "node_modules":
		if err := os.Symlink(name, inCopy(c.root, name)); err != nil {
			return err
		}
		return fs.SkipDir
	case entry.IsDir():
		return os.MkdirAll(inCopy(c.root, name), 0o700)
	case replaced || !entry.Type().IsRegular():
		return nil
	case c.isLargeDownload(name, entry):
		return c.write(name, nil)
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return c.write(name, content)
}

// isLargeDownload reports whether only a file's name matters, and copying it would be slow.
func (c copier) isLargeDownload(name string, entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Size() > 8<<20 && !output.IsHTML(name) &&
		slices.ContainsFunc(c.site.StaticDirs, func(dir string) bool {
			return strings.HasPrefix(name, c.spec.Abs(dir))
		})
}

func (c copier) write(name string, content []byte) error {
	target := inCopy(c.root, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, content, 0o600)
}
