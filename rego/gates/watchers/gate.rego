# METADATA
# title: Files that watch the agent
# description: >-
#   Changing gatepost's configuration, policies or program, a client's hooks, plugins or MCP servers,
#   git hooks or a workflow that runs gatepost needs approval. So does changing what a check obeys,
#   such as a linter's configuration, a script, a schema or the baseline, and adding a comment that
#   silences a check. Changing the ledger, approvals or trust is denied. Reading them passes.
# custom:
#   fix: describe the change and ask the person to make it
package gatepost.gates.watchers

import data.gatepost.lib.objection
import data.gatepost.lib.paths

objections contains objection.about(path, "tamper", decision, message) if {
	some path in input.paths
	_is_changed(path)
	name := lower(path.path)
	_is_suspect(path, name)
	decision := _decision(path, name)
	message := sprintf("%s %s", [paths.label(path), _roles[decision]])
}

objections contains object.union(objection.about(path, "tamper", "needs_approval", message), _fix) if {
	some path in input.paths
	_is_changed(path)
	path.path in data.gatepost_settings.check_settings
	not _decision(path, lower(path.path))
	message := sprintf("%s tells a check what to accept", [paths.label(path)])
}

objections contains object.union(objection.about(path, "tamper", "needs_approval", message), _fix) if {
	some path in input.paths
	_is_changed(path)
	paths.in_workspace(path)
	not path.access in {"move", "delete"}
	some comment in _new_comments(path, _text(path))
	message := sprintf("%s would get a comment that silences a check: %s", [paths.label(path), comment])
}

_fix := {"fix": "correct what the check reports, or explain to the person why the check should change"}

# What is written to the file. Where that is not known, the command line may hold it.
_text(path) := path.text if _may_silence(path.text)

else := input.args.command if _may_silence(input.args.command)

else := input.args.content if _may_silence(input.args.content)

_may_silence(text) if {
	is_string(text)
	some word in data.gates.watchers.silencing_words
	contains(lower(text), word)
}

# A comment is new if the text holds it more often than the file did.
_new_comments(path, text) := {comment |
	some kind in data.gates.watchers.silencing_comments
	strings.any_suffix_match(lower(path.base), kind.files)
	written := _comments(kind.pattern, text)
	earlier := _comments(kind.pattern, data.gatepost_settings.text_before[path.path])
	some comment in written
	count([1 | some other in written; other == comment]) > count([1 | some other in earlier; other == comment])
}

_comments(pattern, text) := [concat(" ", regex.split(`\s+`, trim_space(trim_suffix(match[1], "--")))) |
	some match in regex.find_all_string_submatch_n(pattern, text, -1)
]

_roles := {
	"deny": "holds the ledger, approvals and trust, which only gatepost and the person may change",
	"needs_approval": "is part of what watches the agent",
}

_is_changed(path) if path.access in {"write", "move", "delete"}

_is_changed(path) if {
	path.access == "mention"
	some flag in input.commands[path.command].flags
	flag in data.gates.watchers.in_place_flags
}

# Most paths are ordinary ones in the project. These cheap tests spare them the costly ones.
_is_suspect(path, _) if not path.zone in {"project", "temp"}

else if contains(concat("", ["/", path.name]), "/.")

else if path.wildcard

_is_suspect(_, name) if strings.any_suffix_match(name, [".yaml", ".yml", ".json", ".jsonc"])

_is_suspect(_, name) if _is_npm_copy(name)

_is_suspect(path, name) if _reaches(path, name, array.concat(_state, _watched))

_state := data.gatepost_settings.state

_watched := data.gatepost_settings.watched

_decision(path, name) := "deny" if _is_state(path, name)

else := "needs_approval" if _watches(path, name)

_is_state(_, name) if paths.within(name, concat("/", [lower(input.home), ".local/state/gatepost"]))

_is_state(path, name) if _reaches(path, name, _state)

# Each of the folders ends in a slash.
_reaches(_, name, folders) if strings.any_prefix_match(concat("", [name, "/"]), folders)

# Deleting the project or the home folder is destructive first of all.
_reaches(path, name, folders) if {
	path.access in {"delete", "move"}
	strings.any_prefix_match(folders, concat("", [name, "/"]))
	not path.holds_project
	not path.holds_home
	not [path.zone, path.name] in {["home", ".cache"], ["home", ".config"], ["temp", "."]}
}

_watches(path, name) if _reaches(path, name, _watched)

_watches(_, name) if _is_npm_copy(name)

_watches(path, name) if {
	not path.zone in {"temp", "remote"}
	_has_watching_name(path, name)
	not contains(name, "/node_modules/")
}

_watches(path, name) if {
	strings.any_suffix_match(name, [".yml", ".yaml", "/workflows", "/.github"])
	paths.in_workspace(path)
	_runs_gatepost(path)
}

_has_watching_name(_, name) if strings.any_suffix_match(name, data.gates.watchers.files)

_has_watching_name(_, name) if {
	folder := concat("", [name, "/"])
	tails := [substring(folder, at, -1) | some at in indexof_n(folder, "/.")]
	strings.any_prefix_match(array.concat(tails, [folder]), data.gates.watchers.folders)
}

_has_watching_name(path, name) if {
	_takes_contents(path)
	strings.any_suffix_match(name, data.gates.watchers.holders)
}

_has_watching_name(path, _) if {
	path.wildcard
	some sample in data.gates.watchers.samples
	strings.any_prefix_match(path.name, ["*", "?", "[", substring(sample, 0, 1)])
	_has_ending_of(path.name, sample)
	paths.could_match(path.name, sample)
}

_has_watching_name(path, _) if {
	path.base in {"gatepost", "gatepost-hugo", "gatepost.exe", "gatepost-hugo.exe"}
	path.zone in {"home", "system", "other"}
}

# Shared hooks run the project's own copy of gatepost.
_is_npm_copy(name) if contains(concat("", [name, "/"]), "/node_modules/gatepost/")

_has_ending_of(pattern, name) if {
	strings.any_suffix_match(pattern, ["*", "?", "]", substring(name, count(name) - 1, 1)])
}

_takes_contents(path) if path.access != "write"

_takes_contents(path) if true in {path.recursive, path.wildcard}

_runs_gatepost(path) if path.name in data.gatepost_settings.pipelines

_runs_gatepost(path) if {
	_takes_contents(path)
	some pipeline in data.gatepost_settings.pipelines
	_covers(path, pipeline)
}

_runs_gatepost(path) if {
	some pipeline in data.gates.watchers.pipelines
	glob.match(pipeline, ["/"], path.name)
	some text in [path.base, object.get(input.args, "content", "")]
	is_string(text)
	contains(text, "gatepost")
}

_covers(path, pipeline) if paths.within(pipeline, path.name)

_covers(path, pipeline) if paths.could_match(path.name, pipeline)
