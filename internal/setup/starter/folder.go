package starter

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	// maxDepth is how many folders down code is looked for.
	maxDepth = 5
	// maxManifestBytes is the size of the largest file that is read for its settings.
	maxManifestBytes = 1 << 20
)

// folder is one folder of the project's own code.
type folder struct {
	files fs.FS
	// dir is relative to the project's root.
	dir      string
	parent   *folder
	children []*folder
	// names are the files in the folder, and below also those in its subfolders.
	names, below []string
}

// listFolders returns the root first, and each folder before those within it.
func listFolders(files fs.FS) []*folder {
	folders := []*folder{{files: files, dir: "."}}
	for i := 0; i < len(folders); i++ {
		current := folders[i]
		entries, _ := fs.ReadDir(files, current.dir)
		for _, entry := range entries {
			name := path.Join(current.dir, entry.Name())
			switch {
			case !entry.IsDir():
				current.names = append(current.names, entry.Name())
				for f := current; f != nil; f = f.parent {
					f.below = append(f.below, entry.Name())
				}
			case strings.Count(name, "/") < maxDepth && !holdsOtherCode(entry.Name()):
				child := &folder{files: files, dir: name, parent: current}
				folders, current.children = append(folders, child), append(current.children, child)
			}
		}
	}
	return folders
}

// holdsOtherCode reports whether a folder of that name holds others' code, samples or output.
func holdsOtherCode(name string) bool {
	return name[0] == '.' || name[0] == '_' || slices.Contains([]string{
		"node_modules", "vendor", "third_party", "venv", "site-packages", "testdata", "fixtures",
		"themes", "content", "static", "public", "dist", "target",
	}, name)
}

// has reports whether the folder has a file whose name matches one of the patterns.
func (f *folder) has(patterns ...string) bool { return anyMatches(f.names, patterns) }

// holds is [folder.has] for the folder and all within it.
func (f *folder) holds(patterns ...string) bool { return anyMatches(f.below, patterns) }

func anyMatches(names, patterns []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		})
	})
}

// nearest returns the first of the names that this folder has, or else the nearest above it.
func (f *folder) nearest(names ...string) string {
	for ; f != nil; f = f.parent {
		if at := slices.IndexFunc(names, func(name string) bool { return f.has(name) }); at >= 0 {
			return names[at]
		}
	}
	return ""
}

// text returns the content of the files that match, joined, each after a line break.
func (f *folder) text(patterns ...string) (joined string) {
	for _, name := range f.names {
		file := path.Join(f.dir, name)
		if !anyMatches([]string{name}, patterns) {
			continue
		}
		if info, err := fs.Stat(f.files, file); err == nil && info.Mode().IsRegular() &&
			info.Size() <= maxManifestBytes {
			content, _ := fs.ReadFile(f.files, file)
			joined += "\n" + strings.TrimPrefix(string(content), "\uFEFF")
		}
	}
	return joined
}
