package frozen

deny contains {"path": file.path, "msg": "an existing migration must stay as it is", "help": "add a new one"} if {
	some file in input.files
	startswith(file.old_path, "migrations/")
	file.status != "added"
}

deny contains {"path": file.path, "msg": "a generated file changed without its source", "help": "edit proto/"} if {
	not _source_changed
	some file in input.files
	startswith(file.old_path, "gen/")
}

_source_changed if {
	some file in input.files
	startswith(file.path, "proto/")
}
