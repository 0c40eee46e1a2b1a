package runner_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// changed asks for the difference between two trees. renames maps new names to old.
func changed(t *testing.T, before, after files, renames map[string]string, rules ...config.Rule) runner.Request {
	t.Helper()
	req := request(t, after, rules...)
	req.Stage = runner.Stop
	req.Change = &checks.Change{Before: func(name string) ([]byte, error) { return append([]byte(nil), before[name]...), nil }}
	add := func(file checks.ChangedFile) { req.Change.Files = append(req.Change.Files, file) }
	for name, content := range after {
		if old, existed := before[name]; renames[name] != "" {
			add(checks.ChangedFile{Path: name, Kind: checks.Renamed, From: renames[name]})
		} else if !existed {
			add(checks.ChangedFile{Path: name, Kind: checks.Added})
		} else if old != content {
			add(checks.ChangedFile{Path: name, Kind: checks.Modified})
		}
	}
	for name := range before {
		if _, kept := after[name]; !kept && !slices.Contains(slices.Collect(maps.Values(renames)), name) {
			add(checks.ChangedFile{Path: name, Kind: checks.Deleted})
		}
	}
	return req
}

func TestOnlyNewFaultsAreErrors(t *testing.T) {
	all := rule("*", words())
	result := expect(t, changed(t, files{"a": "bad1", "b": "bad"}, files{"a": "new\nbad1", "b": "bad"}, nil, all),
		"verified", "words passed", "a:2 warning", "a is verified")
	wantText(t, result.Findings[0].Message, "older than this change")

	// Of two equal faults, the one on the new line is the error.
	expect(t, changed(t, files{"a": "old bad"}, files{"a": "new bad\nold bad"}, nil, all),
		"failed", "words failed", "a:1 error", "a:2 warning", "a is failed")
	// Mending one fault does not pay for another.
	expect(t, changed(t, files{"a": "bad1", "b": ""}, files{"a": "bad2", "b": "bad1"}, nil, all),
		"failed", "words failed", "a:1 error", "b:1 error", "a is failed", "b is failed")
	expect(t, changed(t, files{"a": "bad"}, files{"b": "bad"}, map[string]string{"b": "a"}, all),
		"verified", "words passed", "b:1 warning", "b is verified")
	// A silenced fault does not pay either.
	expect(t, changed(t, files{"a": "bad # gatepost:ignore words"}, files{"a": "bad # gatepost:ignore words\nbad"}, nil, all),
		"failed", "words failed", "a:2 error", "a is failed")
}

func TestTheBaselineRunsOnlyInDoubt(t *testing.T) {
	var baselines []string
	spy := check("words", func(pass *checks.Pass) error {
		if pass.Overlay != nil {
			baselines = append(baselines, strings.Join(pass.Files, " "))
		}
		return reportWords(pass, pass.Files)
	})
	run(t, changed(t, files{"a": ""}, files{"a": "odd", "new": "bad"}, nil, rule("*", spy)))
	run(t, changed(t, files{"a": "", "b": ""}, files{"a": "fine", "b": "bad", "new": "bad"}, nil, rule("*", spy)))
	spy.NoBaseline = true
	expect(t, changed(t, files{"a": "bad"}, files{"a": "bad\n"}, nil, rule("*", spy)), "failed", "words failed", "a:1 error", "a is failed")
	if !slices.Equal(baselines, []string{"b"}) {
		t.Errorf("baselines ran on %q", baselines)
	}
}

func TestABrokenBaselineHidesNothing(t *testing.T) {
	before, after := files{"a": "bad"}, files{"a": "bad\n"}
	unreadable := changed(t, before, after, nil, rule("*", words()))
	unreadable.Change.Before = func(string) ([]byte, error) { return nil, errors.New("object is missing") }
	crashing := changed(t, before, after, nil, rule("*", check("words", func(pass *checks.Pass) error {
		if err := reportWords(pass, pass.Files); pass.Overlay == nil {
			return err
		}
		panic("boom")
	})))
	for _, req := range []runner.Request{unreadable, crashing} {
		wantText(t, expect(t, req, "failed", "words failed", "a:1 error", "a is failed").Checks[0].Reason, "may be older")
	}
}

// links is a whole-site check of content/index, each line of which names a file.
func links() *checks.Check {
	c := check("links", func(pass *checks.Pass) error {
		index, err := pass.ReadFile("content/index")
		for i, target := range strings.Fields(string(index)) {
			if _, err := pass.ReadFile(target); errors.Is(err, fs.ErrNotExist) {
				pass.Report(checks.Finding{File: "content/index", Line: i + 1, Message: target})
			}
		}
		return err
	})
	c.AffectedBy = site.AffectedBy
	return c
}

