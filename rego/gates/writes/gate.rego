# METADATA
# title: Writing outside the project
# description: >-
#   A run may write to the project, its git worktrees, the folders that the person added, the
#   client's plan and memory folders and the temporary folder. Any other write is out of scope. Once
#   the person has let a run write in another repository, further writes there pass.
# custom:
#   fix: write inside the project or the temporary folder
package gatepost.gates.writes

import data.gatepost.lib.objection
import data.gatepost.lib.paths

objections contains objection.about(path, "out_of_scope", "needs_approval", message) if {
	some path in input.paths
	path.zone in {"home", "system", "other", "unknown"}
	path.access in {"write", "move"}
	not _is_clients_own(path)
	not _is_projects_choice(path)
	not path.repository in input.run.repositories
	message := sprintf("%s %s", [paths.label(path), _place(path)])
}

_place(path) := "is changed, and where it lies is not known until run time" if path.zone == "unknown"

else := "is changed, and lies outside the project" if path.repository == ""

else := sprintf(
	"is changed, in the repository %s; once this is approved, further writes there pass for this run",
	[path.repository],
)

# Makefiles and scripts work out where their output goes. One that git has as it is
# gets the benefit of the doubt, unless the place is named like one to install in.
_is_projects_choice(path) if {
	[path.script_in_git, path.access] == [true, "write"]
	not regex.match(data.gates.writes.install_pattern, path.path)
}

_is_clients_own(path) if {
	path.zone == "home"
	some folder in data.gates.writes.client_folders
	glob.match(concat("", [folder, "{,/**}"]), ["/"], path.name)
}
