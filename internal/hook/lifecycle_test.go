//go:build unix

package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/testbin"
)

const (
	asks   = `"permissionDecision":"ask"`
	denies = `"permissionDecision":"deny"`
	blocks = `"decision":"block"`
)

func TestGatesToolCalls(t *testing.T) {
	w := newWorkspace(t)
	w.silent(w.ask("git status"))
	w.says(w.ask("git push"), asks, "external_write", "gatepost approve")
	w.says(w.ask("rm -rf ~"), denies, "destructive")
	w.silent(w.send("PermissionRequest", w.call("Bash", object{"command": "git push"})))
	w.says(w.send("PermissionRequest", w.call("Bash", object{"command": "rm -rf ~"})), `"behavior":"deny"`)
	w.expectLines("before_tool", 3)
	if status := w.Git("status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("the tree changed: %s", status)
	}
}

func TestSendsTheAgentBackUntilItsWorkPasses(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO)
	w.trust()
	w.says(w.write("docs/a.md", "text\nTODO\n"), "additionalContext", "docs/a.md:2")
	w.silent(w.write("docs/b.md", "text\n"))
	w.silent(w.write("notes.txt", "TODO\n"))
	w.says(w.send("Stop", nil), blocks, "round 1 of 3", "docs/a.md:2")
	w.silent(w.write("docs/a.md", "text\n"))
	w.silent(w.send("Stop", nil))
	if r := w.gatepost("", "status", "s1"); r.status != 0 {
		t.Errorf("the run is not verified: %v", r)
	}
}

func TestGivesUpAfterTheLastRound(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO+"stop_rounds: 2\n")
	w.trust()
	w.write("docs/a.md", "TODO\n")
	w.says(w.send("Stop", nil), blocks, "round 1 of 2")
	w.says(w.send("Stop", nil), blocks, "round 2 of 2")
	last := w.send("Stop", nil)
	w.omits(last, blocks)
	w.says(last, "ends as failed")
	w.says(w.gatepost("", "status", "s1"), "failed")

	w.send("UserPromptSubmit", object{"prompt": "try again"})
	w.says(w.send("Stop", nil), blocks, "round 1 of 2")
}

func TestAFailingFileThatIsRemovedAgainNoLongerCounts(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO)
	w.trust()
	w.write("docs/a.md", "TODO\n")
	w.silent(w.shell("rm docs/a.md"))
	w.silent(w.send("Stop", nil))
}

func TestAFailingFileCountsAgainWhenGitBringsItBack(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO)
	w.trust()
	w.says(w.shell("mkdir docs && echo TODO > docs/a.md"), "docs/a.md:1")
	const git = "git -c user.name=test -c user.email=test@example.com "
	w.silent(w.shell(git + "stash -qu"))
	w.says(w.shell("git stash pop -q"), "docs/a.md:1")
	w.shell("git switch -qc side && git add . && " + git + "commit -qm side")
	w.silent(w.shell("git switch -q main"))
	w.says(w.shell("git switch -q side"), "docs/a.md:1")
}

func TestAProjectsGateSeesTheStateOfTheFiles(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO, ".gatepost/policy/p.rego", `package gatepost.gates.p
objections contains {"class": "unchecked", "decision": "deny", "message": name} if {
	input.tool == "shell"
	some name, "failed" in input.run.artifacts
}`)
	w.trust()
	w.write("docs/a.md", "TODO\n")
	w.says(w.ask("ls"), denies, "docs/a.md")
}

