package runner_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// replacer reports each match of a pattern, with a fix that replaces it.
func replacer(pattern, replacement string) *checks.Check {
	return check(pattern, func(pass *checks.Pass) error {
		for _, name := range pass.Files {
			content, err := pass.ReadFile(name)
			if err != nil {
				return err
			}
			for _, at := range regexp.MustCompile(pattern).FindAllIndex(content, -1) {
				pass.Report(checks.Finding{
					File: name, Line: 1, Column: at[0] + 1, Message: string(content[at[0]:at[1]]),
					Fix: &checks.Fix{Text: "replace it", Edits: []checks.Edit{pass.Edit(name, at[0], at[1], replacement)}},
				})
			}
		}
		return nil
	})
}

func TestFixesKeepEveryOtherByte(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		pieces := rapid.SampledFrom([]string{"abc", "abcx", "\r\n", "\n", "\ufeff", "\xff", "é", " "})
		content := strings.Join(rapid.SliceOf(pieces).Draw(rt, "pieces"), "")
		// The second check's fixes overlap the first's, and are needless after them.
		req := request(t, files{"a": content}, rule("a", replacer("abc", "those"), replacer("bcx", "?")))
		req.Fix = runner.FixAll
		result := run(t, req)
		if got := readFile(t, req, "a"); got != strings.ReplaceAll(content, "abc", "those") || result.Status != runner.Verified {
			rt.Fatalf("%s with %q", result.Status, got)
		}
		if len(result.Fixed) != strings.Count(content, "abc") {
			rt.Fatalf("fixed: %v", result.Fixed)
		}
	})
}

func TestHooksFixOnlyNewFaultsOfRulesThatAsk(t *testing.T) {
	asks := rule("a", replacer(`bad\d`, "good"))
	asks.Fix = true
	req := changed(t, files{"a": "bad1"}, files{"a": "bad1 bad2", "b": "bad2"}, nil, asks, rule("b", replacer(`bad\d`, "good")))
	fixedAs := func(want string) {
		t.Helper()
		run(t, req)
		if got := readFile(t, req, "a") + ", " + readFile(t, req, "b"); got != want {
			t.Errorf("the files read %q, want %q", got, want)
		}
	}
	fixedAs("bad1 bad2, bad2")
	req.Fix, req.Config.Mode = runner.FixByRule, config.Observe
	fixedAs("bad1 bad2, bad2")
	req.Config.Mode = config.Enforce
	fixedAs("bad1 good, bad2")
}

func TestAFixInAnotherFileJoinsTheChange(t *testing.T) {
	mender := check("mender", func(pass *checks.Pass) error {
		if content, _ := pass.ReadFile("other"); len(content) == 0 {
			edits := []checks.Edit{pass.Edit("other", 0, 0, "bad")}
			pass.Report(checks.Finding{File: "a", Line: 1, Message: "empty", Fix: &checks.Fix{Edits: edits}})
		}
		return nil
	})
	req := changed(t, files{"other": ""}, files{"a": "", "other": ""}, nil, rule("a", mender), rule("other", words()))
	req.Fix = runner.FixAll
	expect(t, req, "failed", "mender passed", "words failed", "other:1 error", "a is verified", "other is failed")
}

func TestFixesThatAreNotApplied(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	for name, prepare := range map[string]func(*checks.Pass) (checks.Edit, error){
		"the file has changed since": func(*checks.Pass) (checks.Edit, error) {
			return checks.Edit{File: "b", Hash: checks.Hash([]byte("earlier")), Text: "x"}, nil
		},
		"the range is past the end": func(pass *checks.Pass) (checks.Edit, error) { return pass.Edit("b", 2, 9, "x"), nil },
		"the file is read-only": func(pass *checks.Pass) (checks.Edit, error) {
			return pass.Edit("b", 0, 1, "x"), os.Chmod(pass.Abs("b"), 0o400)
		},
		"a link leads out of the project": func(pass *checks.Pass) (checks.Edit, error) {
			_ = os.Rename(pass.Abs("b"), outside)
			err := os.Symlink(outside, pass.Abs("b"))
			return pass.Edit("b", 0, 1, "x"), err
		},
	} {
		req := request(t, files{"a": "one", "b": "two"}, rule("a", check("c", func(pass *checks.Pass) error {
			edit, err := prepare(pass)
			edits := []checks.Edit{pass.Edit("a", 0, 1, "x"), edit}
			pass.Report(checks.Finding{File: "a", Message: "m", Fix: &checks.Fix{Edits: edits}})
			return err
		})))
		req.Fix = runner.FixAll
		result := run(t, req)
		if got := readFile(t, req, "a") + readFile(t, req, "b"); got != "onetwo" || result.Fixed != nil || result.Checks[0].Reason != "" {
			t.Errorf("%s: the files read %q after %+v", name, got, result)
		}
	}
}

func TestFixesThatUndoEachOtherEnd(t *testing.T) {
	req := request(t, files{"a": "x"}, rule("a", replacer("x", "y"), replacer("y", "x")))
	req.Fix = runner.FixAll
	if result := run(t, req); result.Status != runner.Failed {
		t.Errorf("the status is %s", result.Status)
	}
}
