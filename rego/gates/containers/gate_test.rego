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

test_asks_before_removing_a_container_that_is_not_the_runs[command] if {
	some command, want in {
		"docker rm -f orders-db": {"destructive"},
		"docker container rm orders-db": {"destructive"},
		"docker rm -f preview": set(),
		"docker rm 0123abcd": set(),
		"docker rm 0123abce": {"destructive"},
		"docker rm -f web; docker run -d --name web nginx": set(),
		"docker rm $(docker create nginx)": set(),
	}

	own := ["preview", "0123abcd0123abcd0123abcd0123abcd0123abcd0123abcd0123abcd0123abcd"]
	line := object.union(testing.shell(command), {"run": {"containers": own}})
	found := gate.objections with input as line
	{objection.class | some objection in found} == want
}

test_judges_a_context_without_an_address_by_its_name[command] if {
	some command, want in {
		"docker --context production compose up": {"external_write"},
		"docker --context desktop-linux compose up": set(),
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}
