package build

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// HugoEnvironment returns the name of Hugo's build environment.
func (s Spec) HugoEnvironment() string {
	return cmp.Or(s.Environment, os.Getenv("HUGO_ENVIRONMENT"), os.Getenv("HUGO_ENV"), "production")
}

// HugoCacheDir returns the folder of downloaded modules and remote resources.
// A trusted site shares the person's own, so that nothing is fetched twice.
func (s Spec) HugoCacheDir() string {
	if dir := os.Getenv("HUGO_CACHEDIR"); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	if base, err := os.UserCacheDir(); err == nil && s.Trusted {
		if _, err := os.Stat(filepath.Join(base, "hugo_cache")); err == nil {
			return filepath.Join(base, "hugo_cache")
		}
	}
	return filepath.Join(s.CacheDir, "hugo", "cache")
}

// GeneratedDir returns the folder that stands in for the resources folders of
// all sites. Hugo names a processed image after its content, so sites and
// their checkouts can share it.
func (s Spec) GeneratedDir() string { return filepath.Join(s.CacheDir, "hugo", "resources") }

// scratchLife is the age at which a scratch folder counts as left behind by a killed process.
const scratchLife = time.Hour

// Scratch makes a folder that the caller removes when it is done.
func (s Spec) Scratch() (string, error) {
	parent := filepath.Join(s.CacheDir, "hugo", "scratch")
	entries, _ := os.ReadDir(parent) // It may not exist yet.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > scratchLife {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // The next build tries again.
		}
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "")
}

// ConfigFiles returns the site's configuration files, the main one first.
func (s Spec) ConfigFiles() []string {
	names := layout.ConfigFiles(os.DirFS(s.SiteDir()), s.HugoEnvironment())
	for i, name := range names {
		names[i] = path.Join(s.Dir, name)
	}
	return names
}

// Mount records the role of a folder that Hugo mounts at target.
func (s *Site) Mount(dir, target string) {
	add := func(dirs *[]string) {
		if !slices.Contains(*dirs, dir) {
			*dirs = append(*dirs, dir)
		}
	}
	add(&s.Mounts)
	switch component, _, _ := strings.Cut(filepath.ToSlash(target), "/"); component {
	case "content":
		if !filepath.IsAbs(dir) {
			add(&s.ContentDirs)
		}
	case "layouts", "data", "i18n":
		add(&s.TemplateDirs)
	case "static":
		add(&s.StaticDirs)
	case "assets":
		add(&s.AssetDirs)
	}
}

// FindEmptyMounts fills in EmptyMounts, given each mount's target by its source.
func (s *Site) FindEmptyMounts(spec Spec, targets map[string]string) {
	s.EmptyMounts = map[string]string{}
	submodules := strings.Fields(string(spec.Read(".gitmodules")))
	for source, target := range targets {
		_, url, _ := strings.Cut(target, "/")
		for dir := path.Join(spec.Dir, source); dir != path.Dir(dir) && url != ""; dir = path.Dir(dir) {
			if entries, _ := os.ReadDir(spec.Abs(dir)); len(entries) == 0 && slices.Contains(submodules, dir) {
				s.EmptyMounts["/"+strings.TrimSuffix(url, ".md")] = dir
			}
		}
	}
}

// TemplateFiles returns the files besides content that can put a link on a
// page: layouts, data, translations and configuration.
func (s *Site) TemplateFiles(spec Spec) []string {
	return append(spec.FilesIn(s.TemplateDirs), s.ConfigFiles...)
}

// ContentFiles returns the files in the content folders that may be pages.
func (s *Site) ContentFiles(spec Spec) []string { return spec.PagesIn(s.ContentDirs...) }

// PagesIn returns the files below some folders that may be pages.
func (s Spec) PagesIn(dirs ...string) []string {
	return slices.DeleteFunc(s.FilesIn(dirs), func(name string) bool { return !page.IsContent(name) })
}

// FilesIn returns the files below some folders.
func (s Spec) FilesIn(dirs []string) []string {
	var names []string
	for _, dir := range dirs {
		var found []string
		root := s.Abs(dir)
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // The folder may be a symbolic link.
		}
		_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				found = append(found, s.Rel(name))
			}
			return nil // What cannot be read made no link.
		})
		for name := range s.Overlay {
			if strings.HasPrefix(name, dir+"/") {
				found = append(found, name)
			}
		}
		slices.Sort(found)
		names = append(names, slices.DeleteFunc(slices.Compact(found), func(name string) bool {
			content, replaced := s.Overlay[name]
			return replaced && content == nil
		})...)
	}
	return names
}

// NewSite returns a site of which nothing has been read yet but the host's
// redirect rules.
func NewSite(spec Spec, version string) *Site {
	site := &Site{Index: output.New(), ConfigFiles: spec.ConfigFiles(),
		Deploy: layout.DeployFlags(spec.Project(), spec.Dir)}
	site.Version, site.Index.KeepHTML = version, spec.KeepHTML
	for _, name := range spec.HostFiles() {
		if content := spec.Read(name); content != nil {
			site.Index.SetRedirects(path.Base(name), content)
		}
	}
	return site
}

// HostFiles returns where the host's redirect rules may be.
func (s Spec) HostFiles() []string {
	return []string{output.NetlifyFile, output.VercelFile, path.Join(s.Dir, output.NetlifyFile),
		path.Join(s.Dir, output.VercelFile)}
}
