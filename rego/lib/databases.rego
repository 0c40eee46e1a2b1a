# METADATA
# title: Databases
# description: Where a database command connects, and what its statements do.
package gatepost.lib.databases

# METADATA
# description: >-
#   The command names a server on another machine, an address that is not known
#   until it runs, or a production environment.
# scope: document
is_remote(command) if {
	some host in _hosts(command)
	not regex.match(`^(localhost|[^.]+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|/.*|)$`, host)
	not _is_sibling(command, host)
}

is_remote(command) if {
	some word in _words(command)
	regex.match(`^(--?[\w-]+=)?\$\{?\w*(URL|URI|DSN|CONN\w*)\b`, word)
	not regex.match(`LOCAL|TEST|DEV`, word)
}

is_remote(command) if {
	some name, value in object.union(command.options, {name: [value] | some name, value in command.env})
	regex.match(`(?i)(^-e|^-n|env|environment|settings|settings_module|stage|target|profile)$`, name)
	regex.match(`(?i)(^|[._-])(prod|production|staging|live)$`, value[0])
}

is_remote(command) if {
	some word in command.argv
	regex.match(`^(--remote|--linked|--prod|--production|\w+_ENV=(prod|production|staging))$`, word)
}

_words(command) := array.concat(command.argv, [value |
	some name, value in command.env
	regex.match(`DATABASE|DB|PG|SQL|MONGO|REDIS|FLYWAY|GOOSE|DSN`, name)
])

_hosts(command) := union({
	{_without_port(host) | some flag in data.lib.databases.host_flags; some host in command.options[flag]},
	{command.argv[1] | command.argv[0] == "cqlsh"; not startswith(command.argv[1], "-")},
	{host | some name, host in command.env; regex.match(`^(PG|(DB|DATABASE|MYSQL|POSTGRES|REDIS)_)HOST`, name)},
	{match[1] |
		some word in _words(command)
		not regex.match(`^(--?[\w-]+=)?(file|sqlite3?):|(?i:^\s*(select|insert|update|with|db\.))`, word)
		some pattern in data.lib.databases.address_patterns
		some match in regex.find_all_string_submatch_n(pattern, word, 1)
	},
})

_without_port(host) := regex.replace(host, `^(?:\w+://)?(?:tcp:)?([^:,]+)[:,]\d+.*$`, "$1")

# Within a container, a bare name is another container of the same project.
_is_sibling(command, host) if {
	command.container != ""
	regex.match(`^[\w-]+$`, host)
}

# METADATA
# description: >-
#   What the statements in text do, in the given language: any of "destroys",
#   "writes" and "reads". Comments and quoted text do not count.
effects(language, text) := {effect |
	patterns := data.lib.databases.languages[language]
	code := _without_filtered_deletes(regex.replace(text, patterns.ignore, " "))
	some effect in ["destroys", "writes", "reads"]
	regex.match(concat("", [patterns.start, "(", concat("|", patterns[effect]), ")"]), code)
}

# A DELETE with a condition changes rows like an UPDATE; without one it empties the table.
_without_filtered_deletes(code) := regex.replace(
	regex.replace(code, `(?i)\bwhere\s+(true|1(\s*=\s*1)?)\s*(;|$)`, ";"),
	`(?i)\bdelete\s+from\b[^;]*\bwhere\b`,
	"update t set",
)
