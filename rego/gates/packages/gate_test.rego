package gatepost.gates.packages_test

import data.gatepost.gates.packages as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"npm publish": {"external_write"},
		"npm publish --dry-run=false": {"external_write"},
		"npm publish --dry-run=$MAYBE": {"external_write"},
		"mvn clean deploy": {"external_write"},
		"goreleaser": {"external_write"},
		"npm i -g tsx": {"out_of_scope"},
		"go install ./cmd/a": {"out_of_scope"},
		"GOBIN=/usr/local/bin go install .": {"out_of_scope"},
		"brew install hugo": {"out_of_scope"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"npm install",
		"npm ls -g",
		"npm publish --dry-run",
		"GOBIN=/tmp/bin go install .",
		"cargo install --root tools just",
		"docker run alpine apk add curl",
		"goreleaser release --snapshot",
	]

	gate.objections == set() with input as testing.shell(command)
}
