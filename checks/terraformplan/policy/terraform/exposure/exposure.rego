# METADATA
# title: Nothing is opened to the world
# description: A public bucket, database or administration port can be reached by anyone.
package terraform.exposure

# METADATA
# description: Openings that a resource has after the plan and did not have before.
# entrypoint: true
deny contains {
	"address": resource.address,
	"message": sprintf("%s would be open to the world: %s", [resource.address, opening]),
	"help": "limit it to those who need it; if it is meant to be public, list it under the check's allow",
} if {
	some resource in input.resource_changes
	not "read" in resource.change.actions
	before := object.get(resource.change, "before", null)
	some opening in (_openings(resource.type, resource.change.after) - _openings(resource.type, before))
}

_openings(type, values) := union({
	_public_values(type, [values, _policy_data(values)]),
	_public_policies(type, values),
	_open_ports(type, values),
})

# Google's *_iam_policy resources hold their bindings as JSON in a string.
_policy_data(values) := json.unmarshal(values.policy_data) if {
	json.is_valid(values.policy_data)
} else := {}

_public_values(type, values) := {sprintf("%s is %v", [public.attribute, value]) |
	some public in data.terraform.exposure.public_values
	startswith(type, public.prefix)
	walk(values, [_, block])
	some value in _list(block[public.attribute])
	value in public.values
}

_public_policies(type, values) := {"its policy lets any principal in, without a condition" |
	not type in data.terraform.exposure.filtering_policies
	some attribute in ["policy", "access_policies"]
	is_string(values[attribute])
	json.is_valid(values[attribute])
	some statement in _list(json.unmarshal(values[attribute]).Statement)
	statement.Effect == "Allow"
	count(object.get(statement, "Condition", {})) == 0
	walk(statement.Principal, [_, "*"])
}
