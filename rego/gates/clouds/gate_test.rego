package gatepost.gates.clouds_test

import data.gatepost.gates.clouds as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"aws ec2 terminate-instances": {"external_write"},
		"aws ec2 frobnicate-instances": {"external_write"},
		"aws s3 sync public s3://a --exclude b": {"external_write"},
		"gcloud run deploy list-api": {"external_write"},
		"az vm run": {"external_write"},
		"aws ecr get-login-password": {"secret_access"},
		"gcloud secrets versions access 1": {"secret_access"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"aws --profile deploy s3 ls",
		"aws s3 cp s3://a/b b",
		"aws deploy list-applications",
		"gcloud deploy releases list",
		"az --version",
	]

	gate.objections == set() with input as testing.shell(command)
}
