package runner_test

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// reads returns a check that reads the files with an extension, and says nothing about it.
func reads(extension string) *checks.Check {
	return &checks.Check{Name: extension, Run: func(_ context.Context, pass *checks.Pass) error {
		for _, name := range pass.Files {
			if path.Ext(name) == "."+extension {
				_, _ = pass.ReadFile(name)
			}
		}
		return nil
	}}
}

func TestAFileThatNoCheckExaminedIsNotVerified(t *testing.T) {
	tree := files{"a.md": "", "b.png": ""}
	result := expect(t, request(t, tree, rule("*", reads("md"))),
		"incomplete", "md passed", "a.md is verified", "b.png is unverified")
	wantText(t, result.Checks[0].Reason, "no check examined b.png")
	expect(t, request(t, tree, rule("*.png", reads("md"))), "incomplete", "md skipped", "b.png is unverified")
	expect(t, request(t, tree, rule("*.png", reads("md"), passing("any"))), "verified", "any passed", "b.png is verified")
}

// includer reads the file that "include" names behind the tree's back, as Hugo would.
func includer() *checks.Check {
	c := check("site", func(pass *checks.Pass) error {
		name, _ := pass.ReadFile("include")
		pass.Used(pass.Abs(string(name)))
		content, replaced := pass.Overlay[string(name)]
		if !replaced {
			content, _ = os.ReadFile(pass.Abs(string(name)))
		}
		switch string(content) {
		case "bad":
			pass.Report(checks.Finding{File: "content/page", Line: 1, Message: "bad"})
		case "broken":
			pass.Block("the site does not build")
		}
		return nil
	})
	c.AffectedBy = func(any, *checks.Tree) func(string) bool {
		return func(name string) bool { return strings.HasPrefix(name, "content/") }
	}
	return c
}

func TestACheckThatReadsBeyondItsFilesRunsOnAnyChange(t *testing.T) {
	change := func(data, readme, newData, newReadme string) runner.Request {
		return changed(t, files{"include": "data", "content/page": "", "data": data, "README": readme},
			files{"include": "data", "content/page": "", "data": newData, "README": newReadme}, nil, rule("content/*", includer()))
	}
	expect(t, change("", "", "", "new"), "skipped")
	expect(t, change("bad", "", "bad", "new"), "skipped")
	expect(t, change("broken", "", "broken", "new"), "skipped")
	if result := expect(t, change("", "", "good", "new"), "verified", "site passed", "data is verified"); result.Artifacts[0].Hash == "" {
		t.Error("a file that turned out to be read has no hash")
	}
	// One check's inputs do not explain why another broke.
	req := change("", "", "", "new")
	broken := check("broken", func(*checks.Pass) error { return errors.New("no reason") })
	broken.AffectedBy = includer().AffectedBy
	req.Config.AfterTool = append(req.Config.AfterTool, rule("content/*", broken))
	expect(t, req, "errored", "broken errored")

	req = change("", "", "bad", "")
	expect(t, req, "failed", "site failed", "content/page:1 error", "data is failed")
	req.Stage = runner.Edit
	expect(t, req, "skipped")
}

func TestABrokenProjectHidesNoFault(t *testing.T) {
	before := files{"include": "data", "data": "broken", "content/page": ""}
	after := files{"include": "data", "data": "broken", "content/page": "bad"}
	expect(t, changed(t, before, after, nil, rule("content/*", includer())),
		"errored", "site errored", "content/page is unverified")
	expect(t, changed(t, before, after, nil, rule("content/*", includer(), words())),
		"failed", "site skipped", "words failed", "content/page:1 error", "content/page is failed")
	// The globs match nothing, as when the configuration that moves the content cannot be read.
	expect(t, request(t, before, rule("docs/*", includer())), "errored", "site errored", "gatepost.yaml:0 warning")
}

