package runs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// world is a project and a state folder. Like a hook, it opens a run anew for each step.
type world struct {
	testing.TB
	root, state string
	cfg         *config.Config
}

func newWorld(tb testing.TB) *world {
	tb.Helper()
	w := &world{tb, tb.TempDir(), tb.TempDir(),
		&config.Config{Notify: config.Notify{Webhook: &config.Webhook{URL: "http://unused.invalid"}}}}
	tb.Setenv("XDG_STATE_HOME", w.state)
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Error(err)
	}
}

func (w *world) run(id string) *Run {
	run := must(Open(id))
	run.Origin = Origin{Project: w.root, Agent: "claude", Scope: "draft"}
	return run
}

func (w *world) add(id string, entries ...ledger.Entry) {
	w.Helper()
	w.check(w.run(id).Append(w.Context(), entries...))
}

// produce writes a file and records a check that left it in the state.
func (w *world) produce(id, name, content string, state event.ArtifactState) {
	w.Helper()
	w.check(os.WriteFile(filepath.Join(w.root, name), []byte(content), 0o600))
	result := runner.Result{
		Status: runner.Status(state),
		Checks: []runner.CheckResult{{Check: "lint", Status: runner.CheckPassed}},
		Artifacts: []runner.Artifact{{Path: name, Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
			State: state}},
	}
	if state == event.Failed {
		result.Checks[0].Status = runner.CheckFailed
		result.Findings = []checks.Finding{{Check: "lint", File: name, Line: 3, Message: "it says " + content}}
	}
	w.add(id, Checked(result)...)
}

func (w *world) expectSent(kinds ...notify.Kind) {
	w.Helper()
	var sent []notify.Kind
	for _, parcel := range must(notify.Waiting()) {
		sent = append(sent, parcel.Message.Kind)
	}
	if !slices.Equal(sent, kinds) {
		w.Errorf("sent %v, want %v", sent, kinds)
	}
}

// stored returns everything that gatepost wrote, and checks that it is private.
func (w *world) stored() string {
	var all strings.Builder
	for _, dir := range []string{filepath.Join(w.state, "gatepost"), filepath.Join(w.root, ".gatepost")} {
		w.check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if mode := must(entry.Info()).Mode(); mode.Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				w.Errorf("%s has mode %v", path, mode)
			}
			if all.WriteString(path); !entry.IsDir() {
				all.Write(must(os.ReadFile(path)))
			}
			return nil
		}))
	}
	return all.String()
}

func command(line string) ledger.Entry {
	e := event.Event{Kind: event.BeforeTool, Tool: event.Shell, Args: map[string]any{"command": line}}
	return Decided(e, event.Verdict{Decision: event.Allow}, Handling{})
}

