# METADATA
# title: Database clients
# description: >-
#   Dropping, truncating or flushing loses data wherever the database is. Any write to a database on
#   another machine changes state there. Queries pass.
# custom:
#   fix: use a read-only query or a scratch database, or ask the person
package gatepost.gates.databases

import data.gatepost.lib.databases
import data.gatepost.lib.objection
import data.gatepost.lib.tools

objections contains found if some found in tools.table("databases")

objections contains objection.ask("destructive", index, message) if {
	some index, session in _sessions
	"destroys" in session.effects
	not _is_scratch(session.command)
	message := sprintf("%s is told to drop, truncate or flush data", [session.command.argv[0]])
}

objections contains objection.ask("external_write", index, message) if {
	some index, session in _sessions
	_may_write(session)
	_is_remote(session)
	message := sprintf("%s may write to a database on another machine", [session.command.argv[0]])
}

objections contains objection.ask("out_of_scope", index, message) if {
	some index, session in _sessions
	session.tool.file
	_may_write(session)
	some path in input.paths
	[path.command, path.zone] in {[index, "home"], [index, "system"], [index, "other"]}
	endswith(session.command.operands[0], path.base)
	message := sprintf("%s may write to a database outside the project", [session.command.argv[0]])
}

_sessions[index] := {"command": command, "tool": tool, "effects": effects} if {
	some index, command in input.commands
	tool := data.gates.databases.tools[command.argv[0]]
	tool.language
	not tools.does_nothing(tool, command)
	effects := {effect |
		some text in _statements(tool.language, command)
		some effect in databases.effects(tool.language, text)
	}
}

_statements("redis", command) := {concat(" ", command.operands), command.stdin_text}

_statements(language, command) := texts if {
	language != "redis"
	values := [value | some given in command.options; some value in given]
	texts := array.flatten([command.operands, [command.stdin_text], values])
}

_may_write(session) if session.effects & {"writes", "destroys"} != set()

_may_write(session) if {
	session.effects == set()
	_is_given_statements(session.command)
}

_is_given_statements(command) if command.stdin in {"pipe", "file"}

_is_given_statements(command) if {
	some flag in command.flags
	flag in data.gates.databases.statement_flags
}

_is_given_statements(command) if strings.any_suffix_match(command.operands, ".js")

_is_remote(session) if session.tool.hosted

_is_remote(session) if {
	not session.tool.file
	databases.is_remote(session.command)
}

_is_scratch(command) if {
	data.gates.databases.tools[command.argv[0]].file
	strings.any_prefix_match(command.operands[0], [":memory:", "/tmp/"])
}
