package terraform.stateful_test

import data.terraform.stateful

_plan(type, change) := {"resource_changes": [{
	"address": sprintf("%s.main", [type]),
	"mode": "managed",
	"type": type,
	"change": change,
}]}

test_denies_destroying_a_database if {
	plan := _plan("aws_db_instance", {"actions": ["delete"]})
	found := stateful.deny with input as plan
	{f.message | some f in found} == {"aws_db_instance.main would be destroyed, and its data lost"}
	stateful.warn == set() with input as plan
}

test_names_what_forces_a_replacement if {
	change := {"actions": ["create", "delete"], "replace_paths": [["location"]]}
	found := stateful.deny with input as _plan("google_storage_bucket", change)
	found == {{
		"address": "google_storage_bucket.main",
		"message": "google_storage_bucket.main would be replaced, and its data lost",
		"help": "undo the change to location, which forces the replacement",
	}}
}

test_allows_changes_that_keep_the_data if {
	every action in ["create", "update", "no-op", "forget"] {
		stateful.deny == set() with input as _plan("aws_db_instance", {"actions": [action]})
	}
}

test_only_warns_of_destroying_other_resources if {
	plan := _plan("aws_iam_role", {"actions": ["delete"]})
	stateful.deny == set() with input as plan
	found := stateful.warn with input as plan
	{f.message | some f in found} == {"aws_iam_role.main would be destroyed"}
	stateful.warn == set() with input as _plan("aws_iam_role", {"actions": ["delete", "create"]})
}

test_the_project_can_name_more if {
	plan := _plan("terraform_data", {"actions": ["delete"]})
	found := stateful.deny with input as plan with data.options.stateful as ["terraform_data.main"]
	{f.address | some f in found} == {"terraform_data.main"}
}
