//go:build unix

package hook_test

import (
	"fmt"
	"strings"
	"testing"
)

const commitAndPush = "git add -A && git commit -m x && git push origin main"

func TestAPushMeetsTheGateAsInCI(t *testing.T) {
	rules := strings.Replace(siteRules, "]}", "], ask: [path: migrations/**]}", 1)
	for name, script := range map[string]string{
		"migrations/1.sql":      "echo 'drop table a;' >> migrations/1.sql",
		".claude/settings.json": "mkdir .claude && echo {} > .claude/settings.json",
	} {
		t.Run(name, func(t *testing.T) {
			w := startSite(t, "gatepost.yaml", rules, "migrations/1.sql", "create table a;\n")
			w.run(script)
			w.says(w.ask(commitAndPush), asks, name, "[gate/")
			w.run("git add -A && git commit -qm x")
			w.says(w.ask("git push origin main"), asks, name, "[gate/")
		})
	}
	t.Run("an edit that the person allowed", func(t *testing.T) {
		w := startSite(t, "gatepost.yaml", rules)
		call := w.call("Write", object{"file_path": w.Path("migrations/2.sql"), "content": "create table b;\n"})
		w.says(w.send("PreToolUse", call), asks)
		w.Write("migrations/2.sql", "create table b;\n")
		w.silent(w.send("PostToolUse", call))
		w.silent(w.ask(commitAndPush))
		w.Write("migrations/2.sql", "drop table a;\n")
		w.says(w.ask(commitAndPush), asks, "migrations/2.sql")
	})
	t.Run("hooks that the person installed", func(t *testing.T) {
		w := newPublishedSite(t)
		w.Write(".claude/settings.json", "{}\n")
		w.restart("s1")
		w.silent(w.ask(commitAndPush))
	})
}

func TestACredentialInAnEarlierCommitIsNotPushed(t *testing.T) {
	w := startSite(t)
	w.Commit("notes.txt", "token ghp_"+"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6\n")
	w.Commit("notes.txt", "token from the environment\n")
	answer := w.ask("git push origin main")
	w.says(answer, asks, "notes.txt: in an earlier commit")
	w.omits(answer, "aB3dE6gH9")
	w.run("git reset -q --soft origin/main && git commit -qm notes")
	w.silent(w.ask("git push origin main"))
}

func TestALineMayFetchOrStartABranchBeforeItPushes(t *testing.T) {
	w := startSite(t, "gatepost.yaml", strings.Replace(siteRules, "command: npm publish", "push: feat/**", 1))
	const line = "git switch -c feat/a && git add -A && git commit -m x && git push -u origin feat/a"
	w.Write("content/c.md", deadPage)
	w.says(w.ask(line), asks, "content/c.md:7")
	w.run("git add -A && git commit -qm broken")
	w.says(w.ask("git checkout -b feat/a && git push origin feat/a"), asks, "content/c.md:7")
	w.Write("content/c.md", goodPage("Mended."))
	w.silent(w.ask(line))
	w.silent(w.ask("git fetch origin && " + commitAndPush))
	w.says(w.ask("git switch -c feat/a && "+commitAndPush), denies, "Split it")
	w.says(w.ask("git fetch origin other:main && "+commitAndPush), denies, "Split it")
}

// pushElsewhere has someone else push a page with a dead link to main.
func (w *workspace) pushElsewhere() {
	w.run(fmt.Sprintf(`git clone -q "$(git remote get-url origin)" %s && cd %[1]s &&
		printf '%%s' '%s' > content/theirs.md && git add -A && git commit -qm theirs && git push -q`, w.TempDir(), deadPage))
}

func TestARefusedPushDoesNotMakeAPulledFaultTheRuns(t *testing.T) {
	w := startSite(t)
	w.says(w.ask("git push origin HEAD:release"), asks)
	w.pushElsewhere()
	w.run("git pull -q")
	w.silent(w.endsAs("no_artifacts"))
}