func TestAChangeAnswersForWhatItBreaksElsewhere(t *testing.T) {
	before := files{"hugo.toml": "", "content/index": "long-gone\nstatic/logo", "content/a": "", "static/logo": "", "README": ""}
	with := func(edit func(files)) runner.Request {
		after := maps.Clone(before)
		edit(after)
		return changed(t, before, after, nil, rule("content/*", links()))
	}
	expect(t, with(func(f files) { f["README"] = "new" }), "skipped")
	expect(t, with(func(f files) { f["layouts/page.html"] = "new" }), "verified", "links passed", "layouts/page.html is verified")
	result := expect(t, with(func(f files) { delete(f, "static/logo") }), "failed", "links failed", "content/index:2 error", "static/logo is failed")
	if result.Artifacts[0].Hash != "" {
		t.Error("a deleted file has a hash")
	}

	// A later edit is not blamed for a fault in a file that the run wrote earlier.
	req := with(func(f files) { f["content/index"], f["content/a"] = "typo", "new" })
	req.Paths = []string{"content/a"}
	expect(t, req, "failed", "links failed", "content/index:1 error", "content/a is unverified")
}

func TestDeletions(t *testing.T) {
	var deleted []string
	suite := check("suite", func(pass *checks.Pass) error { deleted = pass.Deleted; return nil })
	suite.RunsOnDeletion = func(any) bool { return true }
	req := changed(t, files{"a.go": "", "b.go": ""}, files{"b.txt": ""}, map[string]string{"b.txt": "b.go"}, rule("*.go", words(), suite))
	expect(t, req, "verified", "suite passed", "a.go is verified", "b.go is verified")
	if !slices.Equal(deleted, []string{"a.go", "b.go"}) {
		t.Errorf("deleted: %q", deleted)
	}
}

func TestErrorsAreExactlyTheSurplus(t *testing.T) {
	content := rapid.SliceOfN(rapid.SampledFrom([]string{"bad1 ", "bad2 ", "fine ", "\n"}), 0, 12)
	rapid.Check(t, func(rt *rapid.T) {
		before, after := strings.Join(content.Draw(rt, "before"), ""), strings.Join(content.Draw(rt, "after"), "")
		want := 0
		for _, fault := range []string{"bad1", "bad2"} {
			want += max(strings.Count(after, fault)-strings.Count(before, fault), 0)
		}
		result := run(t, changed(t, files{"a": before}, files{"a": after}, nil, rule("*", words())))
		if got := result.Count(checks.Error); got != want {
			rt.Fatalf("%d errors, want %d", got, want)
		}
	})
}

func TestAChangedYardstickHasAllFilesChecked(t *testing.T) {
	c := check("words", func(pass *checks.Pass) error {
		list, err := pass.ReadFile("banned")
		for _, name := range pass.Files {
			if content, _ := pass.ReadFile(name); strings.Contains(string(list), string(content)) {
				pass.Report(checks.Finding{File: name, Line: 1, Message: string(content)})
			}
		}
		return err
	})
	c.RecheckOn = func(_ any, name string) bool { return name == "banned" }
	before := files{"banned": "x", "old.md": "x", "new.md": "y", "fine.md": "z"}
	after := maps.Clone(before)
	after["banned"] = "x y"
	req := changed(t, before, after, nil, rule("*.md", c))
	expect(t, req, "failed", "words failed", "new.md:1 error", "banned is failed")
	if !runner.RulesOf(req.Env, req.Config).Covers("banned") {
		t.Error("a change to the list starts no check")
	}
}

func TestAFileThatMovesUnderARuleBringsNoOlderFault(t *testing.T) {
	expect(t, changed(t, files{"draft": "bad"}, files{"a.md": "bad"}, map[string]string{"a.md": "draft"}, rule("*.md", words())),
		"failed", "words failed", "a.md:1 error", "a.md is failed")
}

func TestFilesThatAreJudgedTogetherAreSoInTheBaseline(t *testing.T) {
	c := check("needs", func(pass *checks.Pass) error {
		if pass.Examined(pass.Files...); !slices.Contains(pass.Files, "b") {
			pass.Report(checks.Finding{File: "a", Line: 1, Message: "needs b"})
		}
		return nil
	})
	c.RecheckOn = func(any, string) bool { return true }
	expect(t, changed(t, files{"a": "", "b": ""}, files{"a": ""}, nil, rule("*", c)),
		"failed", "needs failed", "a:1 error", "b is failed")
}

func TestAnOlderFaultThatHidesAFileLeavesItUnverified(t *testing.T) {
	c := check("parse", func(pass *checks.Pass) error {
		pass.Report(checks.Finding{File: "a", Line: 1, Message: "does not parse", Unread: true})
		return nil
	})
	result := run(t, changed(t, files{"a": "["}, files{"a": "[ bad"}, nil, rule("*", c, words())))
	wantText(t, result.Checks[0].Reason, "a cannot be read")
	if result = run(t, changed(t, files{"a": "["}, files{"a": "[ x"}, nil, rule("*", c, words()))); result.Status != runner.Incomplete {
		t.Errorf("the status is %s", result.Status)
	}
}
