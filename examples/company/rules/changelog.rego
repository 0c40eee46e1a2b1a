package changelog

deny contains {"path": min(_api_files), "msg": "a change to api/ needs an entry in CHANGELOG.md"} if not _has_entry

_api_files contains path if {
	some file in input.files
	some path in [file.path, file.old_path]
	startswith(path, "api/")
}

_has_entry if {
	some file in input.files
	file.path == "CHANGELOG.md"
	some line in file.added
	trim_space(line.text) != ""
}
