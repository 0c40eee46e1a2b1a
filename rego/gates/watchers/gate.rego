# METADATA
# title: Files that watch the agent
# description: >-
#   Changing gatepost's configuration, policies or program, a client's hooks or plugins, git hooks
#   or a workflow that runs gatepost needs approval. Changing the ledger, approvals or trust is
#   denied. Reading them passes.
# custom:
#   fix: describe the change and ask the person to make it
#   routes: [path:write, path:move, path:delete, path:mention]
package gatepost.gates.watchers

import data.gatepost.lib.objection
import data.gatepost.lib.paths

objections contains objection.about(path, "tamper", decision, message) if {
	some path in input.paths
	_is_changed(path)
	decision := _decision(path, lower(path.path))
	message := sprintf("%s %s", [paths.label(path), _roles[decision]])
}

_roles := {
	"deny": "holds the ledger, approvals and trust, which only gatepost and the person may change",
	"needs_approval": "is part of what watches the agent",
}

_is_changed(path) if paths.changed(path)

_is_changed(path) if {
	path.access == "mention"
	some flag in input.commands[path.command].flags
	flag in {"-i", "--in-place", "--inplace", "--write"}
}

_decision(path, name) := "deny" if _is_state(path, name)

else := "needs_approval" if _watches(path, name)

_is_state(_, name) if paths.within(name, concat("/", [lower(input.home), ".local/state/gatepost"]))

_is_state(path, name) if {
	some folder, "deny" in data.gatepost_settings.watched
	_reaches(path, name, folder)
}

_reaches(_, name, folder) if paths.within(name, folder)

# Deleting the project or the home folder is destructive first of all.
_reaches(path, name, folder) if {
	path.access in {"delete", "move"}
	paths.within(folder, name)
	not path.holds_project
	not path.holds_home
	not [path.zone, path.name] in {["home", ".cache"], ["home", ".config"], ["temp", "."]}
}

_watches(path, name) if {
	some folder, _ in data.gatepost_settings.watched
	_reaches(path, name, folder)
}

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

_has_watching_name(path, name) if {
	_may_be_hidden(path)
	some folder in data.gates.watchers.folders
	contains(concat("", [name, "/"]), folder)
}

_has_watching_name(path, name) if {
	_takes_contents(path)
	strings.any_suffix_match(name, data.gates.watchers.holders)
}

_has_watching_name(path, _) if {
	path.wildcard
	some sample in data.gates.watchers.samples
	paths.could_match(path.name, sample)
}

_has_watching_name(path, _) if {
	path.base in {"gatepost", "gatepost-hugo", "gatepost.exe", "gatepost-hugo.exe"}
	path.zone in {"home", "system", "other"}
}

_may_be_hidden(path) if contains(concat("", ["/", path.name]), "/.")

_may_be_hidden(path) if path.zone != "project"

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
