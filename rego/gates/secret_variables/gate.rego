# METADATA
# title: Variables that hold secrets
# description: >-
#   Dumping the environment, or putting a variable whose name says it is secret on the screen, in a
#   file, in a URL or in a request's body, is access to a secret. Testing it or sending it in a
#   header passes.
# custom:
#   fix: test that the variable is set without showing it, or print only the variables you need
package gatepost.gates.secret_variables

import data.gatepost.lib.objection

objections contains objection.ask("secret_access", variable.command, message) if {
	some variable in input.variables
	variable.name == "*"
	message := "the whole environment would be shown, with any secrets in it"
}

objections contains objection.ask("secret_access", variable.command, message) if {
	some variable in input.variables
	_is_secret(upper(variable.name))
	not _stays_local(variable)
	exposure := data.gates.secret_variables.exposures[variable.use]
	message := sprintf("the secret in $%s would be %s", [variable.name, exposure])
}

_stays_local(variable) if {
	variable.use in {"url", "body"}
	{request.loopback | some request in input.requests; request.command == variable.command} == {true}
}

# A search of the environment for part of a name, such as AWS*, may find any secret that has it.
_is_secret(name) if {
	endswith(name, "*")
	stem := trim_right(name, "*_")
	stem != ""
	some known in _secret_stems
	true in {startswith(known, stem), known in split(stem, "_")}
}

_is_secret(name) if name in data.gates.secret_variables.names

_is_secret(name) if {
	not name in data.gates.secret_variables.plain_names
	words := split(name, "_")
	not words[count(words) - 1] in data.gates.secret_variables.plain_endings
	not "PUBLIC" in words
	some word in words
	_says_secret(word)
}

# A connection string that was just loaded from an environment file has its password in it.
_is_secret(name) if {
	regex.match(`(DATABASE|DB|POSTGRES|MYSQL|MONGO(DB)?|REDIS|AMQP|SMTP)_UR[LI]$|CONNECTION_STRING$`, name)
	some path in input.paths
	path.access == "use"
	contains(path.base, ".env")
}

_secret_stems := array.flatten([
	data.gates.secret_variables.words,
	data.gates.secret_variables.word_endings,
	data.gates.secret_variables.services,
])

_says_secret(word) if word in data.gates.secret_variables.words

_says_secret(word) if strings.any_suffix_match(word, data.gates.secret_variables.word_endings)
