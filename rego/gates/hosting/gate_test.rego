package gatepost.gates.hosting_test

import data.gatepost.gates.hosting as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"vercel": {"external_write"},
		"hugo deploy": {"external_write"},
		"heroku config:set A=b": {"external_write"},
		"mail a@example.com": {"external_write"},
		"heroku config": {"secret_access"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"vercel ls",
		"vercel --version",
		"hugo deploy --dryRun",
		"fly scale show",
		"netlify sites:list",
	]

	gate.objections == set() with input as testing.shell(command)
}
