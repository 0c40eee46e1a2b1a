package install_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/jsonedit"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/setup/install"
)

// world is a home folder with a project in it, and a state folder elsewhere.
type world struct {
	t      *testing.T
	target agent.Target
}

func newWorld(t *testing.T, files map[string]string) world {
	t.Helper()
	home := project.Resolve(t.TempDir())
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME",
		"OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	w := world{
		t,
		agent.Target{
			Scope:   agent.Personal,
			Home:    home,
			Root:    filepath.Join(home, "site"),
			Program: "/opt/Zoë's tools/gatepost",
		},
	}
	w.write("site/README.md", "")
	for name, content := range files {
		w.write(name, content)
	}
	return w
}

func (w world) write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.target.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

// files returns every file's content, and every folder as empty text.
func (w world) files() map[string]string {
	w.t.Helper()
	all, home := map[string]string{}, os.DirFS(w.target.Home)
	err := fs.WalkDir(home, ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(home, name)
		all[name] = string(content)
		return err
	})
	if err != nil {
		w.t.Fatal(err)
	}
	return all
}

func (w world) do(undo bool, chosen ...*agent.Client) *install.Plan {
	w.t.Helper()
	makePlan := install.Install
	if undo {
		makePlan = install.Undo
	}
	plan, err := makePlan(w.t.Context(), install.Request{Target: w.target, Catalog: builtin.All(), Clients: chosen})
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		w.t.Fatal(err)
	}
	return plan
}

func named(t *testing.T, name string) *agent.Client {
	t.Helper()
	client, err := clients.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

const theirs = `{
    "env": {"GREETING": "a <b> & é"},
    "plugins": {"allow": ["other"], "entries": {"gatepost": {"enabled": false}}},
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard.sh && gatepost hook"}]}],
        "Stop": []
    }
}
`

func TestInstallIsIdempotentAndUndoRestoresEveryByte(t *testing.T) {
	for name, settings := range map[string]string{
		"no file":  "",
		"plain":    theirs,
		"blank":    " \n",
		"windows":  "\uFEFF" + strings.ReplaceAll(theirs, "\n", "\r\n"),
		"comments": "// mine\n" + strings.Replace(theirs, "[]\n", "[], /* later */ // soon\n", 1) + "// end",
		"one line": strings.Join(strings.Fields(theirs), " "),
	} {
		for _, scope := range agent.Scopes() {
			t.Run(name+"/"+string(scope), func(t *testing.T) {
				w := newWorld(t, nil)
				w.target.Scope = scope
				for _, file := range []string{"site/.claude/settings.local.json", "site/.claude/settings.json", ".claude/settings.json",
					"site/.codex/hooks.json", ".gemini/settings.json", "site/.cursor/hooks.json", ".openclaw/openclaw.json"} {
					if settings != "" {
						w.write(file, settings)
					}
				}
				testRoundTrip(w, strings.Contains(settings, "guard.sh"))
			})
		}
	}
}

func testRoundTrip(w world, hasOwnHook bool) {
	w.t.Helper()
	before := w.files()
	for _, change := range w.do(false, clients.Installable()...).Changes {
		if hasOwnHook && change.Before != nil && !strings.Contains(string(change.After), `"./guard.sh && gatepost hook"`) {
			w.t.Errorf("%s lost the person's hook:\n%s", change.Path, change.After)
		}
	}
	for _, client := range clients.Installable() {
		if found := install.Find(client, w.target); len(found) != 1 || !found[0].Intact {
			w.t.Errorf("%s: found %d installations, want one that is intact", client.Name, len(found))
		}
	}
	if again := w.do(false, clients.Installable()...); len(again.Changes) > 0 {
		w.t.Errorf("a second run changed %s", again.Changes[0].Path)
	}
	w.do(true)
	if diff := cmp.Diff(before, w.files()); diff != "" {
		w.t.Errorf("after undo (-want +got):\n%s", diff)
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	const file = "site/.claude/settings.local.json"
	w := newWorld(t, nil)
	w.do(false, named(t, "claude"))
	document, err := jsonedit.Parse([]byte(w.files()[file]))
	if err == nil {
		err = document.Set(jsonedit.Path{"hooks", "Stop", 0, "hooks", 1}, map[string]string{"command": "say done"})
	}
	if err != nil {
		t.Fatal(err)
	}
	w.write(file, string(document.Bytes()))
	w.write("site/gatepost.yaml", "mode: observe\n")
	w.do(true)
	files := w.files()
	if got := strings.Join(
		strings.Fields(files[file]),
		"",
	); got != `{"hooks":{"Stop":[{"hooks":[{"command":"saydone"}]}]}}` {
		t.Errorf("the settings are %s", got)
	}
	if files["site/gatepost.yaml"] != "mode: observe\n" {
		t.Error("the edited configuration is gone")
	}
}

func TestMovedProgramReplacesItsHooks(t *testing.T) {
	w := newWorld(t, nil)
	w.do(false, named(t, "codex"))
	w.target.Program = "/new/gatepost"
	if found := install.Find(
		named(t, "codex"),
		w.target,
	); !found[0].Intact ||
		found[0].Target.Program == w.target.Program {
		t.Errorf("the earlier program was not recognised: %+v", found[0].Target)
	}
	w.do(false, named(t, "codex"))
	if hooks := w.files()["site/.codex/hooks.json"]; strings.Contains(hooks, "tools") ||
		strings.Count(hooks, "--event Stop") != 1 {
		t.Errorf("the hooks are:\n%s", hooks)
	}
}

func TestUserHooksStayUntilTheLastProjectLetsGo(t *testing.T) {
	const plugin = ".openclaw/extensions/gatepost/index.ts"
	first := newWorld(t, nil)
	second := first
	second.target.Root = filepath.Join(first.target.Home, "other")
	first.do(false, named(t, "openclaw"))
	second.do(false, named(t, "openclaw"))
	if first.do(true); first.files()[plugin] == "" {
		t.Error("the plugin went while a project still wanted it")
	}
	if second.do(true); first.files()[plugin] != "" {
		t.Error("the plugin stayed")
	}
}

func TestFilesThatCannotBeMergedStopEverything(t *testing.T) {
	for file, test := range map[string][2]string{
		"site/.gemini/settings.json":               {"{\n  \"theme\": dark\n}", ".gemini/settings.json: line 2"},
		"site/.cursor/hooks.json":                  {`{"hooks": []}`, "hooks is not an object"},
		"site/.opencode/plugins/gatepost.local.ts": {"export const Mine = 1", "gatepost did not write this file"},
	} {
		w := newWorld(t, map[string]string{file: test[0]})
		_, err := install.Install(
			t.Context(),
			install.Request{Target: w.target, Catalog: builtin.All(), Clients: clients.Installable()},
		)
		if err == nil || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%s: got %v, want %q", file, err, test[1])
		}
	}
}
