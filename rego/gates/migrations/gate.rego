# METADATA
# title: Migrations and database administration
# description: >-
#   Resetting or dropping a database loses its data. Migrating, seeding or restoring one on another
#   machine, or in a production environment, changes state there. The database is the one that the
#   command, its wrapper or the project's environment files name.
# custom:
#   fix: generate or inspect the migration without running it, or ask the person
package gatepost.gates.migrations

import data.gatepost.lib.commands
import data.gatepost.lib.databases
import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("migrations")

objections contains objection.ask("external_write", index, message) if {
	some index, command in input.commands
	tool := data.gates.migrations.tools[command.argv[0]]
	some phrase in (commands.phrases(command) | object.keys(commands.tokens(command)))
	phrase in array.concat(object.get(tool, "changes", []), object.get(tool, "destructive", []))
	not tools.does_nothing(tool, command)
	not _only_reports(command)
	databases.is_remote(command)
	message := sprintf("%s changes a database on %s", [command.argv[0], _machine(command)])
}

_machine(command) := command.target if command.locality == "remote"

else := "another machine"

_only_reports(command) if {
	some word in array.concat(command.operands, command.flags)
	word in {"status", "--plan", "--check", "--sql", "--pretend", "--list"}
}
