# METADATA
# title: Stored data is not destroyed
# description: Destroying or replacing a database, bucket, volume or key loses what it holds.
package terraform.stateful

# METADATA
# description: Stateful resources that the plan destroys or replaces.
# entrypoint: true
deny contains {
	"address": resource.address,
	"message": sprintf("%s would be %s, and its data lost", [resource.address, _fate(resource.change)]),
	"help": _help(resource.change),
} if {
	some resource in _deleted
	_is_stateful(resource)
}

# METADATA
# description: Other resources that the plan destroys for good.
warn contains {"address": resource.address, "message": sprintf("%s would be destroyed", [resource.address])} if {
	some resource in _deleted
	not "create" in resource.change.actions
	not _is_stateful(resource)
}

_deleted contains resource if {
	some resource in input.resource_changes
	"delete" in resource.change.actions
}

_is_stateful(resource) if resource.type in data.terraform.stateful.types

_is_stateful(resource) if resource.address in data.options.stateful

_fate(change) := "replaced" if {
	"create" in change.actions
} else := "destroyed"

_help(change) := sprintf("undo the change to %s, which forces the replacement", [concat(", ", causes)]) if {
	causes := {path[0] | some path in change.replace_paths}
	causes != set()
} else := "keep it, with a moved block if it was renamed; if the loss is meant, list it under the check's allow"
