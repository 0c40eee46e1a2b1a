//go:build unix

package hook_test

import "testing"

func TestAnUntrustedProjectRunsNothingAndLoosensNothing(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", `before_tool:
  require_approval_for: [opaque]
  allow: [command: git push]
  unknown_programs: needs_approval
after_tool:
  match: {artifact: "*.md"}
  checks: [command: {run: [sh, -c, 'echo ran > "$HOME/started"']}]
`)
	w.says(w.ask("git push"), asks, "gatepost trust", "before_tool.allow")
	w.says(w.ask("cat .env"), asks)
	w.says(w.ask("frobnicate"), asks)
	w.says(w.write("a.md", "text\n"), "held back", "gatepost trust")
	w.omits(w.send("Stop", nil), blocks)
	if w.stored(w.home, "started") != "" || w.gatepost("", "status", "s1").status == 0 {
		t.Error("the held-back check ran, or counts as passed")
	}

	w.trust()
	w.silent(w.ask("cat .env"))
	w.silent(w.send("Stop", nil))
	if w.stored(w.home, "started") == "" {
		t.Error("the check did not run once trusted")
	}
}

func TestAChangeAsksForTrustAgainAndIsShown(t *testing.T) {
	w := newWorkspace(t, "gatepost.yaml", "before_tool: {allow: [command: git push]}\n")
	refused := w.gatepost("y\n", "trust")
	w.says(refused, "+before_tool", "not a terminal", "--yes")
	w.says(w.ask("git push"), asks)
	w.trust()
	w.silent(w.ask("git push"))
	w.says(w.gatepost("", "trust"), "nothing has changed")

	w.Write(".gatepost/policy/p.rego", "package gatepost.gates.p # \x1b[2J\nobjections := set()\n")
	w.says(w.ask("git push"), asks)
	shown := w.gatepost("", "trust", "--yes")
	w.says(shown, ".gatepost/policy/p.rego", `+package gatepost.gates.p # \x1b[2J`)
	w.omits(shown, "before_tool")
	w.silent(w.ask("git push"))

	w.says(w.gatepost("", "trust", "--revoke"), "no longer")
	w.says(w.ask("git push"), asks)
}
