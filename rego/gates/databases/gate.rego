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

objections contains found if {
	some index, command in input.commands
	some found in tools.objections(data.gates.databases.tools[command.argv[0]], command, index)
}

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

objections contains objection.ask("opaque", index, message) if {
	some index, session in _sessions
	session.effects == set()
	session.command.stdin == "terminal"
	not _has_work(session.command)
	message := sprintf("%s would wait for statements that pass no hook", [session.command.argv[0]])
}

_sessions[index] := {"command": command, "tool": tool, "effects": effects} if {
	some index, command in input.commands
	tool := data.gates.databases.tools[command.argv[0]]
	language := tool.language
	not tools.does_nothing(tool, command)
	effects := {effect |
		some text in _statements(language, command)
		some effect in databases.effects(language, text)
	}
}

_statements("redis", command) := {concat(" ", command.operands), command.stdin_text}

_statements(language, command) := {text |
	some texts in array.concat([command.operands, [command.stdin_text]], [given | some given in command.options])
	some text in texts
} if {
	language != "redis"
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

_has_work(command) if _is_given_statements(command)

_has_work(command) if {
	some flag in command.flags
	flag in data.gates.databases.report_flags
}

_has_work(command) if {
	data.gates.databases.tools[command.argv[0]].file
	count(command.operands) > 1
}

_has_work(command) if data.gates.databases.tools[command.argv[0]].hosted

_is_remote(session) if session.tool.hosted == true

_is_remote(session) if {
	not session.tool.file
	databases.is_remote(session.command)
}

_is_scratch(command) if {
	data.gates.databases.tools[command.argv[0]].file
	strings.any_prefix_match(command.operands[0], [":memory:", "/tmp/"])
}
