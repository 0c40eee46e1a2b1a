package gatepost.gates.kubernetes_test

import data.gatepost.gates.kubernetes as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"kubectl apply -f a.yaml --dry-run=none": {"external_write"},
		"kubectl --new-flag 5 delete pod a": {"external_write"},
		"kubectl --new-flag a --other delete pod a": {"external_write"},
		"kubectl cp a pod:/srv": {"external_write"},
		"kubectl get secret a -o yaml": {"secret_access"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"kubectl apply -f a.yaml --dry-run=client",
		"kubectl rollout status deploy/a",
		"kubectl get secrets",
		"kubectl cp pod:/a.log a.log",
	]

	gate.objections == set() with input as testing.shell(command)
}
