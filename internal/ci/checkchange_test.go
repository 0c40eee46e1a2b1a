package ci_test

import (
	"testing"

	"github.com/gatepost/gatepost/internal/verify/runner"
)

const lintRules = "after_tool:\n  - match: {artifact: '*.md'}\n    checks: [lint.markdown]\n"

func TestAChangeToTheChecksCountsOnceApproved(t *testing.T) {
	const page, fault = "# A\n", "# A\n\n(text)[link.html]"
	for name, c := range map[string]struct {
		file, content, page string
	}{
		"a comment":        {"a.md", fault + " <!-- gatepost:ignore MD011 -->\n", ""},
		"a configuration":  {".markdownlint.json", `{"default": false}`, fault + "\n"},
		"what one extends": {"shared.json", `{"default": false}`, fault + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newForge(t, "gatepost.yaml", lintRules, "a.md", page,
				".markdownlint.json", `{"extends": "shared.json"}`, "shared.json", `{"default": false, "MD011": true}`)
			f.Commit("a.md", c.page, c.file, c.content)
			f.want(runner.Failed, "error gate "+c.file, "error lint.markdown a.md")(f.pullRequest())
			f.approve("writer")
			f.want(runner.Verified, "warning gate "+c.file)(f.pullRequest())
		})
	}
}
