package gatepost.gates.secret_files_test

import data.gatepost.gates.secret_files as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"cat < .env": {"secret_access"},
		"cat .env.production": {"secret_access"},
		"cat .env": {"secret_access"},
		"cat web/.ENV.local": {"secret_access"},
		"cat prod.env": {"secret_access"},
		"cat .en?": {"secret_access"},
		"cat id_r*": {"secret_access"},
		"cat id_rsa": {"secret_access"},
		"cat certs/privkey.pem": {"secret_access"},
		"cat .netrc": {"secret_access"},
		"jq . a.tfstate": {"secret_access"},
		"cat secrets.yaml": {"secret_access"},
		"cat ~/.aws/sso/a": {"secret_access"},
		"cat ~/.npmrc": {"secret_access"},
		"tar -cf /tmp/a.tar ~": {"secret_access"},
		"grep -r a ~/.config": {"secret_access"},
		"frobnicate .env": {"secret_access"},
		"mv .env a.txt": {"secret_access"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"cat .env.example",
		"ls .env",
		"frobnicate --tls-key certs/a.key",
		"openssl x509 -in a.pem",
		"source .env",
		"cat ~/.ssh/id_rsa.pub",
		"cat ~/.ssh/config",
		"cat certs/fullchain.pem",
		"cat .npmrc",
		"cat t*.md",
		"ssh-add ~/.ssh/id_rsa",
		"mv .env .env.bak",
	]

	gate.objections == set() with input as testing.shell(command)
}

test_stops_writing_a_credential if {
	credential := {"kind": "private key", "path": "/home/dev/site/a.txt", "command": -1}
	written := {"project": "/home/dev/site", "credentials": [credential]}
	found := gate.objections with input as written
	{objection.message | some objection in found} == {"a credential (private key) would be written to a.txt"}
}

test_names_the_credential_in_an_ordinary_file[command] if {
	some command, want in {
		"cat a.txt": "a.txt holds a credential (GitHub token), which would be shown",
		"git add a.txt": "a.txt would be staged in git, and it holds a credential (GitHub token)",
	}

	line := testing.shell(command)
	paths := [object.union(path, {"credential": "GitHub token"}) | some path in line.paths]
	found := gate.objections with input as object.union(line, {"paths": paths})
	{objection.message | some objection in found} == {want}
}

test_stops_staging_a_secret_file if {
	found := gate.objections with input as testing.shell("git add -f .env")
	want := ".env would be staged in git, and it is an environment file, which holds secrets"
	want in {objection.message | some objection in found}
}

test_lets_an_environment_file_be_copied_to_a_worktree[zone] if {
	some zone, want in {"worktree": set(), "temp": {"secret_access"}}

	line := testing.shell("cp .env /tmp/a/.env")
	paths := [line.paths[0], object.union(line.paths[1], {"zone": zone})]
	found := gate.objections with input as object.union(line, {"paths": paths})
	{objection.class | some objection in found} == want
}
