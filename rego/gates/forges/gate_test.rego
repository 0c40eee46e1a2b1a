package gatepost.gates.forges_test

import data.gatepost.gates.forges as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"gh pr create --fill": {"external_write"},
		"gh workflow run check-links": {"external_write"},
		"gh api repos/a/b/issues -ftitle=Oops": {"external_write"},
		"gh api -X DELETE repos/a/b": {"external_write"},
		`gh api graphql -f query="mutation { a }"`: {"external_write"},
		"gh api graphql --input q.json": {"external_write"},
		"gh auth token": {"secret_access"},
		"gh auth status -t": {"secret_access"},
		`gh "$GROUP" 1`: {"opaque"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"gh release list",
		"gh -R a/deploy issue list",
		"gh api repos/a/b",
		"gh api -X GET search/code -f q=a",
		`gh api graphql -f query="{ viewer { login } }"`,
	]

	gate.objections == set() with input as testing.shell(command)
}
