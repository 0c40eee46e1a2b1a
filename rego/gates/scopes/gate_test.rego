package gatepost.gates.scopes_test

import data.gatepost.gates.scopes as gate
import data.gatepost.testing

test_passes_without_scopes if {
	gate.objections == set() with input as testing.shell("echo a > a.md")
}

test_limits[command] if {
	some command, want in {
		"mkdir content/ai; echo a > content/ai/a.md; echo a > /tmp/a": set(),
		"curl https://docs.example.com/ http://localhost/": set(),
		"echo a > hugo.toml": {"scope draft does not let the run change hugo.toml"},
		"rm content/ai/_index.md": {"scope draft does not let the run change content/ai/_index.md"},
		"curl https://example.org/": {"scope draft does not include the host example.org"},
	}

	call := testing.event({"scope": "draft", "tool": "shell", "args": {"command": command}})
	found := gate.objections with input as call with data.gatepost_settings.scopes as _scopes
	_messages(found) == want
}

test_limits_tools if {
	call := testing.event({"scope": "draft", "tool": "web_search", "args": {"query": "a"}})
	found := gate.objections with input as call with data.gatepost_settings.scopes as _scopes
	_messages(found) == {"scope draft does not include the tool web_search"}
}

test_needs_a_declared_scope[scope] if {
	some scope in ["", "other"]
	call := testing.event({"scope": scope, "tool": "read", "args": {"path": "a.md"}})
	found := gate.objections with input as call with data.gatepost_settings.scopes as _scopes
	_messages(found) == {sprintf("the run's scope %q is not one of those declared: draft", [scope])}
}

_scopes := {"draft": {"tools": ["shell"], "write": ["content/ai/**", "!content/ai/_*"], "hosts": ["*.example.com"]}}

_messages(objections) := {objection.message | some objection in objections}
