//go:build unix

package hook_test

import "testing"

// commitRules fails while any file in src says BUG, as a test suite would.
const commitRules = `after_tool:
  - match: {artifact: "src/**"}
    checks: [command: {name: tests, run: [sh, -c, '! grep -rn BUG src']}]
    when: commit
`

func startWithCommitRules(t *testing.T, more string) *workspace {
	t.Helper()
	w := newWorkspace(t, "gatepost.yaml", commitRules+more, "src/a", "fine\n")
	w.trust()
	w.send("SessionStart", object{"source": "startup"})
	return w
}

func TestChecksRunBeforeACommit(t *testing.T) {
	w := startWithCommitRules(t, "")
	w.omits(w.write("src/a", "BUG\n"), "src/a:1")
	for _, line := range []string{"git commit -am x", "git switch -c topic && git add -A && git commit -m x", "git -C src commit -m x a"} {
		w.says(w.ask(line), `"deny"`, "src/a:1: BUG", "Fix this")
	}
	w.silent(w.ask("git add -A && git status"))

	// The fault is staged, and its fix is not.
	w.run("git add -A")
	w.write("src/a", "mended\n")
	w.says(w.ask("git commit -m x"), `"deny"`, "src/a:1: BUG")
	w.says(w.ask("sed -i s/mended/BUG/ src/a && git commit -am x"), `"deny"`, "Split it")
	w.silent(w.ask("git commit -am \"$(cat <<'E'\nmessage\nE\n)\""))
	w.shell("git commit -qam x")
	w.endsAs("verified")
}

func TestWhatWasChangedBeforeTheRunIsCheckedWithItsCommit(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", commitRules, "src/a", "fine\n")
	w.trust()
	w.Write("src/a", "BUG\n")
	w.says(w.ask("git commit -am x"), `"deny"`, "src/a:1: BUG")
}

func TestChecksRunBeforeAPullRequest(t *testing.T) {
	w := startWithCommitRules(t, "before_tool: {allow: [command: gh pr create *]}\n")
	w.run("git update-ref refs/remotes/origin/main HEAD && git switch -qc topic && echo BUG > src/a && git commit -qam x")
	w.session = "later"
	w.says(w.ask("gh pr create --fill"), `"deny"`, "src/a:1: BUG")
	w.says(w.send("PreToolUse", w.call("mcp__github__create_pull_request", object{"title": "x"})), `"deny"`, "src/a:1: BUG")
}

func TestACommitWhoseChecksCannotRunGoesToThePerson(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", commitRules, "src/a", "fine\n")
	w.write("README.md", "# Changed\n")
	w.silent(w.ask("git commit -am x"))
	w.write("src/a", "changed\n")
	w.says(w.ask("git commit -am x"), `"ask"`, "gatepost trust")
}

func TestObservingStopsNoCommit(t *testing.T) {
	w := startWithCommitRules(t, "mode: observe\n")
	w.write("src/a", "BUG\n")
	answer := w.ask("git commit -am x")
	w.says(answer, "would have stopped", "src/a:1: BUG")
	w.omits(answer, `"deny"`)
}
