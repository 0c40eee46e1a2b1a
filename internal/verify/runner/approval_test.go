package runner_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// approving returns the request with these changes approved, and no others.
func approving(req runner.Request, changes ...runner.CheckChange) runner.Request {
	req.Approved = func(key string) bool {
		return slices.ContainsFunc(changes, func(change runner.CheckChange) bool { return change.Key == key })
	}
	return req
}

func TestANewCommentNeedsApproval(t *testing.T) {
	const silenced = "# gatepost:ignore words\nbad1"
	edit := func(before, after string) runner.Request {
		return approving(changed(t, files{"a": before}, files{"a": after}, nil, rule("*", words())))
	}
	req := edit("", silenced)
	result := expect(t, req, "failed", "words failed", "a:2 error", "a is failed")
	wantText(t, result.Findings[0].Help, "comment at line 1 silences nothing until a person approves it")
	if listed := runner.CheckChanges(req); len(listed) != 1 || !slices.Equal(listed, result.Unapproved) {
		t.Fatalf("listed %v, unapproved %v", listed, result.Unapproved)
	}

	// The approval survives other edits and line endings, but covers neither a copy nor another fault.
	approved := result.Unapproved
	result = expect(t, approving(edit("", "more\r\n# gatepost:ignore words\r\nbad1\r\n"), approved...),
		"verified", "words passed", "a is verified")
	if want := (runner.Silenced{File: "a", Line: 3, Check: "words"}); !slices.Equal(result.SilencedAt, []runner.Silenced{want}) {
		t.Errorf("silenced %v", result.SilencedAt)
	}
	expect(t, approving(edit("", silenced+"\n"+silenced), approved...), "failed", "words failed", "a:4 error", "a is failed")
	expect(t, approving(edit("", silenced+" bad2"), approved...),
		"failed", "words failed", "a:2 error", "a:2 error", "a is failed")

	// An old comment needs none. It cannot be moved to a new fault, and its own stays older.
	if result = expect(t, edit(silenced, "more\n"+silenced), "verified", "words passed", "a is verified"); result.Unapproved != nil {
		t.Errorf("an old comment is unapproved: %v", result.Unapproved)
	}
	expect(t, edit(silenced, "# gatepost:ignore words\nbad2"), "failed", "words failed", "a:2 error", "a is failed")
	expect(t, edit(silenced, silenced+" more"), "verified", "words passed", "a:2 warning", "a is verified")
	expect(t, approving(changed(t, files{"a": silenced}, files{"b": silenced}, map[string]string{"b": "a"}, rule("*", words()))),
		"verified", "words passed", "b is verified")
}

func TestAChecksOwnCommentNeedsApproval(t *testing.T) {
	lint := check("lint", func(pass *checks.Pass) error {
		if content, _ := pass.ReadFile("a"); strings.HasPrefix(string(content), "off") && pass.Honors("a", 1) {
			return nil
		}
		return reportWords(pass, pass.Files)
	})
	lint.Comments = func(_ string, content []byte) []checks.Comment {
		if strings.HasPrefix(string(content), "off") {
			return []checks.Comment{{Line: 1, Text: "off"}}
		}
		return nil
	}
	req := approving(changed(t, files{"a": ""}, files{"a": "off\nbad"}, nil, rule("*", lint)))
	result := expect(t, req, "failed", "lint failed", "a:2 error", "a is failed")
	wantText(t, result.Findings[0].Help, "approves")
	expect(t, approving(req, result.Unapproved...), "verified", "lint passed", "a is verified")
}

// configurable is words, unless a file in rules says "off" or names one that does.
func configurable() *checks.Check {
	c := check("words", func(pass *checks.Pass) error {
		entries, _ := fs.ReadDir(pass.SettingsFS(), "rules")
		for _, entry := range entries {
			setting, _ := pass.ReadSetting("rules/" + entry.Name())
			if name, extends := strings.CutPrefix(string(setting), "extends "); extends {
				setting, _ = pass.ReadSetting(name)
			}
			if string(setting) == "off" {
				return nil
			}
		}
		return reportWords(pass, pass.Files)
	})
	c.Settings = func(any, *checks.Tree) []string { return []string{"rules"} }
	return c
}

