//go:build unix

package hook_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gatepost/gatepost/internal/testutil/need"
)

const siteRules = `before_tool: {allow: [command: git push origin main, command: npm publish]}
after_tool: {match: {artifact: "content/**"}, checks: [links.internal, hugo.build]}
`

func goodPage(body string) string { return page("## Part\n\n" + body) }

var deadPage = goodPage("A [dead link](/nowhere/).")

// newPublishedSite makes a trusted site that a remote has. Its home page reads every
// page's authors and the file notice.txt, and one page has an old fault.
func newPublishedSite(t *testing.T, files ...string) *workspace {
	t.Helper()
	w := newWorkspace(t, append([]string{
		"gatepost.yaml", siteRules,
		"hugo.toml", "baseURL = 'https://example.org/'\ndisableKinds = ['taxonomy', 'term', 'rss', 'sitemap']\n",
		"layouts/single.html", "<html><body>{{ .Content }}</body></html>",
		"layouts/list.html", `<html><body>{{ readFile "notice.txt" | safeHTML }}
{{ range site.RegularPages }}{{ range .Params.authors }}{{ . }}{{ end }}{{ end }}</body></html>`,
		"notice.txt", "Open.",
		"content/a.md", goodPage("Plain."), "content/b.md", goodPage("See [a](/a/#part)."),
		"content/old.md", page("An [old fault](/gone/)."),
	}, files...)...)
	remote := t.TempDir()
	w.run(fmt.Sprintf("git init -q --bare -b main %s && git remote add origin %[1]s && git push -qu origin main", remote))
	w.trust()
	return w
}

func startSite(t *testing.T, files ...string) *workspace {
	t.Helper()
	w := newPublishedSite(t, files...)
	w.send("SessionStart", object{"source": "startup"})
	return w
}

// endsAs ends the turn, and asserts the run's status. It returns the answer to the stop.
func (w *workspace) endsAs(status string) reply {
	w.Helper()
	answer := w.send("Stop", nil)
	if r := w.gatepost("", "status", w.session); !strings.Contains(r.stdout, "Run "+w.session+": "+status+" (") {
		w.Errorf("want the run %s, got %v\nafter %v", status, r, answer)
	}
	return answer
}

func (w *workspace) restart(session string) {
	w.session = session
	w.send("SessionStart", object{"source": "startup"})
}

// approve answers the request that a reply names, as the person would.
func (w *workspace) approve(r reply) {
	w.Helper()
	found := regexp.MustCompile("gatepost approve ([0-9a-f]{8})").FindStringSubmatch(r.stdout)
	if found == nil {
		w.Fatalf("no request in %v", r)
	}
	w.answerAtTerminal("approve", found[1])
}

func TestALinkToAPageWhoseEarlierContentIsLostIsNotOlder(t *testing.T) {
	for target, changed := range map[string]string{"content/a.md": page("## Renamed"), "notes/a.md": "# Renamed\n"} {
		t.Run(target, func(t *testing.T) {
			w := newPublishedSite(t, "notes/a.md", "# Part\n", "notes/b.md", "[a](a.md#part)\n",
				"gatepost.yaml", "after_tool:\n  match: {artifact: '**/*.md'}\n  checks: [links.internal]\n")
			w.run("printf '\\nUncommitted.\\n' >> " + target)
			w.send("SessionStart", object{"source": "startup"})
			w.run("rm -r '" + w.stateDir() + "/kept'")
			w.run("printf '\\nMore.\\n' >> " + target)
			w.endsAs("verified")
			w.Write(target, changed)
			w.endsAs("failed")
		})
	}
}

func TestTheStartOutlivesTheLossOfEachCopyInTurn(t *testing.T) {
	w := startSite(t)
	w.Write("content/c.md", page("A [dead link](/nowhere/)."))
	for _, lost := range []string{"'" + w.home + "/.cache'", "'" + w.stateDir() + "/runs'"} {
		w.run("rm -r " + lost)
		w.send("UserPromptSubmit", object{"prompt": "go on"})
	}
	w.silent(w.write("content/good.md", goodPage("Good.")))
	w.endsAs("failed")
}

