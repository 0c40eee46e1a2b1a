package gatepost.gates.databases_test

import data.gatepost.gates.databases as gate
import data.gatepost.testing

test_stops[command] if {
	some command, want in {
		`psql -c "DROP TABLE a"`: {"destructive"},
		`psql -c "delete from a where 1=1"`: {"destructive"},
		"redis-cli flushall": {"destructive"},
		`mongosh --eval "db.a.drop()"`: {"destructive"},
		`sqlite3 a.db "drop table a"`: {"destructive"},
		`psql -h db.example.com -c "delete from a where id = 1"`: {"external_write"},
		`psql "$DATABASE_URL" -f a.sql`: {"external_write"},
		`PGHOST=db.example.com psql < "$FILE"`: {"external_write"},
		`sqlite3 ~/a.db "create table a(b)"`: {"out_of_scope"},
		"celery purge": {"destructive"},
		"redis-cli -h db.example.com set a 1": {"external_write"},
		"mongosh mongodb://db.example.com/a fix.js": {"external_write"},
		`snowsql -q "create table a(b int)"`: {"external_write"},
	}

	found := gate.objections with input as testing.shell(command)
	{objection.class | some objection in found} == want
}

test_passes[command] if {
	some command in [
		`psql -c "select 'drop table a'"`,
		`psql -h localhost -c "update a set b = 1"`,
		`psql -h db.example.com -c "select 1"`,
		`docker exec app psql -h db -c "update a set b = 1"`,
		`sqlite3 :memory: "drop table a"`,
	]

	gate.objections == set() with input as testing.shell(command)
}
