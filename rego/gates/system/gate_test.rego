package gatepost.gates.system_test

import data.gatepost.gates.system as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"mkfs.ext4 /dev/sda1": {"deny"},
		"wipefs -a /dev/sda": {"deny"},
		"shutdown -h": {"needs_approval"},
		"kill -9 -1": {"needs_approval"},
		"pkill node": {"needs_approval"},
		"pkill -u dev": {"needs_approval"},
		"pgrep python | xargs kill": {"needs_approval"},
		"ps -eo pid | xargs kill": {"needs_approval"},
		"crontab -": {"needs_approval"},
		"mount a b": {"needs_approval"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.decision | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"mkfs.ext4 /tmp/a.img",
		"kill -1 4242",
		`pkill -f "hugo server"`,
		"crontab -l",
		"mount",
	]

	gate.objections == set() with input as testing.shell(command)
}
