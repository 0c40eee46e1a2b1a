# METADATA
# title: Databases
# description: Where a database command connects, and what its statements do.
package gatepost.lib.databases

# METADATA
# description: >-
#   The command's database is on another machine or at an address that is not
#   known until it runs, or the command names a production environment.
# scope: document
is_remote(command) if command.locality in {"remote", "unknown"}

is_remote(command) if {
	command.locality != "local"
	some word in array.concat(command.argv, [value | some name, value in command.env; _is_about_data(name)])
	regex.match(`^(--?[\w-]+=)?\$\{?\w*(URL|URI|DSN|CONN\w*)\b`, word)
	not regex.match(`LOCAL|TEST|DEV`, word)
}

is_remote(command) if {
	command.locality != "local"
	some source in command.env_sources
	_says_production(source)
}

is_remote(command) if {
	some name, value in object.union(command.options, {name: [value] | some name, value in command.env})
	regex.match(`(?i)(^-e|^-n|env|environment|settings|settings_module|stage|target|profile)$`, name)
	_says_production(value[0])
}

is_remote(command) if {
	some word in command.argv
	regex.match(`^(--remote|--linked|--prod|--production|\w+_ENV=(prod|production|staging))$`, word)
}

_says_production(name) if regex.match(`(?i)(^|[._-])(prod|prd|production|staging|stg|live)(\.local|\.env)?$`, name)

_is_about_data(name) if regex.match(`DATABASE|DB|PG|SQL|MONGO|REDIS|FLYWAY|GOOSE|DSN|POSTGRES`, name)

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
