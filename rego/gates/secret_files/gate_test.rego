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
