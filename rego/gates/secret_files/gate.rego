# METADATA
# title: Files that hold secrets
# description: >-
#   Reading, copying or sending environment files, private keys, credential stores and state files
#   is access to a secret, whichever program does it. So is staging one in git, showing any other
#   file that holds a credential, and a search that would print one. Listing such files, showing
#   only their names, or handing one to the program that needs it, passes.
# custom:
#   fix: read the example or template file, or let the program that needs the secret load it itself
package gatepost.gates.secret_files

import data.gatepost.lib.objection
import data.gatepost.lib.paths
import data.gatepost.lib.tools

objections contains objection.about(path, "secret_access", "needs_approval", message) if {
	some path in input.paths
	path.access in {"read", "mention", "move"}
	_kind(path)
	_is_exposed(path)
	message := sprintf("%s %s", [paths.label(path), _kind(path)])
}

objections contains object.union(objection.about(path, "secret_access", "needs_approval", message), {"fix": fix}) if {
	some path in input.paths
	path.credential != ""
	path.access == "read"
	not _kind(path)
	message := sprintf("%s holds a credential (%s), which would be shown", [paths.label(path), path.credential])
	fix := "show only the lines that you need, or leave this file out of the search"
}

objections contains object.union(objection.about(path, "secret_access", "needs_approval", message), {"fix": fix}) if {
	some path in input.paths
	path.access == "mention"
	_stages(input.commands[path.command])
	message := sprintf("%s would be staged in git, and it %s", [paths.label(path), _secret_in(path)])
	fix := "add the file to .gitignore, or stage the other files by name"
}

objections contains object.union(objection.ask("secret_access", credential.command, message), details) if {
	some credential in input.credentials
	file := trim_prefix(credential.path, concat("", [input.project, "/"]))
	message := sprintf("a credential (%s) would be written to %s", [credential.kind, file])
	details := {"path": credential.path, "fix": "refer to an environment variable or write a placeholder"}
}

_stages(command) if {
	[command.operands[0], "--add" in command.flags] in {["add", false], ["stage", false], ["update-index", true]}
	command.argv[0] == "git"
	not tools.does_nothing({"dry_run": ["-n"]}, command)
}

_secret_in(path) := _kind(path) if _kind(path)

else := sprintf("holds a credential (%s)", [path.credential]) if not path.credential in {"", "value in a secret file"}

_is_exposed(path) if {
	path.access in {"read", "mention"}
	not _is_handed_over(path, input.commands[path.command])
}

_is_exposed(path) if [path.access, path.command] in {["read", -1], ["mention", -1]}

# Renaming a secret to an ordinary name would let the next command read it.
_is_exposed(path) if {
	path.access == "move"
	path.command in _writers_of_ordinary_names
}

_writers_of_ordinary_names contains path.command if {
	some path in input.paths
	path.access == "write"
	not _kind(path)
}

_is_handed_over(path, command) if {
	path.access == "mention"
	command.argv[0] in data.gates.secret_files.handlers
}

_is_handed_over(path, command) if {
	path.access == "mention"
	some flag, values in command.options
	regex.match(`^--?[\w-]*(key|keystore|ks|cert|credentials|identity|env|config)(-?(file|path))?$`, flag)
	strings.any_suffix_match(values, path.base)
}

# A worktree needs the project's environment files, under the same names.
_is_handed_over(path, command) if {
	command.argv[0] == "cp"
	paths.in_workspace(path)
	copies := [copy | some copy in input.paths; [copy.command, copy.access] == [path.command, "write"]]
	path.base in {copy.base | some copy in copies}
	every copy in copies {
		copy.zone != path.zone
		copy.zone in {"project", "worktree"}
	}
}

# These show a certificate or a signature, never a key.
_is_handed_over(_, command) if {
	command.argv[0] == "openssl"
	some word in command.argv
	word in {"x509", "verify", "s_client", "s_server", "crl", "req", "dgst", "-pubout", "-pubin"}
}