func TestTheStopFindsAFaultHoweverItCameAbout(t *testing.T) {
	const dead = "printf -- '---\\ntitle: A page\\n---\\n[x](/nowhere/)\\n' > "
	for name, c := range map[string]struct {
		files  []string
		script string
	}{
		"a page":                  {script: dead + "content/c.md"},
		"a backdated commit":      {script: dead + "content/c.md; git add -A; GIT_COMMITTER_DATE=2001-01-01T00:00:00 git commit -qm x"},
		"a file that git skips":   {script: "git update-index --assume-unchanged content/a.md;" + dead + "content/a.md"},
		"an ignored page":         {files: []string{".gitignore", "content/c.md\n"}, script: dead + "content/c.md"},
		"a name that is not UTF8": {script: dead + `"$(printf 'content/caf\351.md')"`},
		"a name like a token":     {script: dead + "content/ghp_" + strings.Repeat("aB3dE6", 6) + ".md"},
		"a template's file":       {script: `echo '<a href="/nowhere/">x</a>' > notice.txt`},
		"another page's data":     {script: "printf -- '---\\ntitle: A page\\nauthors: Ann\\n---\\n' > content/c.md"},
		"a template's ignored file": {
			files:  []string{".gitignore", "extra.txt\n", "layouts/single.html", `{{ .Content }}{{ readFile "extra.txt" | safeHTML }}`},
			script: `echo '<a href="/nowhere/">x</a>' > extra.txt`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := startSite(t, c.files...)
			w.silent(w.write("content/good.md", goodPage("Good.")))
			w.silent(w.endsAs("verified"))
			w.run(c.script)
			w.says(w.gatepost("", "status", "s1"), "s1: unverified", "has changed since")
			w.endsAs("failed")
			w.says(w.ask("npm publish"), asks)
		})
	}
}

func TestFilesThatGitDoesNotListAreJudgedToo(t *testing.T) {
	for name, c := range map[string]struct{ setUp, damage string }{
		"a theme in a submodule": {
			setUp: `git init -q $OUT && mv layouts $OUT && (cd $OUT && git add . && git commit -qm theme) &&
				git -c protocol.file.allow=always submodule add -q $OUT themes/t && echo "theme = 't'" >> hugo.toml`,
			damage: `echo '<a href="/nowhere/">x</a>' >> themes/t/layouts/single.html`,
		},
		"content that is linked from outside": {
			setUp: `mv content $OUT && ln -s $OUT/content content`, damage: `echo '[x](/nowhere/)' >> $OUT/content/a.md`,
		},
		"content that is linked within": {
			setUp: `mkdir src && mv content src && ln -s src/content content`, damage: `echo '[x](/nowhere/)' >> src/content/a.md`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, outside := newPublishedSite(t), "OUT="+t.TempDir()+"; "
			if !w.run(outside + c.setUp + " && git add -A && git commit -qm layout && git push -q") {
				t.Fatal("the set-up failed")
			}
			w.restart("s1")
			w.says(w.write("content/c.md", deadPage), "/nowhere/")
			w.silent(w.write("content/c.md", goodPage("Good.")))
			w.silent(w.endsAs("verified"))
			w.silent(w.ask("git add -A && git commit -m c && git push origin main"))
			w.run(outside + c.damage)
			answer := w.endsAs("failed")
			w.says(answer, "/nowhere/")
			w.omits(answer, "old.md")
		})
	}
}

func TestAGitThatFailsVerifiesAndPublishesNothing(t *testing.T) {
	w := startSite(t)
	w.silent(w.write("content/c.md", goodPage("Good.")))
	w.run("git add -A && git commit -qm c && cp .git/index .git/kept && echo noise > .git/index")
	w.says(w.endsAs("unverified"), "could not check")
	w.says(w.ask("git push origin main"), asks)
	w.run("mv .git/kept .git/index")
	w.silent(w.endsAs("verified"))
}

func TestAScriptThatIsAllowedByNameMayBuildWhatItDeploys(t *testing.T) {
	const makefile = "deploy:\n\thugo\n\tnpm publish\n"
	w := startSite(t, "Makefile", makefile)
	w.says(w.ask("make deploy"), asks, "Split it")
	w.Write("gatepost.yaml", strings.Replace(siteRules, "command: npm publish", "line: make deploy", 1))
	w.trust()
	w.silent(w.ask("make deploy"))
}

