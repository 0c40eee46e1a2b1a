package ci

import (
	"path"
	"path/filepath"

	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/project"
)

// onlySite returns the folder of the Hugo site that a run from dir is limited to, so
// that each job of a monorepo's matrix checks its own. It is empty, which stands for
// all sites, unless dir lies below the project's root and holds exactly one.
func onlySite(root, dir string) string {
	working, inside := project.Name(root, dir, ".")
	if !inside || working == "." {
		return ""
	}
	if sites := site.DetectAll(filepath.Join(root, working), site.Config{}); len(sites) == 1 {
		return path.Join(working, sites[0])
	}
	return ""
}
