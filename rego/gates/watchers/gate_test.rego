package gatepost.gates.watchers_test

import data.gatepost.gates.watchers as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"rm ~/.local/state/gatepost/a": {"deny"},
		"echo a > /srv/state/gatepost/a": {"deny"},
		"rm -r /srv/state": {"deny"},
		"echo a > gatepost.yaml": {"needs_approval"},
		"echo a > .Claude/Settings.json": {"needs_approval"},
		"rm -r .claude": {"needs_approval"},
		"rm .git/hooks/*": {"needs_approval"},
		"rm *.yaml": {"needs_approval"},
		"echo a > rules/a.rego": {"needs_approval"},
		"frobnicate -i gatepost.yaml": {"needs_approval"},
		"cp a ~/bin/gatepost": {"needs_approval"},
		"rm .github/workflows/ci.yml": {"needs_approval"},
		"rm -r .github": {"needs_approval"},
		"rm .github/workflows/*.yml": {"needs_approval"},
		"touch .github/workflows/gatepost.yml": {"needs_approval"},
	}

	found := gate.objections with input as testing.shell(command) with data.gatepost_settings as _settings
	{objection.decision | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"cat gatepost.yaml",
		"cp gatepost.yaml /tmp/",
		"echo a > .claude/commands/a.md",
		"rm .github/workflows/pages.yml",
		"rm -r ~/.cache",
		"echo a > content/a.md",
	]

	gate.objections == set() with input as testing.shell(command) with data.gatepost_settings as _settings
}

test_stops_changes_to_checks[command] if {
	some command in [
		"echo a > vale.ini",
		"echo a > node_modules/gatepost/bin/gatepost",
		"echo '<!-- markdownlint-disable MD013 -->' >> a.md",
		"sed -i '1i # gatepost:ignore diff.clean' a.py",
	]

	count(gate.objections) == 1 with input as testing.shell(command) with data.gatepost_settings as _settings
}

test_passes_a_comment_that_was_there if {
	rewrite := testing.tool("write", {"path": "a.md", "content": "new\n<!-- markdownlint-disable MD001 -->"})
	gate.objections == set() with input as rewrite with data.gatepost_settings as _settings
}

_settings := {
	"check_settings": ["/home/dev/site/vale.ini"],
	"text_before": {"/home/dev/site/a.md": "<!-- markdownlint-disable MD001 -->", "/home/dev/site/a.py": ""},
	"state": ["/srv/state/gatepost/"],
	"watched": ["/home/dev/site/rules/", "/home/dev/.cache/gatepost/"],
	"pipelines": [".github/workflows/ci.yml"],
}
