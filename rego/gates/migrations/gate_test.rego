package gatepost.gates.migrations_test

import data.gatepost.gates.migrations as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		"prisma migrate reset": {"destructive"},
		"rails db:create db:drop": {"destructive"},
		"RAILS_ENV=production rails db:migrate": {"external_write"},
		"knex migrate:latest --env production": {"external_write"},
		"hasura deploy --prod": {"external_write"},
		"dropdb -h db.example.com a": {"external_write", "destructive"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		"prisma migrate deploy",
		"RAILS_ENV=test rails db:drop",
		"python manage.py migrate --plan --settings=site.prod",
	]

	gate.objections == set() with input as testing.shell(command)
}
