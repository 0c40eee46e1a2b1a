package build

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks/page"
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

// GeneratedDir returns a folder of this site's own, which stands in for its
// resources folder.
func (s Spec) GeneratedDir() string {
	sum := sha256.Sum256([]byte(s.SiteDir()))
	return filepath.Join(s.CacheDir, "hugo", "generated", hex.EncodeToString(sum[:8]))
}

// ConfigFiles returns the site's configuration files, the main one first.
func (s Spec) ConfigFiles() []string {
	var names []string
	for _, pattern := range []string{"hugo.*", "config.*", "config/_default/hugo.*", "config/_default/*.*", "config/" + s.HugoEnvironment() + "/*.*"} {
		matches, _ := fs.Glob(os.DirFS(s.SiteDir()), pattern) // A bad pattern matches nothing.
		for _, match := range matches {
			name := path.Join(s.Dir, match)
			if slices.Contains([]string{".toml", ".yaml", ".yml", ".json"}, path.Ext(name)) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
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
	}
}

// TemplateFiles returns the files besides content that can put a link on a
// page: layouts, data, translations and configuration.
func (s *Site) TemplateFiles(spec Spec) []string {
	return append(spec.filesIn(s.TemplateDirs), s.ConfigFiles...)
}

// ContentFiles returns the files in the content folders that may be pages.
func (s *Site) ContentFiles(spec Spec) []string {
	return slices.DeleteFunc(spec.filesIn(s.ContentDirs), func(name string) bool { return !page.IsContent(name) })
}

func (s Spec) filesIn(dirs []string) []string {
	var names []string
	for _, dir := range dirs {
		var found []string
		_ = filepath.WalkDir(s.Abs(dir), func(name string, entry fs.DirEntry, err error) error {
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
		names = append(names, slices.Compact(found)...)
	}
	return names
}

// NewSite returns a site of which nothing has been read yet but the host's
// redirect rules.
func NewSite(spec Spec, version string) *Site {
	site := &Site{Index: output.New(), ConfigFiles: spec.ConfigFiles()}
	site.Version = version
	for _, name := range spec.HostFiles() {
		if content := spec.Read(name); content != nil {
			site.Index.SetRedirects(path.Base(name), content)
		}
	}
	return site
}

// HostFiles returns where the host's redirect rules may be.
func (s Spec) HostFiles() []string {
	return []string{output.NetlifyFile, output.VercelFile, path.Join(s.Dir, output.NetlifyFile), path.Join(s.Dir, output.VercelFile)}
}