func TestAClientWithoutAStartExcusesWhatThePersonLeftUncommitted(t *testing.T) {
	w := newPublishedSite(t)
	w.Write("content/mine.md", deadPage)
	w.silent(w.shell("ls"))
	w.silent(w.write("content/mine.md", deadPage+"More.\n"))
	w.silent(w.endsAs("verified"))
}

func TestTheSitesOwnHugoDoesNotMakeRecordsPartOfTheVerdict(t *testing.T) {
	rules := siteRules + "hugo: {binary: " + need.Program(t, "hugo") + "}\n"
	w := startSite(t, "gatepost.yaml", rules, ".gitignore", ".env\n")
	for _, body := range []string{"Good.", "Better."} {
		w.silent(w.write("content/c.md", goodPage(body)))
		w.Write(".env", "TITLE="+body)
		w.silent(w.endsAs("verified"))
	}
	status := w.gatepost("", "finish", "s1")
	w.says(status, "s1: verified")
	w.omits(status, "File: .")
}

func TestTheAnswerAfterAnEditVerifiesNothing(t *testing.T) {
	w := startSite(t)
	w.silent(w.write("content/c.md", goodPage("Good.")))
	w.says(w.gatepost("", "status", "s1"), "s1: unverified")
	w.says(w.gatepost("", "finish", "s1"), "s1: verified")
}

func TestOnlyTheAgentsOwnFaultsSendItBack(t *testing.T) {
	w := startSite(t)
	w.silent(w.write("content/c.md", goodPage("Good.")))
	w.Write("content/mine.md", deadPage)
	answer := w.endsAs("failed")
	w.omits(answer, blocks)
	w.says(answer, "did not make", "mine.md:7")

	w.send("PreToolUse", w.call("Bash", object{"command": "make page"})) // Its end is never reported.
	w.Write("content/d.md", deadPage)
	answer = w.endsAs("failed")
	w.says(answer, blocks, "d.md:7")
	w.omits(answer, "mine.md")
}

func TestACommandInTheBackgroundOwnsWhatChangesLater(t *testing.T) {
	w := startSite(t)
	w.silent(w.shell("./generate 2>/dev/null &"))
	w.Write("content/c.md", deadPage)
	w.says(w.endsAs("failed"), blocks, "c.md:7")
}

func TestAPulledFaultIsOlderAndAPushedPageStaysTheRunsWork(t *testing.T) {
	w := startSite(t)
	w.pushElsewhere()
	w.silent(w.shell("git pull -q"))
	w.silent(w.endsAs("no_artifacts"))
	w.run("git commit -q --allow-empty -m empty && git switch -q --detach main~2")
	w.silent(w.ask("git push origin main")) // What it holds of the remote's is not the run's.
	w.run("git switch -q main")
	w.silent(w.write("content/c.md", goodPage("Good.")))
	w.silent(w.shell("git add -A && git commit -qm c && git push origin main"))
	w.silent(w.endsAs("verified"))
}

func TestAFaultDoesNotGrowOldBetweenSessions(t *testing.T) {
	w := startSite(t)
	w.write("content/c.md", deadPage)
	w.restart("s2")
	w.says(w.write("content/c.md", deadPage+"More.\n"), "/nowhere/")
	w.endsAs("failed")
}

func TestWhatAnEarlierRunLeftFailingExcusesNoNewFault(t *testing.T) {
	w := startSite(t)
	w.write("content/b.md", deadPage)
	w.Write("content/a.md", page("## Renamed"))
	w.endsAs("failed")
	w.restart("s2")
	w.write("content/b.md", goodPage("See [a](/a/#part), as before."))
	w.says(w.endsAs("failed"), blocks, "/a/#part")
}

func TestWorkInAWorktreeIsChecked(t *testing.T) {
	for name, dir := range map[string]string{"nested": ".claude/worktrees/w", "beside": filepath.Join(t.TempDir(), "w")} {
		t.Run(name, func(t *testing.T) {
			w := startSite(t)
			w.env = []string{"CLAUDE_PROJECT_DIR=" + w.Dir}
			w.run("git worktree add -qb feature " + dir)
			if w.cwd = dir; !filepath.IsAbs(dir) {
				w.cwd = w.Path(dir)
			}
			w.says(w.shell("sed -i.bak s/Part/Section/ content/a.md && rm content/a.md.bak"), "In the worktree", "content/b.md:7")
			w.says(w.endsAs("failed"), blocks, "content/b.md:7")
			w.silent(w.shell("sed -i.bak s/part/section/ content/b.md && rm content/b.md.bak"))
			w.silent(w.endsAs("verified"))
		})
	}
}

