# METADATA
# title: MCP tools
# description: >-
#   The verb in an MCP tool's name decides: reading passes, and creating, changing or sending
#   changes state off this machine. A tool that takes SQL is judged by the statement. A name with no
#   known verb is a tool that the policy does not know. A browser may act on a loopback page, and a
#   server that works only on this machine is judged by the files that it reaches.
# custom:
#   fix: use a tool that only reads, or ask the person
package gatepost.gates.mcp

import data.gatepost.lib.databases
import data.gatepost.lib.objection
import data.gatepost.lib.verbs

objections contains objection.ask("external_write", -1, _about("creates, changes or sends something")) if {
	input.tool == "mcp"
	_writes
	not _is_local
}

objections contains objection.ask("destructive", -1, _about("is told to drop or truncate data")) if {
	input.tool == "mcp"
	"destroys" in _sql
}

objections contains objection.ask("secret_access", -1, _about("returns credentials")) if {
	input.tool == "mcp"
	not _writes
	not _verb in {"list", "search", "count", "describe"}
	strings.any_suffix_match(concat("_", array.concat([""], _words)), data.gates.mcp.secret_endings)
}

objections contains objection.ask("out_of_scope", -1, _about("has a name that does not say what it does")) if {
	input.tool == "mcp"
	_verb == ""
	not _writes
	not _is_harmless
	not _is_local
}

_about(effect) := sprintf("the MCP tool %s %s", [input.args.name, effect])

_name_words := regex.find_n(`[a-z0-9]+`, lower(spaced), -1) if {
	input.tool == "mcp"
	spaced := regex.replace(input.args.name, `([a-z0-9])([A-Z])`, "${1}_$2")
}

# A server's name in its tool's name is no verb, unless it is the only one: fetch_html.
_words := words if {
	words := [word | some word in _name_words; word != object.get(input.args, "server", "")]
	verbs.first(words)
}

else := _name_words

default _verb := ""

# Where a name starts with a changing verb, that verb is no noun: post_status.
_verb := _words[0] if {
	_words[0] in data.gates.mcp.leading_writes
	not _words[count(_words) - 1] in {"get", "list", "read", "search", "view"}
}

else := verbs.first(_words)

_is_harmless if strings.any_suffix_match(concat("_", _words), data.gates.mcp.harmless_endings)

_is_harmless if _sql == {"reads"}

# The gates for paths judge what a file server does on this machine.
_is_local if {
	input.args.server in data.gates.mcp.file_servers
	some path in input.paths
	path.access in {"write", "delete", "move"}
}

_is_local if {
	_is_local_server
	true in {_runs_code == false, input.commands != []}
}

_is_local if {
	_is_browser
	strings.any_suffix_match(concat("_", array.concat([""], _name_words)), data.gates.mcp.browser_housekeeping)
}

_is_local if {
	_is_browser
	input.args.input.action in data.gates.mcp.looking_actions
	_name_words == ["computer"]
}

_is_local if {
	_is_browser
	input.run.page_is_local
	every request in input.requests {
		request.loopback
	}
}

_is_browser if regex.match(data.gates.mcp.browser_servers, object.get(input.args, "server", ""))

_is_browser if _name_words[0] in {"browser", "puppeteer", "playwright"}

# A client may put the name of a plugin before its server's.
_is_local_server if {
	some server in data.gates.mcp.local_servers
	strings.any_suffix_match(concat("", ["_", lower(input.args.server)]), concat("", ["_", server]))
}

default _runs_code := false

_runs_code if {
	some word in _name_words
	word in {"execute", "exec", "run", "shell", "terminal", "command", "eval"}
}

_writes if {
	_is_changing(_verb)
	not _is_harmless
}

_writes if {
	some index, word in _words
	word in {"and", "or", "then"}
	verbs.writes(_words[index + 1])
}

_writes if "writes" in _sql

_writes if {
	not _verb in {"get", "list", "search", "read"}
	some word in _words
	word in data.gates.mcp.acting_words
}

_writes if {
	input.tool == "mcp"
	is_string(input.args.input.method)
	upper(input.args.input.method) in {"POST", "PUT", "PATCH", "DELETE"}
}

_is_changing(verb) if verbs.writes(verb)

_is_changing(verb) if {
	verb == _words[0]
	verb in data.gates.mcp.leading_writes
}

_sql contains effect if {
	not _verb in {"search", "explain", "validate", "format"}
	some word in _words
	word in {"sql", "query", "statement", "execute", "exec"}
	some key in ["sql", "query", "statement"]
	is_string(input.args.input[key])
	some effect in databases.effects("sql", input.args.input[key])
}
