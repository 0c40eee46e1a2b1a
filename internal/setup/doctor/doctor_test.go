package doctor_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gatepost/gatepost/checks/builtin"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/agent/clients"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/setup/doctor"
	"github.com/gatepost/gatepost/internal/setup/install"
)

// installed returns a new project in which init has set up the client. No program is on PATH.
func installed(t *testing.T, name string) (agent.Target, *agent.Client) {
	t.Helper()
	home := project.Resolve(t.TempDir())
	for _, variable := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "PATH"} {
		t.Setenv(variable, home)
	}
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "COPILOT_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH"} {
		t.Setenv(variable, "")
	}
	target := agent.Target{
		Scope: agent.Personal, Home: home, Root: filepath.Join(home, "site"), System: t.TempDir(), Program: "gatepost",
	}
	client, err := clients.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := install.Install(
		t.Context(),
		install.Request{Target: target, Catalog: builtin.All(), Clients: []*agent.Client{client}},
	)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	return target, client
}

func failures(t *testing.T, target agent.Target, client *agent.Client) (messages string) {
	t.Helper()
	for _, finding := range doctor.Examine(t.Context(), target, []*agent.Client{client}, builtin.All()) {
		if finding.Level == doctor.Fail {
			messages += finding.Message + "\n"
		}
	}
	return messages
}

func TestManagedSettingsThatSwitchHooksOff(t *testing.T) {
	for _, test := range []struct{ client, file, settings, want string }{
		{"claude", "claude-code/managed-settings.json", `{"allowManagedHooksOnly": true}`, "allowManagedHooksOnly"},
		{"claude", "claude-code/managed-settings.d/10.json", "\uFEFF" + `{"disableAllHooks": true}`, "disableAllHooks"},
		{"claude", "claude-code/managed-settings.json", `{"strictPluginOnlyCustomization": ["hooks"]}`, "strictPlugin"},
		{"copilot", "github-copilot/managed-settings.json", `{"allowManagedHooksOnly": true}`, "allowManagedHooksOnly"},
		{"gemini", "gemini-cli/settings.json", `{"hooksConfig": {"enabled": false}}`, "hooksConfig.enabled"},
	} {
		target, client := installed(t, test.client)
		if got := failures(t, target, client); strings.Contains(got, test.want) {
			t.Errorf("%s, before the setting: %s", test.client, got)
		}
		if err := os.CopyFS(target.System, fstest.MapFS{"etc/" + test.file: {Data: []byte(test.settings)}}); err != nil {
			t.Fatal(err)
		}
		if got := failures(t, target, client); !strings.Contains(got, test.want) {
			t.Errorf("%s with %s: %s", test.client, test.settings, got)
		}
	}
}

func TestManagedHooksMakeUpForTheOthers(t *testing.T) {
	target, client := installed(t, "claude")
	path, content, _ := install.Managed(client, target)
	name, _ := filepath.Rel(target.System, path)
	err := os.CopyFS(target.System, fstest.MapFS{
		filepath.ToSlash(name):                  {Data: content},
		"etc/claude-code/managed-settings.json": {Data: []byte(`{"allowManagedHooksOnly": true}`)},
	})
	// Only the managed hooks are tried, and the program that they name is not there.
	if got := failures(t, target, client); err != nil || strings.Count(got, "\n") != 1 || !strings.HasPrefix(got, path) {
		t.Errorf("%v: %s", err, got)
	}
}

func TestGeminiIgnoresSystemSettingsThatOthersMayChange(t *testing.T) {
	target, client := installed(t, "gemini")
	path, content, _ := install.Managed(client, target)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o600), os.Chmod(path, 0o666))
	if got := failures(t, target, client); err != nil || !strings.Contains(got, "others may write to "+path) {
		t.Errorf("%v: %s", err, got)
	}
}
