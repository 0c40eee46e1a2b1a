package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Below returns a path and, if it is a folder, all below it but for the skipped folders.
func Below(root string, skipped func(dir string) bool) []string {
	names := []string{root}
	// With the separator, a symbolic link to a folder is followed.
	_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && filepath.Clean(name) != root && skipped(name) {
			return fs.SkipDir
		}
		names = append(names, name)
		return nil // What cannot be read matters all the same.
	})
	return names
}

// packageUser matches the template functions that look into node_modules behind Hugo's back.
var packageUser = regexp.MustCompile(`\b(?:js\.B(?:uild|atch|abel)|css\.(?:Build|Sass|TailwindCSS)|[pP]ostCSS|` +
	`[tT]oCSS|[bB]abel)\b`)

// PackageDirs returns the folders in which the site's npm packages may be.
func (s Spec) PackageDirs() (dirs []string) {
	for dir := s.SiteDir(); ; dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Join(dir, "node_modules"))
		if dir == s.Root || dir == filepath.Dir(dir) {
			return dirs
		}
	}
}

// PackageFiles returns the folders and the code of the npm packages, if a
// template bundles or compiles anything. Those programs do not say what they read.
func (s *Site) PackageFiles(spec Spec) []string {
	var names []string
	dirs := spec.PackageDirs()
	exists := func(dir string) bool {
		_, err := os.Stat(dir)
		return err == nil
	}
	usesPackages := func(name string) bool {
		return filepath.Ext(name) == ".html" && packageUser.Match(spec.Read(name))
	}
	if !slices.ContainsFunc(dirs, exists) {
		return dirs
	}
	if !slices.ContainsFunc(s.TemplateFiles(spec), usesPackages) {
		return nil
	}
	for _, dir := range dirs {
		names = append(names, Below(dir, func(dir string) bool { return filepath.Base(dir) == ".cache" })...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains([]string{".md", ".map", ".txt", ".svg", ".png"}, filepath.Ext(name))
	})
}