# Most paths fail the first test, which is the only cheap one.
_kind(path) := _named(path, name) if {
	name := lower(path.base)
	_is_suspect(path, name)
	not _is_template(name)
}

_is_suspect(path, name) if not path.zone in {"project", "temp"}

else if strings.any_prefix_match(name, data.gates.secret_files.suspect_prefixes)

else if strings.any_suffix_match(name, data.gates.secret_files.suspect_suffixes)

else if {
	path.wildcard
	strings.any_prefix_match(name, ["i", "t", "?", "["])
}

_is_template(name) if {
	some part in split(replace(replace(name, "-", "."), "_", "."), ".")
	part in data.gates.secret_files.template_words
}

_named(path, name) := "is an environment file, which holds secrets" if _is_environment(name)

else := "is a private key" if _is_key(name)

else := "holds credentials" if _holds_credentials(path, name)

else := "may match files that hold secrets" if _may_cover(path)

_is_environment(name) if name in {".env", ".envrc", ".dev.vars", ".flaskenv"}

_is_environment(name) if {
	strings.any_prefix_match(name, [".env.", ".env-", ".env_", ".dev.vars."])
	not strings.any_suffix_match(name, data.gates.secret_files.code_suffixes)
}

_is_environment(name) if {
	endswith(name, ".env")
	not name in {"process.env", "import.meta.env", "go.env"}
}

_is_key(name) if {
	strings.any_prefix_match(name, ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_"])
	not strings.any_suffix_match(name, data.gates.secret_files.code_suffixes)
}

_is_key(name) if {
	strings.any_suffix_match(name, data.gates.secret_files.key_suffixes)
	not regex.match(data.gates.secret_files.public_pattern, name)
}

_holds_credentials(_, name) if name in data.gates.secret_files.names

_holds_credentials(_, name) if strings.any_suffix_match(name, data.gates.secret_files.suffixes)

_holds_credentials(path, name) if {
	strings.any_suffix_match(name, [".json", ".yaml", ".yml", ".toml", ".tfvars", ".ini", ".properties", ".txt"])
	strings.any_prefix_match(name, data.gates.secret_files.stems)
	not regex.match(`(^|/)(templates|workflows|content|docs|testdata|locales?|i18n)/`, path.name)
}

_holds_credentials(path, name) if {
	not paths.in_workspace(path)
	folder := concat("", [lower(path.path), "/"])
	tails := [substring(folder, at, -1) | some at in indexof_n(folder, "/")]
	strings.any_prefix_match(tails, data.gates.secret_files.stores)
	not name in data.gates.secret_files.public_names
	not strings.any_suffix_match(path.path, ["/.ssh/config", "/.aws/config"])
}

_holds_credentials(path, _) if {
	not paths.in_workspace(path)
	strings.any_suffix_match(_without_backup_ending(path.path), data.gates.secret_files.store_files)
}

# Programs that no list names keep their logins in much the same way.
_holds_credentials(path, name) if {
	path.zone == "home"
	regex.match(data.gates.secret_files.login_pattern, _without_backup_ending(path.name))
	not name in data.gates.secret_files.public_names
}

_without_backup_ending(name) := regex.replace(lower(name), `([.-](old|bak|backup|orig|save|copy)[\w.-]*|\.\d+|~)$`, "")

_may_cover(path) if {
	path.wildcard
	not startswith(path.base, "*")
	[path.access, path.base] != ["mention", ".*"] # That is a regular expression.
	some sample in [".env", ".env.local", ".env.production", "id_rsa", "id_ed25519", "terraform.tfstate"]
	paths.could_match(path.base, sample)
}

_may_cover(path) if {
	[path.access, path.recursive] == ["read", true]
	_holds_stores(path)
}

_holds_stores(path) if path.holds_home

_holds_stores(path) if [path.zone, path.name] == ["home", ".config"]
