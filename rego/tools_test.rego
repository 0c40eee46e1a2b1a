package gatepost.tools_test

import data.gatepost.lib.tools
import data.gatepost.testing

test_rows[line] if {
	some line, want in {
		"svc record-set list": set(),
		"svc record-set create": {"external_write"},
		"svc create --endpoint http://localhost:4566": set(),
		"svc create --endpoint https://example.com": {"external_write"},
		"SVC_HOST=ssh://example.com svc list": {"external_write"},
		"SVC_HOST=tcp://127.0.0.1:1 svc list": set(),
		"svc list a example.com:b": {"secret_access"},
		"svc create -n": set(),
		"svc create -- -n": {"external_write"},
	}

	call := testing.shell(line)
	found := tools.objections(_row, call.commands[0], 0) with input as call
	{objection.class | some objection in found} == want
}

_row := {
	"remote": true,
	"endpoint": "--endpoint",
	"dry_run": ["-n"],
	"when": {"list": [
		{"class": "external_write", "remote_variable": "SVC_HOST"},
		{"class": "secret_access", "to_remote": true},
	]},
}