func TestStopRulesRunOnlyAtAStopThatFollowsAChange(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", `after_tool:
  match: {artifact: "*.go"}
  checks: [command: {run: [sh, -c, 'echo ran >> "$HOME/suite.log"']}]
  when: stop
`)
	w.trust()
	expectRuns := func(want int) {
		t.Helper()
		if got := strings.Count(w.stored(w.home, "suite.log"), "ran"); got != want {
			t.Errorf("the suite ran %d times, want %d", got, want)
		}
	}
	w.silent(w.write("a.go", "package a\n"))
	expectRuns(0)
	w.silent(w.send("Stop", nil))
	w.silent(w.send("Stop", nil))
	expectRuns(1)
	w.Write("a.go", "package b\n")
	w.silent(w.send("Stop", nil))
	w.silent(w.send("SessionEnd", nil))
	expectRuns(2)
}

func TestVerifiesWhatShellCommandsChange(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO, "docs/a.md", "text\n")
	w.Git("switch", "-qc", "side")
	w.Commit("docs/theirs.md", "TODO\n")
	w.Git("switch", "-q", "main")
	w.trust()
	w.send("SessionStart", object{"source": "startup"})

	w.Write("docs/mine.md", "TODO\n")
	w.silent(w.shell("git switch -q side"))
	w.omits(w.send("Stop", nil), blocks)

	r := w.shell("echo TODO >> docs/a.md; false")
	w.says(r, "docs/a.md:2")
	w.omits(r, "mine.md")
}

func TestARunKeepsItsProject(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO, "vendor/gatepost.yaml", "after_tool: []\n")
	w.trust()
	w.send("SessionStart", object{"source": "startup"})
	w.cwd = w.Path("vendor")
	w.says(w.write("docs/a.md", "TODO\n"), "docs/a.md:1")
	w.cwd = w.home
	w.says(w.ask("touch notes.txt"), asks, "out_of_scope")
}

func TestHandlesACallOnceForTwoConfigurations(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO+"context: {content: Be brief.}\n")
	w.trust()
	twice := func(event string, fields object) (first, second reply) {
		return w.send(event, fields, "--from", "user"), w.send(event, fields, "--from", "project")
	}

	first, second := twice("SessionStart", object{"source": "startup"})
	w.says(first, "Be brief.")
	w.silent(second)

	first, second = twice("PreToolUse", w.call("Bash", object{"command": "rm -rf ~"}))
	w.says(first, denies)
	w.says(second, denies)
	w.expectLines("before_tool", 1)

	w.Write("docs/a.md", "TODO\n")
	first, second = twice("PostToolUse", w.call("Write", object{"file_path": "docs/a.md", "content": "TODO\n"}))
	w.says(first, "docs/a.md:1")
	w.silent(second)
	w.expectLines("after_tool", 1)

	for _, round := range []string{"round 1", "round 2"} {
		first, second = twice("Stop", nil)
		w.says(first, blocks, round)
		w.silent(second)
	}
}

func TestInjectsContextInOrder(t *testing.T) {
	w := newWorkspace(t, "rules.md", "\ufeffFrom a file.\r\n", "gatepost.yaml", `context:
  - content: Last but one.
  - {mode: prepend, content: First.}
  - {mode: append, content_file: rules.md}
  - {content: Cite sources., condition: {agent_name: researcher}}
  - {content: Each prompt., condition: {event: prompt_submit}}
`)
	untrusted := w.send("SessionStart", object{"source": "startup"})
	w.omits(untrusted, "First.")
	w.says(untrusted, "gatepost trust", "context")

	w.trust()
	for _, source := range []string{"startup", "resume", "compact"} {
		r := w.send("SessionStart", object{"source": source})
		w.says(r, "First.", "gatepost note", `Last but one.\n\nFrom a file."`)
		w.omits(r, "Cite sources.")
		w.omits(r, "Each prompt.")
	}
	w.says(w.send("SubagentStart", object{"agent_id": "a", "agent_type": "researcher"}), "First.", "Cite sources.")
	prompt := w.send("UserPromptSubmit", object{"prompt": "go"})
	w.says(prompt, "Each prompt.")
	w.omits(prompt, "First.")
	w.silent(w.send("PreCompact", nil))

	w.Write("rules.md", strings.Repeat("Many words. ", 800))
	w.trust()
	w.says(w.send("SessionStart", object{"source": "resume"}), "tokens")
}

func TestEachNameOfAStartGetsTheContext(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", "context: {content: Be brief.}\n")
	w.trust()
	for _, name := range []string{"agent:session:start", "agent:bootstrap"} {
		w.says(w.gatepost(encode(object{"event": name, "run_id": "r"}), "hook", "--agent", "generic"), "Be brief.")
	}
}

func TestObserveModeStopsNothing(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO+"mode: observe\n")
	w.says(w.ask("git push"), asks, "gatepost trust")
	w.trust()
	r := w.ask("git push")
	w.omits(r, "permissionDecision")
	w.says(r, "would have stopped")
	w.says(w.write("docs/a.md", "TODO\n"), "docs/a.md:1")
	w.omits(w.send("Stop", nil), blocks)
}

func TestNothingIsPublishedBeforeItIsChecked(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO+"before_tool: {allow: [command: git push]}\n")
	w.trust()
	w.silent(w.ask("git push"))
	w.write("docs/a.md", "TODO\n")
	w.says(w.ask("git push"), asks)
	w.silent(w.write("docs/a.md", "done\n"))
	w.silent(w.ask("git push"))
	w.Write("docs/a.md", "TODO again\n")
	w.says(w.ask("git push"), asks)
}

func TestRulesThatWaitForTheStopRunBeforeAnExceptionPublishes(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO+"    when: stop\nbefore_tool: {allow: [command: git push]}\n")
	w.trust()
	w.silent(w.write("docs/a.md", "TODO\n"))
	w.says(w.ask("npm publish"), asks)
	w.expectLines("check", 0)
	r := w.ask("git push")
	w.says(r, asks, "are verified, and they are not", "docs/a.md:1")
	w.omits(r, "gatepost allow")

	w.silent(w.write("docs/a.md", "done\n"))
	w.silent(w.ask("git add docs/a.md && git commit -m done && git push"))
	w.says(w.ask("echo TODO > docs/b.md && git add . && git commit -m more && git push"), denies, "Split it")
}

func TestACommandWhoseStartWasNotSeenOwnsNoCommit(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", noTODO, "docs/old.md", "TODO\n")
	w.trust()
	w.Write("docs/new.md", "TODO\n")
	r := w.send("PostToolUse", w.call("Bash", object{"command": "make docs"}))
	w.says(r, "docs/new.md:1")
	w.omits(r, "old.md")
}

func TestThePromptGateExample(t *testing.T) {
	w := newWorkspace(t)
	if err := os.CopyFS(w.Dir, os.DirFS(filepath.Join(testbin.Root(), "fixtures", "prompt-gate"))); err != nil {
		t.Fatal(err)
	}
	w.trust()
	w.says(w.send("SessionStart", object{"source": "startup"}), "business goal")
	w.says(w.send("UserPromptSubmit", object{"prompt": "Add a search page"}), blocks, "name a ticket")
	for _, prompt := range []string{"Add a search page for SITE-12", "Add search. Done when tags are found.", "Why is the build slow?"} {
		w.silent(w.send("UserPromptSubmit", object{"prompt": prompt}))
	}
	w.silent(w.ask("ls"))
	if strings.Contains(w.stored(w.stateDir(), ".jsonl"), "search page") {
		t.Error("the ledger holds a prompt")
	}
}
