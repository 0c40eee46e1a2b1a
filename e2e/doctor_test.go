//go:build e2e && linux

//nolint:thelper // The functions that each runs are tests, not helpers.
package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

// doctor returns doctor's findings about a client, each as "level: message".
func (m *machine) doctor(name string) (lines string) {
	m.t.Helper()
	output, _ := m.try("gatepost", "doctor", "--agent", name, "--format", "json")
	var report struct {
		Findings []struct{ Level, Message string }
	}
	if err := json.Unmarshal([]byte(output), &report); err != nil {
		m.t.Fatal(err)
	}
	for _, finding := range report.Findings {
		lines += finding.Level + ": " + finding.Message + "\n"
	}
	return lines
}

// TestDoctorProvesEachClient also keeps the adapters' tested versions in step with the pinned ones.
func TestDoctorProvesEachClient(t *testing.T) {
	each(t, allClients, func(t *testing.T, c client) {
		m, model := newMachine(t), newModel(t)
		setUp(m, c, model, "--agent", c.name)
		if c.name == "codex" {
			if !strings.Contains(m.doctor(c.name), "fail: Codex skips") {
				t.Error("doctor did not report the untrusted hooks")
			}
			trustCodexHooks(m)
		}
		lines := m.doctor(c.name)
		if strings.Contains(lines, "warn: ") || strings.Contains(lines, "fail: ") {
			t.Errorf("doctor doubts hooks that work:\n%s", lines)
		}
		_, rest, _ := strings.Cut(lines, "ok: version ")
		version, rest, _ := strings.Cut(rest, " ")
		if sentence, _, _ := strings.Cut(rest, "\n"); version == "" || !strings.Contains(sentence, version) {
			t.Errorf("version %q is not listed as tested", version)
		}
		if strings.HasPrefix(c.name, "open") && !strings.Contains(lines, "loads the plugin") {
			t.Error("the plugin was not loaded")
		}
		expect(t, model, -1, "any request", "")
	})
}

func TestDoctorSeesAPluginThatDoesNotLoad(t *testing.T) {
	m := newMachine(t)
	setUp(m, opencode, newModel(t), "--agent", "opencode")
	m.run("rm", filepath.Join(m.tools, "opencode"))
	m.write(filepath.Join(m.tools, "opencode"), "#!/bin/sh\necho 3.0.0\n")
	m.run("chmod", "+x", filepath.Join(m.tools, "opencode"))
	lines := m.doctor("opencode")
	if !strings.Contains(lines, "does not load") || strings.Contains(lines, "a risky one was stopped") {
		t.Errorf("got:\n%s", lines)
	}
}
