package terraformplan

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// modules is the outline of a project's modules: which blocks stand where, and
// who calls whom. What a configuration means is left to Terraform.
type modules struct {
	tree  *checks.Tree
	byDir map[string]*module
}

type module struct {
	// first is the module's first file. It is empty if the folder is no module.
	first string
	// blocks holds the place of "TYPE.NAME", "data.TYPE.NAME" and "module.NAME".
	blocks map[string]place
	// calls holds the folder of each local module that it calls, by the call's name.
	calls map[string]string
	// remote says that it has a provider, module or backend to fetch or contact.
	remote bool
}

type place struct {
	file string
	line int
}

func isSource(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// at returns a module that was loaded, or an empty one.
func (m *modules) at(dir string) *module { return cmp.Or(m.byDir[dir], &module{}) }

// reached returns dir and the folders of all modules that it calls, however indirectly.
func (m *modules) reached(dir string) []string {
	dirs := []string{dir}
	for i := 0; i < len(dirs); i++ {
		for called := range maps.Values(m.at(dirs[i]).calls) {
			if !slices.Contains(dirs, called) {
				dirs = append(dirs, called)
			}
		}
	}
	return dirs
}

func (m *modules) needNetwork(root string) bool {
	return slices.ContainsFunc(m.reached(root), func(dir string) bool { return m.at(dir).remote })
}

// home returns the folder of the module that a file belongs to: the nearest at or above it.
func (m *modules) home(name string) string {
	dir := path.Dir(name)
	for dir != "." && m.at(dir).first == "" && !isSource(name) {
		dir = path.Dir(dir)
	}
	return dir
}

// covered returns those of the files that a target's plan stands for.
func (m *modules) covered(target target, files, varFiles []string) []string {
	reached, named := m.reached(target.dir), []string{target.saved}
	for _, name := range varFiles {
		named = append(named, path.Join(target.dir, checks.CleanName(name)))
	}
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		return !slices.Contains(named, name) && !slices.Contains(reached, m.home(name))
	})
}

// roots returns the modules that no other calls and that use one of the files.
func (m *modules) roots(ctx context.Context, files []string) ([]string, error) {
	all, err := m.all()
	if err == nil {
		err = m.load(ctx, all)
	}
	touched := map[string]bool{}
	for _, name := range files {
		touched[m.home(name)] = true
	}
	called := map[string]bool{}
	for _, dir := range all {
		for callee := range maps.Values(m.at(dir).calls) {
			called[callee] = callee != dir
		}
	}
	return slices.DeleteFunc(all, func(dir string) bool {
		return called[dir] || !slices.ContainsFunc(m.reached(dir), func(used string) bool { return touched[used] })
	}), err
}

// all returns the project's folders that hold a module, sorted.
func (m *modules) all() ([]string, error) {
	dirs := map[string]bool{}
	err := fs.WalkDir(os.DirFS(m.tree.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		skipped := []string{".git", ".terraform", ".terragrunt-cache", "node_modules"}
		switch {
		case entry == nil:
			return err
		case entry.IsDir() && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && isSource(name):
			dirs[path.Dir(name)] = true
		}
		return nil
	})
	return slices.Sorted(maps.Keys(dirs)), err
}

var instanceKey = lazy.Regexp(`\[(\d+|"(\\.|[^"\\])*")\]`)

// locate returns where a resource is declared. For one that is declared no
// longer, or in a remote module, it gives the nearest place that is known.
func (m *modules) locate(target target, address string) (file string, line int) {
	nearest := place{file: target.saved}
	current := m.at(target.dir)
	if nearest.file == "" {
		nearest.file = current.first
	}
	rest := instanceKey.Get().ReplaceAllString(address, "")
	for strings.HasPrefix(rest, "module.") {
		var call string
		call, rest, _ = strings.Cut(strings.TrimPrefix(rest, "module."), ".")
		if at, declared := current.blocks["module."+call]; declared {
			nearest = at
		}
		dir, local := current.calls[call]
		if !local || strings.HasPrefix(dir, "../") {
			return nearest.file, nearest.line
		}
		current = m.at(dir)
	}
	if at, declared := current.blocks[rest]; declared {
		nearest = at
	}
	return nearest.file, nearest.line
}