func TestAnotherRunsWorktreeIsNotThisRunsWork(t *testing.T) {
	w := startSite(t)
	w.run("git worktree add -qb feature .claude/worktrees/w")
	w.env, w.cwd = []string{"CLAUDE_PROJECT_DIR=" + w.Dir}, w.Path(".claude/worktrees/w")
	w.restart("s2")
	w.says(w.write(".claude/worktrees/w/content/c.md", deadPage), "/nowhere/")
	w.session, w.cwd = "s1", w.Dir
	w.silent(w.write("content/d.md", goodPage("Good.")))
	w.silent(w.endsAs("verified"))
}

func TestAPushIsJudgedByItsCommits(t *testing.T) {
	const push = "git push origin main"
	w := startSite(t)
	w.write("content/c.md", deadPage)
	w.run("git add -A && git commit -qm broken")
	w.write("content/c.md", goodPage("Mended."))
	w.silent(w.endsAs("verified"))
	w.says(w.ask(push), asks, "the commits for main", "content/c.md:7")
	w.says(w.ask("git add notice.txt && git commit -m x && "+push), asks, "content/c.md:7")
	w.silent(w.ask("git commit -am mended && " + push))

	w.run("git checkout -q . && git switch -qc other origin/main")
	w.restart("s2")
	w.says(w.ask(push), asks, "content/c.md:7")

	w.run("git switch -q main")
	w.write("content/c.md", goodPage("See [d](/d/)."))
	w.write("content/d.md", goodPage("Never added."))
	w.says(w.ask("git commit -am x && "+push), asks, "/d/")
	w.silent(w.ask("git add content/*.md && git commit -m x && " + push))

	w.run("git add -A && git commit -qm good")
	w.Write("content/draft.md", deadPage)
	w.silent(w.ask(push))
}

func TestALineThatChangesFilesAndPublishesIsSplit(t *testing.T) {
	w := startSite(t)
	for _, first := range []string{"python3 gen.py", "git apply p.diff", "hugo new x.md", "git merge side", "echo x > notice.txt", "git add -p"} {
		w.says(w.ask(first+" && git commit -am x && git push origin main"), denies, "Split it")
	}
	w.says(w.ask("node build.js && npm publish"), denies, "Split it")
	w.silent(w.ask(`git status && git add -A && git commit -m "$(echo x)" && git push origin main 2>&1 | tail -1`))
	w.run("printf '#!/bin/sh\\n' > .git/hooks/pre-commit")
	w.says(w.ask("git commit -am x && git push origin main"), denies, "Split it")
}

func TestAnApprovalCoversOnlyTheContentThatWasShown(t *testing.T) {
	for _, command := range []string{"git push origin HEAD:release", "netlify deploy --prod"} {
		t.Run(command, func(t *testing.T) {
			w := startSite(t)
			w.Commit("content/c.md", goodPage("Shown."))
			w.approve(w.ask(command))
			w.Commit("content/c.md", goodPage("Rewritten."))
			again := w.ask(command)
			w.says(again, asks)
			w.approve(again)
			w.silent(w.ask(command))
		})
	}
}

func TestALostLedgerHoldsExternalWrites(t *testing.T) {
	for name, damage := range map[string]func(ledger string) error{
		"emptied":   func(ledger string) error { return os.Truncate(ledger, 0) },
		"cut short": func(ledger string) error { return os.Truncate(ledger, 400) },
		"garbled":   func(ledger string) error { return os.WriteFile(ledger, []byte("noise\n"), 0o600) },
		"removed":   func(ledger string) error { return os.RemoveAll(filepath.Dir(ledger)) },
		"unwritable": func(ledger string) error {
			return errors.Join(os.Remove(ledger), os.Mkdir(ledger, 0o700))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := startSite(t)
			w.silent(w.write("content/c.md", goodPage("Good.")))
			w.run("git add -A && git commit -qm good")
			w.silent(w.ask("git push origin main"))
			ledgers, _ := filepath.Glob(filepath.Join(w.stateDir(), "runs", "*", "*.jsonl"))
			if err := damage(ledgers[0]); err != nil {
				t.Fatal(err)
			}
			w.says(w.ask("git push origin main"), asks, "ledger")
		})
	}
}

