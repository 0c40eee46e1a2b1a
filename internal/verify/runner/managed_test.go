package runner_test

import (
	"testing"

	"github.com/gatepost/gatepost/checks/markdownlint"
)

func TestNothingInAProjectLiftsAManagedCheck(t *testing.T) {
	const reversed = "(text)[https://example.com]\n"
	for name, tree := range map[string]files{
		"gatepost's comment":   {"a.md": "<!-- gatepost:ignore lint.markdown -->\n" + reversed},
		"the linter's comment": {"a.md": "<!-- markdownlint-disable -->\n" + reversed},
		"its settings":         {"a.md": "Text\n" + reversed, ".markdownlint.json": `{"default": false}`},
		"its ignore file":      {"a.md": "Text\n" + reversed, ".markdownlintignore": "a.md\n"},
	} {
		t.Run(name, func(t *testing.T) {
			lint := rule("*.md", markdownlint.Check)
			if result := run(t, request(t, tree, lint)); len(result.Findings) > 0 {
				t.Errorf("the project's own rule finds %+v", result.Findings)
			}
			lint.Managed = true
			result := run(t, request(t, tree, lint))
			if result.Status != "failed" || result.Silenced > 0 {
				t.Errorf("the managed rule gives %+v", result)
			}
		})
	}
}

func TestAManagedCheckReadsTheSettingsThatItNames(t *testing.T) {
	lint := rule("*.md", markdownlint.Check)
	lint.Managed, lint.Checks[0].Options = true, &markdownlint.Options{Config: ".markdownlint.json"}
	tree := files{"a.md": "(text)[https://example.com]\n", ".markdownlint.json": `{"default": false}`}
	expect(t, request(t, tree, lint), "verified", "lint.markdown passed", "a.md is verified")
}

func TestTheBaselineFileAcceptsNothingForAManagedCheck(t *testing.T) {
	req := request(t, files{"a.txt": "bad\n"}, rule("*.txt", words()))
	req.Accept = true
	run(t, req)
	req.Accept, req.Config.AfterTool[0].Managed = false, true
	if result := run(t, req); result.Status != "failed" {
		t.Errorf("got %+v", result)
	}
}
