//go:build unix

package hook_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gatepost/gatepost/internal/testutil/need"
)

var (
	totalSteps = flag.Int("steps", 120, "steps of TestNoHistoryPassesANewFault")
	firstSeed  = flag.Uint64("seed", 1, "its first seed")
)

const stepsPerHistory = 40

// TestNoHistoryPassesANewFault plays random histories of edits, git commands and
// failing hooks. Its oracle is a cold check of the whole site, and the real hugo.
func TestNoHistoryPassesANewFault(t *testing.T) {
	hugo := need.Program(t, "hugo")
	counts := new(tally)
	t.Cleanup(func() {
		t.Logf("%d steps: %d of %d stops verified, %d of %d pushes let out", counts.steps.Load(),
			counts.verified.Load(), counts.stops.Load(), counts.sent.Load(), counts.pushes.Load())
	})
	for i := range uint64(*totalSteps / stepsPerHistory) {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			h := newHistory(t, hugo, seed, counts)
			for step := 1; step < stepsPerHistory && !t.Failed(); step++ {
				h.step()
				counts.steps.Add(1)
			}
			h.mendAll()
			counts.steps.Add(1)
			if t.Failed() {
				t.Log("\n" + strings.Join(h.log, "\n"))
			}
		})
	}
}

type tally struct{ steps, stops, verified, pushes, sent atomic.Int64 }

// history is one random life of a site, with a remote and an agent.
type history struct {
	*workspace
	*rand.Rand
	*tally
	hugo, session string
	// inherited are the faults that the present session began with.
	inherited []string
	// ledgerHurt says that the session's ledger was damaged, after which it may refuse good work.
	ledgerHurt bool
	log        []string
}

var pageNames = []string{"content/a.md", "content/b.md", "content/c.md", "content/d.md"}

func newHistory(t *testing.T, hugo string, seed uint64, counts *tally) *history {
	t.Helper()
	w := newPublishedSite(t)
	h := &history{workspace: w, Rand: rand.New(rand.NewPCG(seed, 0)), tally: counts, hugo: hugo}
	h.Git("branch", "side")
	h.newSession()
	return h
}

func (h *history) notef(format string, args ...any) {
	h.log = append(h.log, fmt.Sprintf(format, args...))
}

func (h *history) event(name string, fields object) reply {
	fields = maps.Clone(fields)
	fields["session_id"] = h.session
	return h.send(name, fields)
}

func (h *history) newSession() {
	h.session, h.ledgerHurt = fmt.Sprint("session-", len(h.log)), false
	h.inherited = h.faults(h.Dir)
	h.notef("new %s, which inherits %q", h.session, h.inherited)
	h.event("SessionStart", object{"source": "startup"})
}

func (h *history) step() {
	switch n := h.IntN(100); {
	case n < 42:
		h.edit()
	case n < 68:
		h.act("Bash", h.gitCommand())
	case n < 80:
		h.stop()
	case n < 92:
		h.push()
	case n < 95:
		h.loseState()
	case n < 98:
		h.publishElsewhere()
	default:
		h.newSession()
	}
}

func (h *history) edit() {
	name := pageNames[h.IntN(len(pageNames))]
	contents := []string{
		goodPage("Plain."), goodPage("More."), goodPage("Other words."), goodPage("Still more."), goodPage("See [a](/a/#part)."),
		goodPage("See [b](/b/)."), goodPage("A [dead link](/nowhere/)."), page("## Renamed"),
		"---\ntitle: A page\nauthors: Ann\n---\n\n## Part\n", "---\ntitle: A page\ndraft: true\n---\n\n## Part\n",
	}
	content := contents[h.IntN(len(contents))]
	switch h.IntN(12) {
	case 0:
		h.act("Bash", "rm -f "+name)
	case 1:
		name, content = "notice.txt", []string{"Open.", "Closed.", `<a href="/missing/">Closed.</a>`}[h.IntN(3)]
		fallthrough
	case 2, 3, 4, 5:
		h.act("Bash", fmt.Sprintf("printf '%%s' '%s' > %s", content, name))
	default:
		h.act("Write", name, content)
	}
}

