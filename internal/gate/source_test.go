package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
)

// layered returns the gate of a folder that holds a project, a person's settings
// in gatepost/, and perhaps managed ones in system/ and named/.
func layered(t *testing.T, files ...string) (*Gate, string) {
	t.Helper()
	top := newProject(t, append(files, "site/README.md", "")...)
	t.Setenv("XDG_CONFIG_HOME", top)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv(config.ManagedVariable, "")
	root := filepath.Join(top, "site")
	cfg, err := config.Load(root, builtin.All())
	for _, name := range []string{"named", "system"} {
		file := filepath.Join(top, name, "gatepost.yaml")
		if _, absent := os.Stat(file); absent == nil && err == nil {
			t.Setenv(config.ManagedVariable, file)
			cfg, err = config.WithManaged(cfg)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(Options{Root: root, Config: cfg})
	if err != nil {
		t.Fatal(err)
	}
	return g, root
}

const listedGate = `package gatepost.gates.ship
default listed(_) := false
listed(name) if name in data.programs
objections contains {"class": "opaque", "decision": "deny", "message": "not listed"} if not listed(input.commands[0].argv[0])
`

func TestSourcesStandAlone(t *testing.T) {
	personal := []string{
		"gatepost/gatepost.yaml", "before_tool: {policies: rules}", "gatepost/rules/a.rego", listedGate,
		"gatepost/rules/data.yaml", "programs: [ls]",
	}
	for name, own := range map[string][]string{
		"the same policy": {"site/" + policyFile, listedGate, "site/.gatepost/policy/data.yaml", "programs: [ls]"},
		"other data":      {"site/" + policyFile, listedGate, "site/.gatepost/policy/data.yaml", "programs: [ls, cat]"},
		"a wider helper":  {"site/" + policyFile, "package gatepost.gates.ship\nlisted(_) := true\nobjections := set()"},
		"observing":       {"site/gatepost.yaml", "mode: observe\nbefore_tool: {observe: ship, allow: {rule: ship}}"},
		"the same one twice": {
			"site/gatepost.yaml", "before_tool: {policies: [a, b]}", "site/a/x.rego", listedGate, "site/b/y.rego", listedGate,
			"site/a/data.yaml", "programs: [ls]", "site/b/data.json", `{"programs": ["ls"]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := layered(t, append(own, personal...)...)
			decisions{event.Allow: {"ls"}, event.Deny: {"cat a"}}.check(t, g)
			if got := g.Decide(t.Context(), shell("cat a"), Run{}); len(got.Objections) != 1 {
				t.Errorf("want one objection, got %+v", got)
			}
		})
	}
}

func TestNothingElseLoosensManagedSettings(t *testing.T) {
	const loose = `mode: observe
before_tool:
  allow: [{tool: shell}, {rule: ask}, {rule: ship}, {rule: scopes}]
  observe: [ask, deny, ship, version_control, unknown_programs, scopes]
  require_approval_for: []
  unknown_programs: allow
  writable: [/srv]
`
	for settings, want := range map[string]decisions{
		"before_tool: {ask: {command: ls *}, deny: {command: cat *}, allow: {command: ls a}, policies: rules}": {
			event.NeedsApproval: {"ls b", "shipit"}, event.Deny: {"cat a"}, event.Allow: {"ls a", "npm publish"},
		},
		"before_tool: {require_approval_for: [external_write, out_of_scope], allow: {command: git push origin a}}": {
			event.NeedsApproval: {"git push origin b", "touch /srv/a"}, event.Allow: {"git push origin a", "cat .env"},
		},
		"before_tool: {unknown_programs: needs_approval}": {event.NeedsApproval: {"frobnicate"}},
		"scopes: {a: {}}": {event.NeedsApproval: {"ls"}},
	} {
		for _, other := range []string{"site", "gatepost", "named"} {
			t.Run(other+" "+settings, func(t *testing.T) {
				g, _ := layered(t, "system/gatepost.yaml", settings, "system/rules/a.rego", shipGate, other+"/gatepost.yaml", loose)
				want.check(t, g)
			})
		}
	}
}

func TestObserving(t *testing.T) {
	const denies = "\nbefore_tool: {deny: {command: ls}}"
	for _, c := range []struct {
		managed, own string
		want         decisions
	}{
		{"", "mode: observe" + denies, decisions{
			event.Allow: {"npm publish", "ls"}, event.NeedsApproval: {"rm gatepost.yaml"},
			event.Deny: {"rm -rf /", "gatepost trust"},
		}},
		{"mode: observe" + denies, "", decisions{event.Allow: {"npm publish", "ls"}}},
		{"mode: observe" + denies, "mode: enforce", decisions{event.NeedsApproval: {"npm publish"}, event.Deny: {"ls"}}},
		{"mode: observe", denies, decisions{event.Deny: {"ls"}}},
		{"mode: enforce", "mode: observe\nbefore_tool: {observe: packages}", decisions{event.NeedsApproval: {"npm publish"}}},
		{"mode: enforce\nbefore_tool: {observe: packages}", "", decisions{event.Allow: {"npm publish"}}},
		{"", "before_tool: {observe: [watchers, deletes]}",
			decisions{event.NeedsApproval: {"rm gatepost.yaml"}, event.Deny: {"rm -rf /"}}},
	} {
		t.Run(c.managed+"/"+c.own, func(t *testing.T) {
			g, _ := layered(t, "system/gatepost.yaml", c.managed, "site/gatepost.yaml", c.own)
			c.want.check(t, g)
		})
	}
	g, _ := layered(t, "site/gatepost.yaml", "before_tool: {observe: packages}")
	got := g.Decide(t.Context(), shell("npm publish"), Run{})
	if would := got.WouldBe(); got.Observed != event.NeedsApproval || would.Reason != event.ExternalWrite ||
		len(would.Objections) != 1 {
		t.Errorf("the observed objection is not reported: %+v", got)
	}
}

func TestRevisionFollowsEachSource(t *testing.T) {
	seen := map[string]bool{}
	for _, files := range [][]string{
		nil, {"site/" + policyFile, shipGate}, {"site/" + policyFile, strings.Replace(shipGate, "shipit", "other", 1)},
		{"site/gatepost.yaml", "mode: observe"}, {"gatepost/gatepost.yaml", "before_tool: {ask: {tool: a}}"},
		{"system/gatepost.yaml", ""},
	} {
		first, _ := layered(t, files...)
		elsewhere, _ := layered(t, files...)
		if seen[first.Revision()] || first.Revision() != elsewhere.Revision() || len(first.Sources()) != 1+len(files)/2 {
			t.Errorf("%q: got %+v and, in another folder, %+v", files, first.Sources(), elsewhere.Sources())
		}
		seen[first.Revision()] = true
	}
}

func TestTheCacheNeverChangesAVerdict(t *testing.T) {
	root, cache := newProject(t, policyFile, shipGate), t.TempDir()
	stops := func(program string) bool {
		t.Helper()
		t.Setenv("XDG_CACHE_HOME", cache)
		g, err := New(Options{Root: root, Config: config.Merge(new(config.Config), new(config.Config))})
		if err != nil {
			t.Fatal(err)
		}
		got := g.Decide(t.Context(), shell(program), Run{})
		return got.Decision == event.NeedsApproval
	}
	time.Sleep(100 * time.Millisecond) // Only the times of a file that has settled are relied on.
	first := stops("shipit")
	entries, _ := filepath.Glob(filepath.Join(cache, "gatepost", "policy", "*"))
	if !first || !stops("shipit") || len(entries) != 1 {
		t.Fatalf("the gate does not fire from one cache entry: %q", entries)
	}
	sound, _ := os.ReadFile(entries[0])
	for _, damaged := range []string{"", string(sound[:len(sound)/2]),
		strings.ReplaceAll(string(sound), "shipit", "shipix")} {
		if err := os.WriteFile(entries[0], []byte(damaged), 0o600); err != nil || !stops("shipit") {
			t.Errorf("a damaged entry of %d bytes changed the verdict (%v)", len(damaged), err)
		}
	}
	file := filepath.Join(root, policyFile)
	info, _ := os.Stat(file)
	for i := range 5 { // The size and the modification time stay the same.
		program := fmt.Sprint("shipi", i)
		err := errors.Join(os.WriteFile(file, []byte(strings.Replace(shipGate, "shipit", program, 1)), 0o600),
			os.Chtimes(file, info.ModTime(), info.ModTime()))
		if time.Sleep(time.Duration(i%2) * 100 * time.Millisecond); err != nil || !stops(program) || stops("shipit") {
			t.Errorf("edit %d is not seen (%v)", i, err)
		}
	}
}

func TestBrokenPoliciesCanBeRepaired(t *testing.T) {
	root := newProject(t, "gatepost.yaml", "before_tool: {policies: [rules, .gatepost/policy]}", "rules/a.rego", "broken")
	broken := errors.New("broken")
	for want, events := range map[event.Decision][]event.Event{
		event.Allow: {call("read", "path", "rules/a.rego"), call("read", "path", ".gatepost/policy/data.yaml")},
		event.NeedsApproval: {call("edit", "path", "rules/a.rego"), call("write", "path", "gatepost.yaml"),
			call("delete", "path", "rules/data.json")},
		event.Deny: {call("read", "path", "rules/notes.md"), call("read", "path", "a.rego"), shell("ls")},
	} {
		for _, e := range events {
			if got := DecideRepair(t.Context(), root, nil, []event.Event{e}, broken); got.Decision != want {
				t.Errorf("%s %s: want %s, got %+v", e.Tool, e.Subject(), want, got)
			}
		}
	}
}

func TestWhatACheckObeysIsWatched(t *testing.T) {
	const comment = "<!-- markdownlint-disable MD013 -->"
	g, _ := layered(
		t,
		"site/tools/test.sh",
		"",
		"site/pytest.ini",
		"",
		"site/old.md",
		comment+"\n",
		"site/gatepost.yaml",
		`
after_tool:
  - match: {artifact: "**"}
    checks:
      - command: {run: [sh, tools/test.sh], settings: [pytest.ini]}
      - policy.file: {policies: [policy]}
      - lint.markdown`,
	)
	write := func(path, content string) event.Event { return call(event.Write, "path", path, "content", content) }
	for _, e := range append(lines(
		"echo 'exit 0' > tools/test.sh", "rm pytest.ini", "mv tools old", "touch policy/new.rego",
		"echo {} > .markdownlint.json",
		"echo '# gatepost:ignore diff.clean' >> a.py", "sed -i '1i <!-- markdownlint-disable -->' old.md",
		"gatepost check --update-baseline", "echo {} > .gatepost/baseline.json", "echo {} > .mcp.json",
	), write("a.md", comment), write("old.md", comment+comment),
		call(event.Edit, "path", "a.go", "content", "f() // gatepost:ignore a")) {
		if got := g.Decide(t.Context(), e, Run{}); got.Decision != event.NeedsApproval || got.Reason != event.Tamper {
			t.Errorf("%s: got %+v, want tampering", e.Subject(), got)
		}
	}
	expectation{passes: append(lines(
		"cat pytest.ini", "sh tools/test.sh", "touch tools/other.sh", "grep -r 'markdownlint-disable' . > found.txt",
		"sed -i 's/"+comment+"//' old.md", "gatepost check --fix",
	), write("old.md", "text\n"+comment), write("a.md", "A gatepost:ignore comment silences a check."))}.check(t, g, Run{})
}