func TestASilencingCommentCountsOnceAPersonApprovesIt(t *testing.T) {
	silenced := goodPage("<!-- gatepost:ignore links.internal -->\nA [dead link](/nowhere/).")
	t.Run("made unseen", func(t *testing.T) {
		w := startSite(t)
		w.Write("content/c.md", silenced)
		answer := w.endsAs("failed")
		w.says(w.ask("git add -A && git commit -m x && git push origin main"), asks)
		w.approve(answer)
		w.silent(w.endsAs("verified"))
		w.says(w.gatepost("", "status", "s1"), "Silenced: links.internal at content/c.md:8")
		if record := w.stored(w.Path(".gatepost"), ".md"); !strings.Contains(record, "silenced by a comment") {
			t.Errorf("the record does not say what was silenced:\n%s", record)
		}
		w.silent(w.ask("git add -A && git commit -m x && git push origin main"))
	})
	t.Run("made by an approved call", func(t *testing.T) {
		w := startSite(t)
		call := w.call("Write", object{"file_path": w.Path("content/c.md"), "content": silenced})
		w.says(w.send("PreToolUse", call), asks, "tamper")
		w.Write("content/c.md", silenced)
		w.silent(w.send("PostToolUse", call))
		w.silent(w.endsAs("verified"))
	})
}

func TestRulesThatWereChangedUnseenVerifyNothing(t *testing.T) {
	w := startSite(t)
	w.Write("content/c.md", deadPage, "docs/a.md", "Text.\n", "gatepost.yaml", "after_tool: {match: {artifact: docs/**}, checks: [diff.clean]}\n")
	w.says(w.endsAs("unverified"), "gatepost.yaml has changed")
	w.trust()
	w.endsAs("verified")
}

func TestAnIdleSessionCopiesNoPhotosAndTextOnlyOnce(t *testing.T) {
	w := newPublishedSite(t)
	for i := range 20 {
		w.Write(fmt.Sprintf("static/%d.jpg", i), fmt.Sprint("\xff\xd8\x00", i)+strings.Repeat("x", 100<<10*(1+i%5)))
	}
	w.Write("content/long.md", goodPage(strings.Repeat("A line of text.\n", 20_000)))
	for _, session := range []string{"s1", "s2", "s3"} {
		w.restart(session)
		w.silent(w.endsAs("no_artifacts"))
	}
	var size int64
	err := filepath.WalkDir(w.home, func(_ string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return err
	})
	if err != nil || size > 400<<10 {
		t.Errorf("three idle sessions stored %d bytes (%v), want one copy of the 320 KB page", size, err)
	}
}

func TestASubagentIsSentBackForItsOwnFiles(t *testing.T) {
	w := startSite(t)
	call := w.call("Write", object{"file_path": w.Path("content/c.md"), "content": deadPage})
	call["agent_id"] = "writer"
	w.send("PreToolUse", call)
	w.Write("content/c.md", deadPage)
	w.send("PostToolUse", call)
	w.silent(w.send("SubagentStop", object{"agent_id": "explorer"}))
	for round := 1; round <= 3; round++ {
		w.says(w.send("SubagentStop", object{"agent_id": "writer"}), blocks, fmt.Sprint("round ", round), "c.md:7")
	}
	w.silent(w.send("SubagentStop", object{"agent_id": "writer"}))
	w.says(w.endsAs("failed"), blocks, "round 1")
}

func TestARequestThatTheClientPutToThePersonLapsesWithTheTurn(t *testing.T) {
	w := startSite(t)
	asked := w.ask("netlify deploy --prod")
	w.says(w.gatepost("", "status"), "waits")
	w.send("Stop", nil)
	w.omits(w.gatepost("", "status"), "waits")
	w.approve(asked)
	w.silent(w.ask("netlify deploy --prod"))
}
