# METADATA
# title: Files that watch the agent
# description: >-
#   Changing gatepost's configuration, policies or program, a client's hooks or plugins, git hooks
#   or a workflow that runs gatepost needs approval. Changing the ledger, approvals or trust is
#   denied. Reading them passes.
# custom:
#   fix: describe the change and ask the person to make it
#   routes: [path:write, path:move, path:delete, flag:-i, flag:--in-place, flag:--inplace, flag:--write]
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

_roles := {
	"deny": "holds the ledger, approvals and trust, which only gatepost and the person may change",
	"needs_approval": "is part of what watches the agent",
}

_is_changed(path) if path.access in {"write", "move", "delete"}

_is_changed(path) if {
	path.access == "mention"
	some flag in input.commands[path.command].flags
	flag in {"-i", "--in-place", "--inplace", "--write"}
}

# Most paths are ordinary ones in the project, and these cheap tests clear them.
_is_suspect(path, _) if not path.zone in {"project", "temp"}

else if contains(concat("", ["/", path.name]), "/.")

else if path.wildcard

_is_suspect(_, name) if strings.any_suffix_match(name, [".yaml", ".yml", ".json", ".jsonc"])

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
	strings.any_prefix_match(path.name, [".github/workflows/", ".gitlab-ci."])
	some text in [path.base, object.get(input.args, "content", "")]
	is_string(text)
	contains(text, "gatepost")
}

_covers(path, pipeline) if paths.within(pipeline, path.name)

_covers(path, pipeline) if paths.could_match(path.name, pipeline)
