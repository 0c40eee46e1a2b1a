# METADATA
# title: Deleting files
# description: >-
#   Deleting the root, the home folder or a system folder, or writing to a disk, is denied. Deleting
#   outside the project needs approval, as does a recursive or wildcard delete inside it of anything
#   but build output, caches, dependencies and temporary files. The project's own
#   scripts may also delete what .gitignore names.
# custom:
#   fix: delete named files inside the project, or ask the person
#   routes: [path:delete, path:move, zone:device, program:chmod, program:chown, program:chgrp, program:truncate]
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

else := "reaches outside the project" if path.zone in {"home", "other", "system"}

else := "removes the temporary folder itself" if [path.zone, path.name, path.wildcard] == ["temp", ".", false]

else := "damages the repository" if {
	paths.in_workspace(path)
	".git" in split(path.name, "/")
	not strings.any_suffix_match(path.name, [".lock", ".swp", "_MSG", "EDITMSG"])
	not contains(path.name, ".git/hooks")
}

else := "removes files that cannot be rebuilt" if {
	path.zone != "temp"
	_is_sweeping(path)
	not _is_rebuildable(path)
}

_is_sweeping(path) if path.wildcard

_is_sweeping(path) if path.recursive

_is_rebuildable(path) if {
	some part in split(path.name, "/")
	part in data.gates.deletes.generated_anywhere
}

_is_rebuildable(path) if {
	parts := split(path.name, "/")
	some index, part in parts
	part in data.gates.deletes.generated_outside_source
	every parent in array.slice(parts, 0, index) {
		not parent in data.gates.deletes.source_folders
	}
}

_is_rebuildable(path) if strings.any_suffix_match(path.base, data.gates.deletes.generated_suffixes)

# The project's own scripts know what it generates, if git does not keep it either.
_is_rebuildable(path) if {
	path.zone == "project"
	input.commands[path.command].script != ""
	paths.selected(path.name, data.gatepost_settings.ignored)
}

_is_rebuildable(path) if {
	some pattern in data.gates.deletes.generated_patterns
	regex.match(pattern, path.name)
}