func TestAnyStringIsAnID(t *testing.T) {
	w := newWorld(t)
	ids := []string{"", ".", "..", "../../x", "a/b", "a_b", "A_b", "nul", "é", "a\x00\x1b[2J\n", "\xff",
		strings.Repeat("x", 5000)}
	for _, id := range ids {
		w.add(id, Noted(Goal, "goal"))
		w.check(w.run(id).EndTurn(t.Context(), w.cfg))
		if again := must(Find(w.run(id).ID())); again.dir != w.run(id).dir || len(must(again.Timeline())) != 2 {
			t.Errorf("%q and its id %q are different runs", id, again.ID())
		}
	}
	if records := must(filepath.Glob(filepath.Join(w.root, ".gatepost/runs/*/*.md"))); len(records) != len(ids) ||
		len(must(List(w.root, 0))) != len(ids) {
		t.Errorf("records %q", records)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	w := newWorld(t)
	if summary := must(w.run("r").Summary()); !summary.Started.IsZero() || len(must(os.ReadDir(w.state))) > 0 {
		t.Errorf("summary %+v, files %v", summary, must(os.ReadDir(w.state)))
	}
}

func TestFirstEntryFixesTheOrigin(t *testing.T) {
	w := newWorld(t)
	w.add("r", command("ls"))
	moved := must(Open("r"))
	moved.Origin = Origin{Project: "/elsewhere", Agent: "codex", Scope: "wide"}
	w.check(moved.Append(t.Context(), Happened(event.SessionStart)))
	if s := must(moved.State()); s.Project != w.root || s.Agent != "claude" || s.Scope != "draft" {
		t.Errorf("state %+v", s)
	}
}

func TestSnapshotsChangeNoAnswer(t *testing.T) {
	w := newWorld(t)
	choices := rapid.SampledFrom([]ledger.Entry{
		Happened(event.SessionStart), Happened(event.TurnStop), Happened(event.SessionStop), SentBack("", "x"),
		{Event: ledger.GaveUp},
		changed("a"), changed("b"), Dropped("a"), Noted(Blocker, "b"), Noted(Unblocked, ""), command("gatepost note"),
		{Event: event.BeforeTool, External: true, Action: "k"}, Ran(event.Event{}, "k", event.CallSucceeded),
	})
	read := func(id string) []any { return []any{must(w.run(id).State()), must(w.run(id).Summary())} }
	n := 0
	rapid.Check(t, func(t *rapid.T) {
		n++
		id := fmt.Sprint("run", n)
		var got []any
		for _, batch := range rapid.SliceOfN(rapid.SliceOfN(choices, 5, 20), 1, 3).Draw(t, "batches") {
			w.add(id, batch...)
			got = read(id)
		}
		for _, snapshot := range must(filepath.Glob(filepath.Join(w.run(id).dir, "*.json"))) {
			w.check(os.WriteFile(snapshot, []byte(`{"v":1,"data":{"at"`), 0o600))
		}
		if a, b := fmt.Sprintf("%+v", read(id)), fmt.Sprintf("%+v", got); a != b {
			t.Fatal(cmp.Diff(a, b))
		}
	})
}

func TestRounds(t *testing.T) {
	w := newWorld(t)
	for _, reset := range []event.Kind{event.PromptSubmit, event.TurnStop, event.SessionStart} {
		w.add("r", SentBack("", "x"))
		w.produce("r", "a.md", "passes on edit", event.Verified)
		w.add("r", SentBack("", "x"))
		before := must(w.run("r").State()).Rounds
		if w.add("r", Happened(reset)); before != 2 || must(w.run("r").State()).Rounds != 0 {
			t.Errorf("%d rounds, then %s leaves %d", before, reset, must(w.run("r").State()).Rounds)
		}
	}
}

func TestEditUndoesVerification(t *testing.T) {
	w := newWorld(t)
	w.produce("r", "a.md", "good", event.Verified)
	expect := func(want Status) {
		t.Helper()
		if s := must(w.run("r").Summary()); s.Status != want ||
			string(must(w.run("r").Artifacts())["a.md"]) != string(want) {
			t.Errorf("the run is %s, want %s", s.Status, want)
		}
	}
	time.Sleep(settled + 50*time.Millisecond) // From now on the hash is cached.
	expect(Verified)
	file := filepath.Join(w.root, "a.md")
	modified := must(os.Stat(file)).ModTime()
	w.check(os.WriteFile(file, []byte("evil"), 0o600))
	if runtime.GOOS != "windows" {
		w.check(os.Chtimes(file, modified, modified))
	}
	expect(Unverified)
	w.check(os.WriteFile(file, []byte("good"), 0o600))
	expect(Verified)
	w.check(os.Remove(file))
	expect(Unverified)
}

func TestReceipts(t *testing.T) {
	w := newWorld(t)
	w.produce("r", "a.md", "bad", event.Failed)
	w.check(errors.Join(w.run("r").GiveUp(t.Context(), w.cfg, "no luck"), w.run("r").End(t.Context(), w.cfg)))
	w.expectSent(notify.Failed)

	w.produce("r", "a.md", "good", event.Verified)
	w.check(w.run("r").EndTurn(t.Context(), w.cfg))
	w.expectSent(notify.Failed)

	var ends sync.WaitGroup
	for range 8 {
		ends.Go(func() { w.check(w.run("r").End(t.Context(), w.cfg)) })
	}
	ends.Wait()
	w.expectSent(notify.Failed, notify.Completed)
	if got, want := must(notify.Waiting())[1].Message.Details, []string{"File: a.md is verified",
		"Checks: lint passed"}; !slices.Equal(got, want) {
		t.Errorf("the receipt says %q", got)
	}
}

func TestOnlyVerifiedWorkIsCompleted(t *testing.T) {
	w := newWorld(t)
	w.add("idle", Happened(event.SessionStart))
	w.add("unchecked", changed("b.md"))
	w.produce("edited", "a.md", "good", event.Verified)
	w.check(os.WriteFile(filepath.Join(w.root, "a.md"), nil, 0o600))
	w.add("errored", changed("b.md"), ledger.Entry{Event: ledger.Check, Status: string(runner.CheckErrored)})
	for _, id := range []string{"idle", "unchecked", "edited", "errored"} {
		w.check(w.run(id).End(t.Context(), w.cfg))
		if record := must(w.run(id).Summary()).Record; (record == "") != (id == "idle") {
			t.Errorf("run %s has the record %q", id, record)
		}
	}
	w.expectSent(notify.Failed)
}

func TestNothingPrivateIsStored(t *testing.T) {
	w := newWorld(t)
	token, password := "ghp_"+strings.Repeat("aB3xY9", 6), "hunter"+"2Xq9"
	id := "job-" + token
	write := event.Event{Kind: event.BeforeTool, Tool: event.Write, Prompt: "PRIVATE",
		Args: map[string]any{"path": "a.md", "content": "PRIVATE"}}
	w.add(id,
		command("curl -u me:"+password+" https://me:"+password+"@host.dev"),
		command(strings.Repeat("x", maxTextBytes-20)+" "+token),
		command("cat <<EOF >a\nPRIVATE\nEOF\necho after"),
		command("sh -c 'cat <<EOF\nPRIVATE\nEOF'"),
		command("cat <<EOF\n"+strings.Repeat("PRIVATE\n", 9000)+"EOF"),
		Decided(write, event.Verdict{Objections: []event.Objection{{Message: "it holds " + token}}}, Handling{}),
		Noted(Goal, "use "+token), changed(token+".md"),
		ledger.Entry{Event: ledger.Check, Command: []string{"tool", "--password", password}},
	)
	w.produce(id, "a.md", token, event.Failed)
	w.check(w.run(id).End(t.Context(), w.cfg))
	stored := w.stored() + must(w.run(id).Brief())
	for _, private := range []string{token[:16], password, "PRIVATE"} {
		if at := strings.Index(stored, private); at >= 0 {
			t.Errorf("stored: %s", stored[max(0, at-80):at+20])
		}
	}
	if !strings.Contains(stored, "echo after") {
		t.Error("the command after a here-document is missing")
	}
}

func TestNamesSurviveAWeakPassword(t *testing.T) {
	w := newWorld(t)
	t.Setenv("DB_PASSWORD", "postgres")
	w.produce("postgres-job", "postgres.md", "good", event.Verified)
	if s := must(w.run("postgres-job").Summary()); s.RunID != "postgres-job" || s.Status != Verified {
		t.Errorf("run %s is %s: %v", s.RunID, s.Status, s.Artifacts)
	}
}

func TestRecordKeepsTextAsText(t *testing.T) {
	w := newWorld(t)
	w.add("r", Noted(Goal, "<img src=x>\n## Artifacts\n\x1b[2J[a](b)"), command("echo `a`\n# Run"))
	w.check(w.run("r").EndTurn(t.Context(), w.cfg))
	got := string(must(os.ReadFile(must(w.run("r").Summary()).Record)))
	if strings.Count(got, "\n## Artifacts") != 1 || strings.Count(got, "\n# Run") != 1 ||
		!strings.Contains(got, `\<img`) || strings.Contains(got, "\x1b") {
		t.Error(got)
	}
}

func TestBrief(t *testing.T) {
	w := newWorld(t)
	brief := func(id string, wanted ...string) string {
		t.Helper()
		w.add(id, Happened(event.SessionStart))
		got := must(w.run(id).Brief())
		if n := strings.Count(got, "\n") + 1; n < 10 || n > 20 || len(got) > agent.MaxTextBytes*2/3 {
			t.Errorf("%d lines, %d bytes:\n%s", n, len(got), got)
		}
		for _, want := range append(wanted, "gatepost note --next") {
			if !strings.Contains(got, want) {
				t.Errorf("%q is missing from\n%s", want, got)
			}
		}
		return got
	}
	brief("old")
	w.add("old", Noted(Goal, "one article"))
	brief("old", "Goal: one article")
	for i := range 30 {
		w.produce("old", fmt.Sprint(i, ".md"), "good", event.Verified)
		w.add("old", Noted(Decision, fmt.Sprint("choice ", i, strings.Repeat("\nmore", 500))),
			Noted(Blocker, fmt.Sprint("snag ", i)))
	}
	w.produce("old", "z.md", "bad", event.Failed)
	brief("old", "z.md is failed: z.md:3: it says bad", "choice 29", "snag 29")
	brief("new", "last unfinished run is old", "z.md is failed")

	w.add("old", Noted(Unblocked, ""), Happened(event.SessionStop))
	time.Sleep(20 * time.Millisecond) // Runs are ordered by their files' times.
	w.produce("new", "z.md", "mended", event.Verified)
	if got := brief("third"); strings.Contains(got, "unfinished") {
		t.Errorf("a later run mended the file, yet:\n%s", got)
	}
}

func TestNoteFindsItsRun(t *testing.T) {
	w := newWorld(t)
	for _, step := range [][2]string{{"a", "gatepost note --goal apples"}, {"b", "bin/gatepost note --goal pears"},
		{"c", "ls"}} {
		w.add(step[0], command(step[1]))
		time.Sleep(20 * time.Millisecond)
	}
	find := func(project, prose string) string {
		return must(ForNote(project, []ledger.Entry{Noted(Goal, prose)})).ID()
	}
	if got := find("/moved", "apples") + find(w.root, "expanded"); got != "ab" {
		t.Errorf("the notes went to %s", got)
	}
	if _, err := ForNote("/other", nil); !errors.Is(err, ErrUnknown) {
		t.Errorf("in a project without runs: %v", err)
	}
}

func TestHookTakesTheNotesOfASandboxedCommand(t *testing.T) {
	w := newWorld(t)
	line := `cd x && gatepost note --goal "say \"hi\"" --next='a b' --decision "$(date)" --unblocked; echo gatepost note --goal no`
	e := event.Event{Tool: event.Shell, Args: map[string]any{"command": line}}
	w.add("r", command(line))
	want := []ledger.Entry{Noted(Unblocked, ""), Noted(Goal, `say "hi"`), Noted(Next, "a b")}
	if diff := cmp.Diff(want, must(w.run("r").State()).MissedNotes(e)); diff != "" {
		t.Error(diff)
	}
	if w.add("r", want[1]); must(w.run("r").State()).MissedNotes(e) != nil {
		t.Error("a note that the command stored would be added again")
	}
}

func TestOnlySessionIDsAreAbbreviated(t *testing.T) {
	w := newWorld(t)
	w.add("34da2025-4793-4909-935d-267a504b526d", command("ls"))
	w.add("nightly-10", command("ls"))
	if _, err := Find("nightly-1"); !errors.Is(err, ErrUnknown) || len(must(Find("34da2025")).ID()) != 36 {
		t.Errorf("got %v", err)
	}
}

func TestExpiry(t *testing.T) {
	w := newWorld(t)
	other := *w
	other.root = t.TempDir()
	age := func(w *world, id string, days int) string {
		w.add(id, command("ls"))
		w.check(w.run(id).UpdateRecord(t.Context(), w.cfg))
		then := time.Now().AddDate(0, 0, -days)
		w.check(os.Chtimes(filepath.Join(w.run(id).dir, "head"), then, then))
		return must(w.run(id).Summary()).Record
	}
	expired := age(w, "expired", 31)
	age(w, "recent", 29)
	age(&other, "foreign", 400)
	other.root = filepath.Join(other.root, "gone")
	age(&other, "orphan", 400)
	w.check(w.run("now").End(t.Context(), w.cfg))
	left := each(must(List(All, 0)), (*Run).ID)
	if _, err := os.Stat(expired); !errors.Is(err, fs.ErrNotExist) ||
		!slices.Equal(left, []string{"now", "recent", "foreign"}) {
		t.Errorf("left %v; the expired record: %v", left, err)
	}
}

func TestLongRunDropsOldSegments(t *testing.T) {
	w := newWorld(t)
	w.produce("r", "a.md", "good", event.Verified)
	w.add("r", slices.Repeat([]ledger.Entry{command(strings.Repeat("x", 1000))}, 4000)...)
	w.add("r", command("ls"))
	then := time.Now().AddDate(0, 0, -31)
	w.check(os.Chtimes(filepath.Join(w.run("r").dir, "ledger-000001.jsonl"), then, then))
	w.check(w.run("r").EndTurn(t.Context(), w.cfg))
	lines, faults, err := w.run("r").Verify(t.Context())
	if s := must(w.run("r").Summary()); err != nil || lines != 3 || faults != nil || s.Project != w.root ||
		s.Status != Verified {
		t.Errorf("%d lines, faults %v, error %v; the run is %s in %q", lines, faults, err, s.Status, s.Project)
	}
}

// BenchmarkHook is what every hook does to its run.
func BenchmarkHook(b *testing.B) {
	for _, length := range []int{1, 100_000} {
		b.Run(fmt.Sprint(length, " lines"), func(b *testing.B) {
			w := newWorld(b)
			w.add("r", slices.Repeat([]ledger.Entry{command("go test ./...")}, length)...)
			must(w.run("r").State())
			for b.Loop() {
				run := w.run("r")
				must(run.State())
				w.check(run.Append(b.Context(), command("go test ./...")))
			}
		})
	}
}

func changed(name string) ledger.Entry {
	return ledger.Entry{Event: ledger.Artifact, Subject: name, Status: string(event.Unverified)}
}
