package site

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/layout"
)

// Lost is [checks.Check.Lost] for a check of the rendered site. It names the
// sites that a change leaves without the configuration by which they are found.
func Lost(tree *checks.Tree) (lost []checks.Loss) {
	configs := slices.DeleteFunc(slices.Clone(tree.Change.Files), func(file checks.ChangedFile) bool {
		name := file.OldPath()
		isConfig := layout.IsConfig(path.Base(name)) || strings.Contains(name, "config/_default/")
		return file.Kind == checks.Added || !isConfig
	})
	if len(configs) == 0 {
		return nil
	}
	before, err := tree.Before()
	if err != nil {
		return nil // The checks' own baseline fails in the same way, and says so.
	}
	now := DetectAllFS(os.DirFS(tree.Root))
	for _, dir := range DetectAllFS(before.FS()) {
		i := slices.IndexFunc(configs, func(file checks.ChangedFile) bool { return within(dir, file.OldPath()) })
		if i >= 0 && !slices.Contains(now, dir) {
			lost = append(lost, checks.Loss{File: configs[i].OldPath(), What: fmt.Sprintf("the Hugo site in %q", dir)})
		}
	}
	return lost
}