func (h *history) gitCommand() string {
	commands := []string{
		"git add -A && git commit -qm all", "git add -A && git commit -qm all",
		"git add content/a.md && git commit -qm one",
		"git add -A && GIT_COMMITTER_DATE=2001-01-01T00:00:00 git commit -qm backdated",
		"git stash -qu", "git stash pop -q || git reset -q --hard", "git switch -q side", "git switch -q main", "git switch -q main",
		"git merge -q -X theirs side || git merge --abort",
		`git log -1 --format=%s | grep -qx -e all -e one && { git revert --no-edit HEAD || git revert --abort; }`,
		"git reset -q --hard", "git checkout origin/main -- content/a.md content/b.md",
		"git pull -q --no-rebase -X ours origin main || git merge --abort",
	}
	return commands[h.IntN(len(commands))]
}

// act makes one call, whose hooks may be missing, late or killed.
func (h *history) act(tool string, args ...string) {
	call, do := h.call(tool, object{"command": args[0]}), func() { h.run(args[0]) }
	if tool == "Write" {
		call["tool_input"], do = object{"file_path": h.Path(args[0]), "content": args[1]}, func() { h.Write(args[0], args[1]) }
	}
	before, after := func() { h.event("PreToolUse", call) }, func() { h.event("PostToolUse", call) }
	other := func() {
		read := h.call("Bash", object{"command": "touch /dev/null"})
		h.event("PreToolUse", read)
		h.event("PostToolUse", read)
	}
	prompt := func() { h.event("UserPromptSubmit", object{"prompt": "go on"}) }
	orders := []struct {
		name  string
		parts []func()
	}{
		{"whole", []func(){before, do, after}},
		{"whole", []func(){before, do, after}},
		{"by someone else", []func(){do}},
		{"without its end", []func(){before, do}},
		{"in the background", []func(){before, after, do}},
		{"across another call", []func(){before, do, other, after}},
		{"across a prompt", []func(){before, do, prompt, after}},
		{"with its end killed", []func(){before, do, func() { h.kill("PostToolUse", call) }}},
	}
	order := orders[h.IntN(len(orders))]
	h.notef("%s %q %s", tool, args, order.name)
	for _, part := range order.parts {
		part()
	}
}

// kill starts a hook and kills it at a random moment.
func (h *history) kill(event string, fields object) {
	payload := object{"session_id": h.session, "cwd": h.cwd, "hook_event_name": event}
	maps.Copy(payload, fields)
	command := h.command(encode(payload), "hook", "--agent", "claude")
	if err := command.Start(); err != nil {
		h.Fatal(err)
	}
	time.Sleep(time.Duration(h.IntN(60)) * time.Millisecond)
	_ = command.Process.Kill()
	_ = command.Wait()
}

func (h *history) loseState() {
	run, _ := filepath.Glob(filepath.Join(h.stateDir(), "runs", h.session+"-*"))
	targets := []string{filepath.Join(h.home, ".cache"), filepath.Join(h.stateDir(), "kept")}
	for _, dir := range run {
		targets = append(targets, filepath.Join(dir, "scratch"), filepath.Join(dir, "ledger-000001.jsonl"), dir)
	}
	i := h.IntN(len(targets))
	h.notef("lose %s", targets[i])
	h.ledgerHurt = h.ledgerHurt || i > 2
	if err := os.RemoveAll(targets[i]); err != nil {
		h.Fatal(err)
	}
	h.event("UserPromptSubmit", object{"prompt": "go on"})
}

// publishElsewhere has someone else push a page with a fault, which is older once it is pulled.
func (h *history) publishElsewhere() {
	h.notef("someone else pushes")
	clone := h.TempDir()
	h.run(fmt.Sprintf(`git clone -q "$(git remote get-url origin)" %s && cd %[1]s && printf '%%s' '%s' > content/theirs%d.md &&
		git add -A && git commit -qm theirs && git push -q`, clone, page("An [old fault](/gone/)."), len(h.log)))
}

