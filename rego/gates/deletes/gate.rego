# METADATA
# title: Deleting and replacing files
# description: >-
#   Deleting the root, the home folder or a system folder, or writing to a disk, is denied. Deleting
#   outside the project needs approval. Inside it, so does deleting a file that git, a build or the
#   run itself cannot bring back, and replacing one of which no copy can be kept. Where that is not
#   known, a recursive or wildcard delete of anything but build output needs approval.
# custom:
#   fix: delete only what git has, what the run made and build output, or ask the person
package gatepost.gates.deletes

import data.gatepost.lib.objection
import data.gatepost.lib.paths

objections contains objection.about(path, "destructive", "deny", message) if {
	some path in input.paths
	_ruins(path)
	message := sprintf("this would wreck %s, which the person or the system depends on", [paths.label(path)])
}

objections contains objection.about(path, "destructive", "needs_approval", message) if {
	some path in input.paths
	path.access == "delete"
	not _ruins(path)
	message := sprintf("deleting %s %s", [paths.label(path), _loss(path)])
}

objections contains objection.about(path, "destructive", "needs_approval", message) if {
	some path in input.paths
	[path.access, path.wildcard] == ["write", true]
	input.commands[path.command].argv[0] == "truncate"
	message := sprintf("emptying %s %s", [paths.label(path), _loss(path)])
}

objections contains object.union(objection.about(path, "destructive", "needs_approval", message), {"fix": fix}) if {
	some path in input.paths
	path.state.no_copy != ""
	not _is_judged_by_git_gate(path)
	reason := _reasons[path.state.no_copy]
	message := sprintf("%s would be overwritten, and no copy can be kept: %s", [paths.label(path), reason])
	fix := "append to the file or write to a new one, or ask the person"
}

_reasons := {"secret": "it holds secrets", "size": "it is too large"}

_ruins(path) if {
	path.zone == "device"
	paths.changed(path)
}

_ruins(path) if {
	path.access in {"delete", "move"}
	_is_vital(path)
}

_ruins(path) if {
	path.access == "write"
	path.recursive
	input.commands[path.command].argv[0] in {"chmod", "chown", "chgrp"}
	_is_vital(path)
}

_is_vital(path) if path.holds_home

_is_vital(path) if {
	path.zone in {"system", "other"}
	trim_prefix(path.path, "/private") in data.gates.deletes.vital_folders
}

_is_vital(path) if {
	path.zone in {"system", "other"}
	path.recursive
	regex.match(data.gates.deletes.vital_pattern, path.path)
	not regex.match(`^/usr/local/.|\*.`, path.path)
}

# Undefined when nothing is lost.
_loss(path) := "removes the project with its history and uncommitted work" if path.holds_project

else := "reaches a place that is not known until it runs" if path.zone == "unknown"

else := "reaches outside the project" if {
	path.zone in {"home", "other", "system"}
	not _is_clients_record(path)
}

else := "takes other programs' temporary files too" if [path.zone, path.name] == ["temp", "."]

else := "damages the repository" if {
	paths.in_workspace(path)
	".git" in split(path.name, "/")
	not strings.any_suffix_match(path.name, [".lock", ".swp", "_MSG", "EDITMSG"])
	not contains(path.name, ".git/hooks")
}

else := _lost_work(path) if not _is_judged_by_git_gate(path)

_lost_work(path) := sprintf("loses %s, which git cannot bring back", [_files(path)]) if {
	path.state.unsaved != []
	not ".git" in split(path.name, "/")
}

else := "may remove files that cannot be brought back" if {
	not path.zone in {"temp", "home"}
	true in {path.wildcard, path.recursive}
	not true in {path.state.known, path.state.rebuildable}
	not _is_scratch_elsewhere(path)
}

_files(path) := "a file" if path.state.unsaved == [path.name]

else := concat(", ", path.state.unsaved)

_is_clients_record(path) if {
	[path.zone, path.wildcard, path.unknown] == ["home", false, false]
	some pattern in data.gates.deletes.client_records
	glob.match(pattern, ["/"], path.name)
}

# The gate for version control says what a git command discards.
_is_judged_by_git_gate(path) if input.commands[path.command].discards.known

_is_judged_by_git_gate(path) if input.commands[path.command].discards.work != []

_is_scratch_elsewhere(path) if strings.any_prefix_match(path.name, data.gates.deletes.scratch_folders)
