package gatepost.gates.infrastructure_test

import data.gatepost.gates.infrastructure as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"terraform -chdir=infra apply": {"external_write"},
		"ansible-playbook site.yml": {"external_write"},
		"tofu destroy": {"external_write", "destructive"},
		"terraform state pull": {"secret_access"},
		"terraform output -json": {"secret_access"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"terraform plan -destroy",
		"terraform apply -help",
		"terraform show -json tfplan",
		"ansible-playbook site.yml --check",
	]

	gate.objections == set() with input as testing.shell(command)
}
