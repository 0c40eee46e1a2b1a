//go:build unix

package hook_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// sh runs a script in the project, with no hook around it.
func (w *workspace) sh(script string) {
	w.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = w.Dir
	if output, err := command.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// approved runs a script whatever the hook answers, as a person at the prompt may.
func (w *workspace) approved(script string) (asked bool) {
	w.Helper()
	asked = strings.Contains(w.ask(script).stdout, `"ask"`)
	command := exec.Command("sh", "-c", script)
	command.Dir = w.Dir
	_ = command.Run() // A random command may well fail.
	return asked
}

// tree describes every file, folder and link outside .git and .gatepost.
func (w *workspace) tree() map[string]string {
	w.Helper()
	tree := map[string]string{}
	err := fs.WalkDir(os.DirFS(w.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" || name == ".gatepost" {
			return fs.SkipDir
		}
		info, _ := entry.Info()
		content, _ := os.Readlink(w.Path(name))
		if info.Mode().IsRegular() {
			file, _ := os.ReadFile(w.Path(name))
			content = string(file)
		}
		tree[name] = fmt.Sprint(info.Mode(), " ", content)
		return err
	})
	if err != nil {
		w.Fatal(err)
	}
	return tree
}

func (w *workspace) holds(name, want string) {
	w.Helper()
	if got, err := os.ReadFile(w.Path(name)); string(got) != want {
		w.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestUndoBringsBackModesLinksAndFolders(t *testing.T) {
	w := newWorkspace(t, "work/committed.txt", "committed words\n")
	w.sh(`cd work; echo new > 'a [1].txt'; echo run > run.sh; chmod 750 run.sh; ln -s run.sh link; ln -s gone dangling
		mkdir -m 700 empty; echo staged > staged.txt; git add staged.txt`)
	before, index := w.tree(), w.stored(w.Path(".git"), "index")
	if !w.approved("rm -r work") {
		t.Error("the delete was not put to the person")
	}
	w.says(w.gatepost("", "undo", "--list"), "rm -r work", "deleted work/a [1].txt")
	w.says(w.gatepost("", "undo"), "brought back work/run.sh")
	if diff := cmp.Diff(before, w.tree()); diff != "" || w.stored(w.Path(".git"), "index") != index {
		t.Errorf("the index or the tree differs:\n%s", diff)
	}
	if strings.Contains(w.stored(w.stateDir(), ""), "committed words") {
		t.Error("what git has was copied")
	}
	if again := w.gatepost("", "undo"); again.status != 1 {
		t.Errorf("a second undo: %v", again)
	}
}

func TestUndoStepsBackAndKeepsWhatItReplaces(t *testing.T) {
	w := newWorkspace(t)
	w.Write("a.txt", "one", "b.txt", "b")
	w.write("a.txt", "two")
	w.write("a.txt", "three")
	w.write("b.txt", "changed")
	w.ask("rm a.txt") // The person declines.
	w.write("new.txt", "new")

	w.says(w.gatepost("", "undo", "a.txt"), "brought back a.txt")
	w.holds("b.txt", "changed")
	w.holds("a.txt", "two")
	w.Write("b.txt", "the person's")
	id := regexp.MustCompile(`--call (\w+)`).FindStringSubmatch(w.gatepost("", "undo").stdout)
	w.holds("b.txt", "b")
	w.gatepost("", "undo")
	w.holds("a.txt", "one")
	w.gatepost("", "undo", "--call", id[1])
	w.holds("b.txt", "the person's")
	w.holds("new.txt", "new")
}

func TestUndoKeepsNoSecret(t *testing.T) {
	w := newWorkspace(t)
	token := "ghp_" + strings.Repeat("aB3", 12)
	w.Write("old/.env", "A=private words\n", "old/notes.txt", token, "old/plain.txt", "plain")
	w.send("SessionStart", nil) // The baseline keeps copies too.
	w.approved("rm -r old")
	if state := w.stored(w.stateDir(), ""); strings.Contains(state, "private words") || strings.Contains(state, token) {
		t.Error("a secret was kept")
	}
	undone := w.gatepost("", "undo")
	if w.says(undone, "brought back old/plain.txt", "cannot bring back old/.env", "it is secret"); undone.status != 1 {
		t.Errorf("status %d", undone.status)
	}
}

func TestACallAsksIfNoCopyCanBeKept(t *testing.T) {
	w := newWorkspace(t, "committed.txt", "old")
	w.Write("work.txt", "uncommitted")
	w.sh("sleep 0.05; mkdir -p " + w.stateDir() + "; touch " + filepath.Join(w.stateDir(), "kept"))
	w.says(w.ask("echo new > work.txt"), `"ask"`, "no copy of work.txt can be kept")
	w.silent(w.ask("echo new > committed.txt; echo new > new.txt"))
}

func TestAFullDiskLeavesNoHalfFile(t *testing.T) {
	w := newWorkspace(t)
	large := strings.Repeat("a line of work\n", 20_000)
	w.Write("work.txt", large)
	w.sh("sleep 0.05")
	whole, cramped := w.program, filepath.Join(w.home, "cramped")
	w.sh(fmt.Sprintf(`printf '#!/bin/sh\nulimit -f 64\nexec %s "$@"' > %s; chmod +x %[2]s`, whole, cramped))
	w.program = cramped
	w.says(w.ask("echo new > work.txt"), `"ask"`, "no copy of work.txt can be kept")
	w.program = whole
	w.approved("echo new > work.txt")
	w.program = cramped
	w.says(w.gatepost("", "undo"), "cannot bring back work.txt")
	w.holds("work.txt", "new\n")
	w.program = whole
	w.gatepost("", "undo")
	w.holds("work.txt", large)
}

func TestAKilledHookLeavesNoWrongCopy(t *testing.T) {
	w := newWorkspace(t)
	work := func(i int) string { return strings.Repeat(fmt.Sprintln("work", i), 5000) }
	for i := range 100 {
		w.Write(fmt.Sprint("old/", i), work(i))
	}
	payload := w.call("Bash", object{"command": "git clean -fd"})
	maps.Copy(payload, object{"session_id": "killed", "cwd": w.cwd, "hook_event_name": "PreToolUse"})
	hook := w.command(encode(payload), "hook", "--agent", "claude")
	if err := hook.Start(); err != nil {
		t.Fatal(err)
	}
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if copies, _ := os.ReadDir(filepath.Join(w.stateDir(), "kept")); len(copies) > 0 {
			break
		}
	}
	_ = hook.Process.Kill() // It may have ended.
	_ = hook.Wait()
	w.approved("git clean -fd")
	w.gatepost("", "undo")
	for i := range 100 {
		w.holds(fmt.Sprint("old/", i), work(i))
	}
}

func TestUndoWritesThroughNoNewLink(t *testing.T) {
	w := newWorkspace(t)
	w.Write("dir/a.txt", "mine", "other/a.txt", "other")
	w.approved("rm dir/a.txt")
	w.sh("rmdir dir; ln -s other dir")
	w.says(w.gatepost("", "undo"), "dir is now a link")
	w.holds("other/a.txt", "other")
}

// lostFiles names the files and links that are no longer as they were.
func lostFiles(before, after map[string]string) (names []string) {
	for name, state := range before {
		if after[name] != state && state[0] != 'd' {
			names = append(names, name)
		}
	}
	return names
}

func TestNoFileCommandLosesWork(t *testing.T) {
	// F stands for a file, and D for a folder.
	commands := []string{
		"rm F", "rm -f F F", "rm -r D", "rm -f D/*", "rm -rf D/*", "rm D/*.txt", "find D -name '*.txt' -delete", "unlink F",
		"echo new > F", "echo more >> F", ": > F", "echo new | tee F", "truncate -s 0 F", "sed -i.bak s/e/E/ F",
		"cp F F", "cp F D", "cp -R D/. D", "mv F F", "mv F D", "mv D D", "ln -sf README.md F", "sort -o F F", "dd if=F of=F",
		"git checkout -- F", "git restore D", "git reset -q --hard", "git clean -fdq", "git rm -qf F", "git mv -f F F",
		"(cd D && rm -f a.txt)", "for f in D/*.txt; do echo new > $f; done", "cp F copy && rm F",
		"cd missing; rm -f F", "[ -f F ] || cp F F",
	}
	files := []string{"a.txt", "b.txt", "link", "x/a.txt", "x/b.txt", "x/y/a.txt", "z/a.txt", "z/c.md", "z/kept.db"}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source := rand.New(rand.NewPCG(seed, 1))
			pick := func(from ...string) string { return from[source.IntN(len(from))] }
			w := newWorkspace(t, ".gitignore", "*.db\n", "a.txt", "one\n", "x/a.txt", "three\n", "x/y/a.txt", "five\n")
			w.sh("ln -s b.txt link")
			for round := range 12 {
				for _, name := range files {
					if _, err := os.Lstat(w.Path(name)); err != nil || name != "link" && source.IntN(4) == 0 {
						w.Write(name, fmt.Sprintln("the person's", name, round))
					}
				}
				script := regexp.MustCompile(`\b[FD]\b`).
					ReplaceAllStringFunc(pick(commands...)+"; "+pick(commands...), func(hole string) string {
						return map[string]string{"F": pick(files...), "D": pick("x", "x/y", "z")}[hole]
					})
				before := w.tree()
				asked := w.approved(script)
				if len(lostFiles(before, w.tree())) == 0 {
					continue
				}
				undone := w.gatepost("", "undo")
				if names := lostFiles(before, w.tree()); len(names) > 0 {
					t.Errorf("%s (asked: %v) lost %v\n%v", script, asked, names, undone)
				}
			}
		})
	}
}
