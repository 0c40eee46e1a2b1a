//go:build unix

package hook_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

// newSite commits the demo site, which gets the default rules, and starts a run.
func newSite(t *testing.T, files ...string) *workspace {
	t.Helper()
	w := newWorkspace(t)
	if err := os.CopyFS(w.Dir, os.DirFS(filepath.Join(testbin.Root(), "fixtures", "demo-site"))); err != nil {
		t.Fatal(err)
	}
	w.Commit(files...)
	w.send("SessionStart", object{"source": "startup"})
	return w
}

func page(body string) string { return "---\ntitle: A page\n---\n\n" + body + "\n" }

func TestACleanEditIsSilentWhileAnotherFileFails(t *testing.T) {
	w := newSite(t, "content/old.md", page("An [old fault](/gone/)."),
		"gatepost.yaml", "after_tool: {match: {artifact: content/**}, checks: [links.internal]}\n")
	r := w.write("content/a.md", page("See [b](/b/)."))
	w.says(r, "content/a.md:5", "/b/")
	w.omits(r, "/gone/")
	w.silent(w.write("content/c.md", page("Clean.")))
	w.says(w.gatepost("", "status", "s1"), "a.md is failed", "c.md is unverified")
	w.says(w.write("content/a.md", page("Do see [b](/b/).")), "content/a.md:5")

	w.silent(w.write("content/b.md", page("Mends a.")))
	w.says(w.gatepost("", "status", "s1"), "a.md is unverified")
	w.silent(w.endsAs("verified"))
}

func TestTakingAwayWhatTheRunAddedReportsTheLinksToIt(t *testing.T) {
	w := newSite(t)
	w.silent(w.write("content/b.md", page("## Part")))
	w.silent(w.write("content/a.md", page("See [b](/b/#part).")))
	w.says(w.write("content/b.md", page("## Section")), "content/a.md:5", "no such anchor")
	w.says(w.gatepost("", "status", "s1"), "a.md is failed")
	w.says(w.shell("rm content/b.md"), "content/a.md:5", "nothing is published")
}

func TestAClientThatReportsNoStartNeedsNoGit(t *testing.T) {
	w := newSite(t)
	if err := errors.Join(os.RemoveAll(w.Path(".git")), os.RemoveAll(w.stateDir())); err != nil {
		t.Fatal(err)
	}
	w.says(w.shell("mv content/brewing.md brewing.txt"), "content/_index.md:5")
}

func TestRenamingAPageReportsTheLinksItBroke(t *testing.T) {
	w := newSite(t)
	w.says(w.shell("mv content/brewing.md content/brew.md"), "content/_index.md:5", "first-flush.md:6")
	w.silent(w.shell("mv content/brew.md content/brewing.md"))
	w.silent(w.send("Stop", nil))
}