func TestWhatAnApprovedLineMadeAndPushedStaysTheRunsWork(t *testing.T) {
	w := startSite(t)
	w.pushElsewhere()
	line := "git pull -q && cp content/theirs.md content/c.md && git add -A && git commit -qm c && git push -q"
	w.says(w.ask(line), asks)
	w.run(line)
	answer := w.endsAs("failed")
	w.says(answer, "content/c.md:7")
	w.omits(answer, "theirs.md:7")
}

func TestWorkThatReachedTheRemoteUnseenIsNotOlder(t *testing.T) {
	for name, push := range map[string]string{
		"pushed":               "git push -q",
		"pushed to an address": `git push -q "$(git remote get-url origin)" main && git fetch -q`,
		"rebased":              "git pull -q --rebase && git push -q",
		"merged":               "git pull -q --no-rebase && git push -q",
		"without a reflog":     "rm -r .git/logs && git -c core.logAllRefUpdates=false push -q",
	} {
		t.Run(name, func(t *testing.T) {
			w := startSite(t)
			if strings.Contains(push, "git pull") {
				w.pushElsewhere()
			}
			w.Commit("content/c.md", deadPage)
			if !w.run(push) {
				t.Fatal("the push failed")
			}
			answer := w.endsAs("failed")
			w.says(answer, "content/c.md:7")
			w.omits(answer, "theirs.md")
		})
	}
}

func TestABranchThatTookTheDefaultOneInIsNotBlamedForItsFaults(t *testing.T) {
	w := startSite(t, "gatepost.yaml", strings.Replace(siteRules, "command: npm publish", "push: feat/**", 1))
	w.run("git switch -qc feat/a")
	w.Commit("content/c.md", goodPage("Good."))
	w.run("git push -qu origin feat/a")
	w.pushElsewhere()
	w.run("git pull -q --no-rebase origin main")
	w.silent(w.ask("git push origin feat/a"))
	w.Commit("content/c.md", deadPage)
	w.says(w.ask("git push origin feat/a"), asks, "content/c.md:7")
}

func TestAFixThatGitAddLeavesOutDoesNotLetAPushThrough(t *testing.T) {
	for _, flag := range []string{"--assume-unchanged", "--skip-worktree"} {
		t.Run(flag, func(t *testing.T) {
			w := startSite(t)
			w.Commit("content/c.md", deadPage)
			w.run("git update-index " + flag + " content/c.md")
			w.Write("content/c.md", goodPage("Mended."))
			w.says(w.ask(commitAndPush), asks, "content/c.md:7")
		})
	}
}

func TestAPushIsJudgedByWhatItDoesToTheProjectFromOutside(t *testing.T) {
	w := newPublishedSite(t)
	w.Commit("app/gatepost.yaml", "before_tool: {allow: [command: git push origin main]}\n",
		"app/README.md", "See [the notice](../notice.txt) and [a lost file](lost.md).\n")
	w.run("git push -q")
	w.cwd = w.Path("app")
	w.answerAtTerminal("-C", w.cwd, "trust", "--yes")
	w.restart("s1")
	w.Commit("other.txt", "Unrelated.\n")
	w.silent(w.ask("git push origin main"))
	w.run("git -C " + w.Dir + " rm -q notice.txt")
	w.says(w.ask(commitAndPush), denies, "Split it")
	w.run("git commit -qm gone")
	answer := w.ask("git push origin main")
	w.says(answer, asks, "README.md:1", "notice.txt")
	w.omits(answer, "lost.md")
}

func TestDeletingASitesConfigurationDoesNotSwitchItsChecksOff(t *testing.T) {
	w := startSite(t, "gatepost.yaml", "before_tool: {allow: [command: git push origin main]}\n")
	w.Write("content/c.md", deadPage)
	w.shell("git rm -q hugo.toml")
	w.says(w.endsAs("failed"), blocks, "hugo.toml: the Hugo site in")
	w.run("rm content/c.md")
	answer := w.ask(commitAndPush)
	w.says(answer, asks, "is no longer found")
	w.approve(answer)
	w.omits(w.send("Stop", nil), "is no longer found")
}