func TestPublishingMakesFaultsNew(t *testing.T) {
	req := changed(t, files{"a": "bad draft", "b": "bad"}, files{"a": "bad", "b": "bad too"}, nil, rule("*", words()))
	var failure error
	req.Config.Catalog = []*checks.Check{{Name: "site", Publishes: func(_ context.Context, pass *checks.Pass) ([]string, error) {
		before, err := pass.Before()
		return slices.DeleteFunc(pass.Files, func(name string) bool {
			content, _ := before.ReadFile(name)
			return !strings.Contains(string(content), "draft")
		}), errors.Join(err, failure)
	}}}
	expect(t, req, "failed", "words failed", "a:1 error", "b:1 warning", "a is failed", "b is verified")
	failure = errors.New("cannot tell")
	result := expect(t, req, "failed", "words failed", "a:1 error", "b:1 error", "a is failed", "b is failed")
	wantText(t, result.Checks[0].Reason, "cannot tell")
}

func TestInputs(t *testing.T) {
	outside, soon := filepath.Join(t.TempDir(), "theme"), time.Date(2027, time.May, 1, 0, 0, 0, 0, time.UTC)
	reader := check("reader", func(pass *checks.Pass) error {
		_, _ = pass.ReadFile("missing")
		_, _ = pass.ReadSetting("settings")
		pass.Used(outside, "ignored/folder")
		pass.Expires(soon.Add(time.Hour))
		pass.Expires(soon)
		return nil
	})
	req := changed(t, nil, files{"a": ""}, nil, rule("a", reader))
	result := run(t, req)
	for _, name := range []string{"a", "missing", "settings", "ignored/folder", runner.BaselineFile} {
		if !slices.Contains(result.Inputs, filepath.Join(req.Env.Root, name)) {
			t.Errorf("%s is not among %q", name, result.Inputs)
		}
	}
	if !slices.Contains(result.Inputs, outside) || !result.Expires.Equal(soon) {
		t.Errorf("the inputs are %q, good until %v", result.Inputs, result.Expires)
	}
}

func TestFolders(t *testing.T) {
	req := request(t, files{"site/hugo.toml": "contentDir = 'docs'"})
	folders := runner.RulesOf(req.Env, &config.Config{Catalog: builtin.All()}).Folders()
	for _, name := range []string{"site/docs", "site/layouts", "site/themes", "site/static", runner.BaselineFile} {
		if !slices.Contains(folders, name) {
			t.Errorf("%s is not among %q", name, folders)
		}
	}
}

func TestNamesNeedNotBeUTF8(t *testing.T) {
	const name = "caf\xe9/men\xfc.md"
	if err := os.Mkdir(filepath.Join(t.TempDir(), path.Dir(name)), 0o700); err != nil {
		return // This file system holds no such names, so no project can.
	}
	expect(t, request(t, files{name: "bad"}, rule("**/*.md", words())), "failed", "words failed", name+":1 error", name+" is failed")
}

func TestTheCommitStageRunsOnlyItsRules(t *testing.T) {
	tests := rule("*", passing("tests"))
	tests.When = config.Commit
	req := changed(t, nil, files{"a": ""}, nil, rule("*", passing("lint")), tests)
	expect(t, req, "verified", "lint passed", "tests passed", "a is verified")
	req.Stage = runner.Commit
	expect(t, req, "verified", "tests passed", "a is verified")
	req.Stage = runner.Edit
	expect(t, req, "incomplete", "lint passed", "a is unverified")
}

func TestNames(t *testing.T) {
	req := request(t, nil, rule("** docs/** !docs/old/**", passing("a")), rule("**/*", passing("b")))
	for name, want := range map[string]bool{"docs/x.md": true, "docs/old/x.md": false, ".env": false} {
		if runner.RulesOf(req.Env, req.Config).Names(name) != want {
			t.Errorf("%s: named is %t", name, !want)
		}
	}
}

func TestAChangeBehindALinkedFolder(t *testing.T) {
	site := words()
	site.Folders = func(any, *checks.Tree) []string { return []string{"content"} }
	req := approving(changed(t, files{"src/a": "bad1"}, files{"src/a": "bad1\nbad2 # gatepost:ignore words"}, nil,
		rule("content/*", site), rule("**", passing("all"))))
	if err := os.Symlink("src", filepath.Join(req.Env.Root, "content")); err != nil {
		t.Fatal(err)
	}
	result := expect(t, req, "failed", "words failed", "all passed",
		"content/a:1 warning", "content/a:2 error", "content/a is failed", "src/a is verified")
	if len(result.Unapproved) != 1 || result.Unapproved[0].File != "src/a" {
		t.Errorf("unapproved: %v", result.Unapproved)
	}
}
