package ci

import (
	"io/fs"
	"os"
	"path"
	"strconv"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/event"
)

// findSite returns the folder of the Hugo site that a run from dir is about, or
// "". One under dir comes before the project's first, so that each job of a
// monorepo's matrix checks its own. files is the project, in a commit or on disk.
func findSite(files fs.FS, root, dir string) string {
	working, _ := project.Name(root, dir, ".")
	for _, from := range []string{working, "."} {
		if below, err := fs.Sub(files, from); err == nil {
			if found, ok := site.DetectFS(below); ok {
				return path.Join(from, found)
			}
		}
	}
	return ""
}

// lostSite objects if the base's site is no longer the one that is found. The
// change would otherwise escape its checks by removing the site's configuration
// or adding a decoy.
func (c *change) lostSite(judging *settings, dir string) []event.Answered {
	if judging.config.Hugo.Dir != "" {
		return nil
	}
	before := findSite(c.repo.FS(c.fork), c.root, dir)
	if before == "" || before == findSite(os.DirFS(c.root), c.root, dir) {
		return nil
	}
	answer := event.Answered{
		Event:   eventOf(checks.ChangedFile{Path: before, Kind: checks.Deleted}),
		Verdict: event.Verdict{Decision: event.Allow},
	}
	requireApproval(&answer.Verdict, "the Hugo site in "+strconv.Quote(before)+" is no longer the one that is checked")
	return []event.Answered{answer}
}