func TestChangedSettingsNeedApproval(t *testing.T) {
	for name, c := range map[string]struct{ before, after files }{
		"added":    {files{}, files{"rules/a": "off"}},
		"modified": {files{"rules/a": "on"}, files{"rules/a": "off"}},
		"extended": {files{"rules/a": "extends shared", "shared": "on"}, files{"rules/a": "extends shared", "shared": "off"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.after["page"] = "bad"
			req := approving(changed(t, c.before, c.after, nil, rule("page", configurable())))
			result := expect(t, req, "failed", "words failed", "page:1 error", "page is failed")
			if len(result.Unapproved) != 1 {
				t.Fatalf("unapproved: %v", result.Unapproved)
			}
			expect(t, approving(req, result.Unapproved...), "verified", "words passed", "page is verified")
		})
	}
	req := changed(t, files{"rules/a": "x"}, files{"elsewhere": "x"}, map[string]string{"elsewhere": "rules/a"}, rule("page", configurable()))
	if changes := runner.CheckChanges(req); len(changes) != 1 || changes[0].File != "rules/a" {
		t.Errorf("moving a setting away gives %v", changes)
	}
	if rules := runner.RulesOf(req.Env, req.Config); !rules.Settings("rules/deep/b") || rules.Settings("rulesets") {
		t.Error("the settings are not what lies in their folder")
	}
}

func TestAProgramWhoseScriptChangedCannotPass(t *testing.T) {
	program := passing("program")
	program.StartsProgram, program.RunsOnDeletion = true, func(any) bool { return true }
	program.Settings = func(any, *checks.Tree) []string { return []string{"test.sh"} }
	req := approving(changed(t, files{"test.sh": "exit 1"}, files{"test.sh": ""}, nil, rule("*.py", program)))
	result := expect(t, req, "incomplete", "program skipped", "test.sh is unverified")
	wantText(t, result.Checks[0].Reason, "test.sh")
	expect(t, approving(req, result.Unapproved...), "verified", "program passed", "test.sh is verified")

	// The approval is for that content alone.
	req = changed(t, files{"test.sh": "exit 1"}, files{"test.sh": "true"}, nil, rule("*.py", program))
	expect(t, approving(req, result.Unapproved...), "incomplete", "program skipped", "test.sh is unverified")
}

func TestAProgramWhoseRecipeChangedCannotPass(t *testing.T) {
	program := passing("program")
	program.StartsProgram, program.RunsOnDeletion = true, func(any) bool { return true }
	program.Recipe = func(_ any, tree *checks.Tree) checks.Recipe {
		content, _ := tree.ReadFile("tasks")
		return checks.Recipe{Steps: strings.Fields(string(content))[:1], Files: []string{"tasks"}}
	}
	edit := func(now string) runner.Request {
		return changed(t, files{"tasks": "pytest a", "a.py": ""}, files{"tasks": now, "a.py": "x"}, nil,
			rule("*.py", program))
	}
	expect(t, approving(edit("pytest b")), "verified", "program passed", "a.py is verified")
	result := expect(t, approving(edit("true a")), "incomplete", "program skipped",
		"a.py is unverified", "tasks is unverified")
	wantText(t, result.Unapproved[0].Text, "a check now runs true")

	// The approval holds while the rest of the file changes, and for no other recipe.
	expect(t, approving(edit("true b"), result.Unapproved...), "verified", "program passed",
		"a.py is verified", "tasks is verified")
	expect(t, approving(edit("echo a"), result.Unapproved...), "incomplete", "program skipped",
		"a.py is unverified", "tasks is unverified")
}
