package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/verify/runner"
)

func readFile(t *testing.T, req runner.Request, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(req.Env.Root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// accept returns the baseline file that accepts the faults of a tree.
func accept(t *testing.T, tree files) string {
	t.Helper()
	req := request(t, tree, rule("?", words()))
	req.Accept = true
	if result := run(t, req); result.Status != runner.Verified {
		t.Errorf("accepting gives %s", result.Status)
	}
	return readFile(t, req, runner.BaselineFile)
}

func TestAcceptedFaultsAreOlder(t *testing.T) {
	baseline := accept(t, files{"a": "bad1\nbad2"})
	whole := func(page, baseline string) runner.Request {
		return request(t, files{"a": page, runner.BaselineFile: baseline}, rule("?", words()))
	}
	for _, saved := range []string{baseline, "\ufeff" + strings.ReplaceAll(baseline, "\n", "\r\n")} {
		expect(t, whole("new\nbad2\nbad1", saved), "verified", "words passed", "a:2 warning", "a:3 warning", "a is verified")
	}
	expect(t, whole("bad1\nbad2\nbad1", baseline), "failed", "words failed", "a:1 warning", "a:2 warning", "a:3 error", "a is failed")
	expect(t, whole("bad1", "<<<<<<<"), "failed", "words failed", runner.BaselineFile+":0 warning", "a:1 error", "a is failed")

	req := whole("bad2", baseline)
	wantText(t, run(t, req).Findings[0].Message, "1 of the faults that it accepts are mended")
	if readFile(t, req, runner.BaselineFile) != baseline {
		t.Error("the file was written unasked")
	}
	req.ShrinkBaseline = true
	wantText(t, run(t, req).Findings[0].Help, "they were taken out")
	if got, want := readFile(t, req, runner.BaselineFile), accept(t, files{"a": "bad2"}); got != want {
		t.Errorf("after a check the file is\n%swant\n%s", got, want)
	}
	req = whole("bad2\nbad3", baseline)
	req.Fix = runner.FixAll
	expect(t, req, "failed", "words failed", "a:1 warning", "a:2 error", "a is failed")
	if got, want := readFile(t, req, runner.BaselineFile), accept(t, files{"a": "bad2"}); got != want {
		t.Errorf("after a fix the file is\n%swant\n%s", got, want)
	}
}

func TestAcceptingSomeFilesKeepsTheOthers(t *testing.T) {
	baseline := accept(t, files{"a": "bad1", "b": "bad2"})
	req := request(t, files{"a": "bad3", "b": "", runner.BaselineFile: baseline}, rule("?", words()))
	req.Accept, req.Paths = true, []string{"a"}
	run(t, req)
	if got, want := readFile(t, req, runner.BaselineFile), accept(t, files{"a": "bad3", "b": "bad2"}); got != want {
		t.Errorf("the file is\n%swant\n%s", got, want)
	}
}

func TestTheBaselineFileNeedsApprovalOnlyToGrow(t *testing.T) {
	one, two := accept(t, files{"a": "bad1"}), accept(t, files{"a": "bad1\nbad2"})
	edit := func(page, baseline, newPage, newBaseline string) runner.Request {
		return approving(changed(t, files{"a": page, runner.BaselineFile: baseline},
			files{"a": newPage, runner.BaselineFile: newBaseline}, nil, rule("?", words())))
	}
	req := edit("bad1", one, "bad1\nbad2", two)
	result := expect(t, req, "failed", "words failed", "a:1 warning", "a:2 error", "a is failed")
	expect(t, approving(req, result.Unapproved...), "verified", "words passed", "a:1 warning", "a:2 warning", "a is verified")
	if changes := runner.CheckChanges(edit("bad1\nbad2", two, "bad1", one)); changes != nil {
		t.Errorf("shrinking gives %v", changes)
	}
	// A fault that was mended cannot come back on its old entry, nor count twice.
	expect(t, edit("", one, "bad1", one), "failed", "words failed", "a:1 error", "a is failed")
	expect(t, edit("bad1", one, "bad1\nbad1", one), "failed", "words failed", "a:1 warning", "a:2 error", "a is failed")

	req = edit("bad1", one, "new\nbad1", one)
	req.Config.AfterTool[0].Checks[0].Check.NoBaseline = true
	expect(t, req, "verified", "words passed", "a:2 warning", "a is verified")
}

func TestAcceptedFaultsFollowARenamedFile(t *testing.T) {
	baseline := accept(t, files{"a": "bad1\nbad2"})
	expect(t, request(t, files{"b": "bad1\nbad2", "c": "bad1", runner.BaselineFile: baseline}, rule("?", words())),
		"failed", "words failed", "b:1 warning", "b:2 warning", "c:1 error", "b is verified", "c is failed")

	req := approving(changed(t, files{"a": "bad1\nbad2", runner.BaselineFile: baseline},
		files{"b": "bad1\nbad2", runner.BaselineFile: accept(t, files{"b": "bad1\nbad2"})},
		map[string]string{"b": "a"}, rule("?", words())))
	if result := run(t, req); result.Status != runner.Verified || result.Unapproved != nil {
		t.Errorf("moving the entries is %s, with %v", result.Status, result.Unapproved)
	}
}
