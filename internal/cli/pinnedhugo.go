package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/project"
)

// pinnedHugoCmd tells the Action which Hugo to install.
type pinnedHugoCmd struct{}

// Run prints the version that the working folder's site pins, else that of the
// first site that pins one, else nothing.
func (*pinnedHugoCmd) Run(a *app) error {
	root, cfg, err := a.load()
	if err != nil {
		return err
	}
	sites := site.DetectAll(root, cfg.Hugo)
	if here, _ := project.Name(root, a.dir, "."); slices.Contains(sites, here) {
		sites = []string{here}
	}
	for _, dir := range sites {
		if pin, ok := site.PinnedVersion(os.DirFS(root), dir); ok {
			_, err = fmt.Fprintln(a.stdout, pin.Version)
			break
		}
	}
	return err
}