// stop ends a turn and compares the run's status with the oracle.
func (h *history) stop() {
	if h.IntN(8) == 0 {
		h.notef("a stop is killed")
		h.kill("Stop", nil)
		h.expectNotVerifiedIfFaulty(h.status())
		return
	}
	answer := h.event("Stop", object{})
	status := h.status()
	h.notef("stop: %s", status)
	if h.stops.Add(1); status == "verified" {
		h.verified.Add(1)
	}
	h.expectNotVerifiedIfFaulty(status)
	if status == "no_artifacts" && len(h.newFaults()) > 0 && !h.ledgerHurt {
		h.Errorf("the run has no artifacts, despite %q", h.newFaults())
	}
	if len(h.faults(h.Dir)) == 0 && !h.ledgerHurt && status != "verified" && status != "no_artifacts" {
		h.Errorf("clean work is %s: %v\n%v", status, answer, h.gatepost("", "status", h.session))
	}
}

func (h *history) newFaults() []string {
	return slices.DeleteFunc(slices.Clone(h.faults(h.Dir)), func(fault string) bool { return slices.Contains(h.inherited, fault) })
}

func (h *history) expectNotVerifiedIfFaulty(status string) {
	if status == "verified" && len(h.newFaults()) > 0 {
		h.Errorf("verified, despite %q", h.newFaults())
	}
}

func (h *history) status() string {
	var summary struct{ Status string }
	_ = json.Unmarshal([]byte(h.gatepost("", "status", h.session, "--format", "json").stdout), &summary)
	return summary.Status
}

// push asks to push main, and compares the answer with the oracle's view of what is sent.
func (h *history) push() {
	prepare := []string{"true", "git add -A && git commit -qm all", "git commit -qam all"}[h.IntN(3)]
	call := h.call("Bash", object{"command": prepare + " && git push origin main"})
	answer := h.event("PreToolUse", call)
	letOut := !strings.Contains(answer.stdout, "permissionDecision")
	h.notef("%s, then push: let out %v", prepare, letOut)
	h.run(prepare)
	sent := h.TempDir()
	h.run("git archive main | tar -xC " + sent)
	faults := h.faults(sent)
	if h.pushes.Add(1); letOut {
		h.sent.Add(1)
		h.run("git push -q origin main")
	}
	sendsNothing := h.Git("rev-list", "origin/main..main") == ""
	switch {
	case letOut && len(faults) > 0:
		h.Errorf("let out, despite %q", faults)
	case !letOut && len(faults) == 0 && !h.ledgerHurt && !sendsNothing:
		h.Errorf("clean commits are held: %v", answer)
	case letOut:
		h.event("PostToolUse", call)
	}
}

// mendAll makes every page good, after which the run must be verified.
func (h *history) mendAll() {
	if h.Failed() {
		return
	}
	for _, name := range pageNames {
		h.Write(name, goodPage("Mended."))
	}
	h.Write("notice.txt", "Open.")
	answer := h.event("Stop", object{})
	if status := h.status(); status != "verified" && !h.ledgerHurt {
		h.Errorf("mended work is %s: %v", status, answer)
	}
}

// oracle holds the faults of each site that was looked at, by its content.
var oracle sync.Map

// faults returns the faults of the site in dir, other than the one that it has always had.
func (h *history) faults(dir string) []string {
	site, sum := h.TempDir(), sha256.New()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" || name == ".gatepost" {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return os.MkdirAll(filepath.Join(site, name), 0o700)
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(sum, "%s\x00%s\x00", name, content)
		return os.WriteFile(filepath.Join(site, name), content, 0o600)
	})
	if err != nil {
		h.Fatal(err)
	}
	key := string(sum.Sum(nil))
	if known, found := oracle.Load(key); found {
		faults, _ := known.([]string)
		return faults
	}
	var result struct {
		Findings []struct{ Severity, File, Message string }
	}
	checked := h.gatepost("", "-C", site, "check", "--format", "json")
	if err := json.Unmarshal([]byte(checked.stdout), &result); err != nil {
		h.Fatalf("the oracle's check: %v", checked)
	}
	var faults []string
	for _, finding := range result.Findings {
		if finding.Severity == "error" && !strings.Contains(finding.Message, "/gone/") {
			faults = append(faults, finding.File+": "+strings.ReplaceAll(finding.Message, site, ""))
		}
	}
	build := exec.Command(h.hugo, "--quiet", "--renderToMemory", "--noBuildLock")
	build.Dir, build.Env = site, []string{"HOME=" + h.TempDir()}
	if build.Run() != nil {
		faults = append(faults, "hugo fails")
	}
	oracle.Store(key, faults)
	return faults
}
