package gatepost.gates.containers_test

import data.gatepost.gates.containers as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"docker push a": {"external_write"},
		"docker buildx build --push .": {"external_write"},
		"DOCKER_HOST=ssh://web docker compose up": {"external_write"},
		"docker compose down -v": {"destructive"},
		"docker kill $(docker ps -q)": {"destructive"},
		"docker volume prune": {"destructive"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"docker compose down",
		"docker build -t a:push .",
		"docker ps",
		"docker kill $(docker ps -q --filter name=site)",
	]

	gate.objections == set() with input as testing.shell(command)
}
